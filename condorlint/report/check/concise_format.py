"""`check` with one line for each finding."""

from __future__ import annotations

import sys

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic
from condorlint.report.check.summary import what_was_found, what_was_read
from condorlint.report.notices import notice
from condorlint.report.safe_text import visible


def concise_line(diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    sites = f" [{', '.join(diagnostic.sites)}]" if diagnostic.sites else ""
    heading = f"{span.path}:{span.line}:{span.column}: {diagnostic.severity.word}[{diagnostic.rule}]"
    return visible(f"{heading}: {diagnostic.finding.message}{sites}")


def write_check(outcome: CheckResult) -> None:
    sys.stdout.writelines(concise_line(diagnostic) + "\n" for diagnostic in outcome.diagnostics)
    sys.stdout.flush()
    notice(f"{what_was_read(outcome)}: {what_was_found(outcome)}")
