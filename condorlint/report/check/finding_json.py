"""One finding as JSON, which `check` and `diff` share."""

from __future__ import annotations

from typing import Any

from condorlint.lint.findings import Diagnostic
from condorlint.source.files import Span


def finding_json(diagnostic: Diagnostic) -> dict[str, Any]:
    finding = diagnostic.finding
    fix = finding.fix
    return {
        "rule": diagnostic.rule,
        "severity": diagnostic.severity.word,
        "confidence": diagnostic.confidence.word,
        "message": finding.message,
        **_range(diagnostic.span),
        "label": finding.at.message,
        "expands_to": finding.expands_to or None,
        "effect": finding.effect,
        "help": finding.help,
        "related": [{**_range(label.span), "message": label.message} for label in finding.related],
        "occurrences": list(map(finding_json, diagnostic.occurrences)),
        "sites": diagnostic.sites,
        "fingerprint": diagnostic.fingerprint,
        "fix": fix
        and {
            "title": fix.title,
            "safe": fix.is_safe,
            "edits": [{**_range(edit.span), "replacement": edit.replacement} for edit in fix.edits],
        },
    }


def _range(span: Span) -> dict[str, Any]:
    return {
        "path": span.path,
        "line": span.line,
        "column": span.column,
        "end_line": span.end_line,
        "end_column": span.end_column,
    }
