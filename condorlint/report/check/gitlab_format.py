"""`check` as a GitLab Code Quality report."""

from __future__ import annotations

import sys

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Severity
from condorlint.report.formats import Display
from condorlint.report.json_output import to_json
from condorlint.report.safe_text import visible

_SEVERITIES = {Severity.ERROR: "critical", Severity.WARNING: "major", Severity.INFO: "info"}


def write(result: CheckResult, display: Display) -> None:
    issues = [
        {
            "description": visible(each.finding.message),
            "check_name": each.rule,
            "fingerprint": each.fingerprint,
            "severity": _SEVERITIES[each.severity],
            "location": {
                "path": each.repository_path(each.span),
                "lines": {"begin": each.span.line, "end": each.span.end_line},
            },
        }
        for each in result.diagnostics
    ]
    sys.stdout.write(to_json(issues) + "\n")
