"""`rule` as JSON."""

from __future__ import annotations

from condorlint.lint.listing import RuleListing
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report


def write(result: RuleListing, display: Display) -> None:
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
        for page in result.pages
    ]
    write_report({"rules": rules})
