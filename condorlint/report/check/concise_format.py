"""`check` with one line for each finding."""

from __future__ import annotations

import sys

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic
from condorlint.report.check.summary import counts_by_rule, sites_suffix, what_was_found, what_was_read
from condorlint.report.formats import Display
from condorlint.report.notices import notice
from condorlint.report.safe_text import visible


def _line(diagnostic: Diagnostic) -> str:
    span = diagnostic.span
    sites = sites_suffix(diagnostic)
    heading = f"{span.path}:{span.line}:{span.column}: {diagnostic.severity.word}[{diagnostic.rule}]"
    return visible(f"{heading}: {diagnostic.finding.message}{sites}")


def write(result: CheckResult, display: Display) -> None:
    sys.stdout.writelines(_line(diagnostic) + "\n" for diagnostic in result.diagnostics)
    sys.stdout.flush()
    if counts := counts_by_rule(result):
        parts = (f"{each.total:,} {each.severity.word}[{each.rule}]" for each in counts)
        notice(f"by rule: {'; '.join(parts)}")
    notice(f"{what_was_read(result)}: {what_was_found(result)}")
