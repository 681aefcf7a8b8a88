"""`rule` as JSON."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.lint.pages import RulePage
from condorlint.report.json_output import write_report


def write_pages(pages: Sequence[RulePage]) -> None:
    rules = [
        {
            "name": page.rule.name,
            "family": page.rule.family,
            "severity": page.rule.severity.word,
            "summary": page.summary,
            "description": "\n\n".join(page.paragraphs),
            "examples": [
                {"kind": example.title.lower(), "htcondor_version": example.version, "text": example.text}
                for example in page.examples
            ],
        }
        for page in pages
    ]
    write_report({"rules": rules})
