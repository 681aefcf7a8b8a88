"""The colour of each severity on a terminal."""

from __future__ import annotations

from condorlint.lint.findings import Severity
from condorlint.report.terminal import BAD, CAUTION

SEVERITY_STYLES = {Severity.ERROR: BAD, Severity.WARNING: CAUTION, Severity.INFO: "bold cyan"}
