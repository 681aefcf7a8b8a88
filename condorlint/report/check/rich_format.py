"""`check` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from rich.console import Console
from rich.text import Text

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Severity
from condorlint.report.check.summary import remarks, what_was_found, what_was_read
from condorlint.report.snippets_rich import Mark, gutter_width, snippets
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, GUTTER, hanging, plain, print_lines, prose
from condorlint.source.characters import shorten

SEVERITY_STYLES = {Severity.ERROR: BAD, Severity.WARNING: CAUTION, Severity.INFO: "bold cyan"}
_MAX_EXPANSION_CHARS = 400


def print_check(console: Console, outcome: CheckResult) -> None:
    for diagnostic in outcome.diagnostics:
        print_lines(console, [*diagnostic_lines(diagnostic, console.width), Text()])
    worst = max((each.severity for each in outcome.diagnostics), default=None)
    summary = plain(what_was_read(outcome))
    if outcome.files:
        summary.append(": ").append(
            what_was_found(outcome), GOOD if worst is None else SEVERITY_STYLES[worst]
        )
    for line in (summary.append("."), *(prose(remark, DIM) for remark in remarks(outcome))):
        print_lines(console, hanging(Text(), line, console.width))


def diagnostic_lines(diagnostic: Diagnostic, width: int) -> Iterator[Text]:
    finding = diagnostic.finding
    style = SEVERITY_STYLES[diagnostic.severity]
    lead = Text.assemble((f"{diagnostic.severity.word}[{diagnostic.rule}]", style), ": ")
    yield from hanging(lead, prose(finding.message, "bold"), width, Text("  "))
    marks = [Mark(*finding.at, style, is_primary=True), *(Mark(*label, GUTTER) for label in finding.related)]
    yield from snippets(marks, width)
    fix = finding.fix
    notes = {
        "expands to": shorten(finding.expands_to, _MAX_EXPANSION_CHARS),
        "effect": finding.effect,
        "help": finding.help,
        "fix": f"{fix.title} ({'--fix' if fix.is_safe else '--fix --unsafe-fixes'})" if fix else "",
        "sites": ", ".join(diagnostic.sites),
        "more": f"condorlint rule {diagnostic.rule}",
    }
    gutter = gutter_width(marks)
    for title, text in notes.items():
        if text:
            yield from _note(title, text, gutter, width)


@lru_cache(maxsize=256)  # The findings of one rule share most of their notes.
def _note(title: str, text: str, gutter: int, width: int) -> list[Text]:
    body = prose(text) if title in ("effect", "help", "fix") else plain(text, DIM if title == "more" else "")
    return hanging(Text.assemble((" " * gutter + " = ", GUTTER), (f"{title}: ", "bold")), body, width)
