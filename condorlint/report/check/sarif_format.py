"""`check` as SARIF 2.1.0."""

from __future__ import annotations

import os
import re
import sys
from typing import Any
from urllib.parse import quote

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.lint.pages import page_of
from condorlint.lint.registry import all_rules
from condorlint.release import VERSION
from condorlint.report.check.summary import explanation
from condorlint.report.formats import Display
from condorlint.report.json_output import to_json
from condorlint.report.safe_text import visible
from condorlint.source.files import Span

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MAX_DESCRIPTION_CHARS = 1_024  # GitHub's limit
_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}


def write(result: CheckResult, display: Display) -> None:
    names = sorted({diagnostic.rule for diagnostic in result.diagnostics})
    run: dict[str, Any] = {
        "tool": {"driver": {"name": "condorlint", "version": VERSION, "rules": list(map(_rule, names))}},
        "columnKind": "unicodeCodePoints",
        "results": [_result(each, names.index(each.rule)) for each in result.diagnostics],
    }
    if failures := result.failures:
        told = [{"level": "error", "message": _message(str(each))} for each in failures]
        run["invocations"] = [{"executionSuccessful": False, "toolExecutionNotifications": told}]
    sys.stdout.write(to_json({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n")


def _message(*paragraphs: str) -> dict[str, str]:
    """Return a SARIF message. Braces and `[text](target)` are escaped, since SARIF gives them meaning."""
    text = "\n".join(map(visible, paragraphs)).replace("{", "{{").replace("}", "}}")
    return {"text": re.sub(r"[\\\[\]]", r"\\\g<0>", text) if "](" in text else text}


def _description(*paragraphs: str) -> dict[str, str]:
    """Return a message of the whole sentences that fit. A rule's `help` has the rest."""
    text = _message(*paragraphs)["text"]
    if len(text) > _MAX_DESCRIPTION_CHARS:
        head = text[:_MAX_DESCRIPTION_CHARS]
        text = head[: max(head.rfind(". "), head.rfind(".\n")) + 1] or head.rstrip("{}\\")
    return {"text": text}


def _rule(name: str) -> dict[str, Any]:
    page = page_of(all_rules()[name])
    return {
        "id": name,
        "shortDescription": _description(page.summary),
        "fullDescription": _description(page.summary, *page.paragraphs),
        "help": _message(*page.paragraphs, f"More: condorlint rule {name}"),
        "defaultConfiguration": {"level": _LEVELS[page.rule.severity]},
        "properties": {"tags": [page.rule.family]},
    }


def _result(diagnostic: Diagnostic, rule_index: int) -> dict[str, Any]:
    related = [label for label in diagnostic.finding.related if label.span.file.editable]
    return {
        "ruleId": diagnostic.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[diagnostic.severity],
        "message": _message(*explanation(diagnostic)),
        "locations": [_location(diagnostic, diagnostic.span)],
        "relatedLocations": [
            {
                "id": number,
                **_location(diagnostic, label.span),
                "message": _message(label.message or "related"),
            }
            for number, label in enumerate(related, 1)
        ],
        "partialFingerprints": {"condorlint/v1": diagnostic.fingerprint},
    }


def _location(diagnostic: Diagnostic, span: Span) -> dict[str, Any]:
    path = diagnostic.repository_path(span)
    region = {
        "startLine": span.line,
        "startColumn": span.column,
        "endLine": span.end_line,
        "endColumn": span.end_column,
    }
    return {"physicalLocation": {"artifactLocation": {"uri": quote(os.fsencode(path))}, "region": region}}
