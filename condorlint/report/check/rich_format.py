"""`check` on a terminal."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from rich.text import Text

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic, Fix, Severity
from condorlint.report.check.summary import counts_by_rule, remarks, what_was_found, what_was_read
from condorlint.report.formats import Display
from condorlint.report.severity_styles import SEVERITY_STYLES
from condorlint.report.snippets_rich import Mark, gutter_width, snippets
from condorlint.report.terminal import (
    DIM,
    GOOD,
    GUTTER,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.characters import shorten

_MAX_EXPANSION_CHARS = 400
_QUOTED = re.compile(r"`[^`]+`")


def write(result: CheckResult, display: Display) -> None:
    console = console_for(display)
    for diagnostic in result.diagnostics:
        print_lines(console, [*_diagnostic_lines(diagnostic, console.width), Text()])
    print_lines(console, _count_lines(result, console.width))
    worst = max((each.severity for each in result.diagnostics), default=None)
    if result.failures:
        worst = Severity.ERROR
    summary = plain(what_was_read(result))
    if result.files:
        summary.append(": ").append(what_was_found(result), GOOD if worst is None else SEVERITY_STYLES[worst])
    for line in (summary.append("."), *(prose(remark, DIM) for remark in remarks(result))):
        print_lines(console, hanging(Text(), line, console.width))


def _count_lines(result: CheckResult, width: int) -> Iterator[Text]:
    counts = counts_by_rule(result)
    if not counts:
        return
    yield Text("Findings by rule", "bold")
    column = len(f"{counts[0].total:,}")
    for rule, severity, total in counts:
        yield Text.assemble(
            f"  {total:>{column},}  ", (f"{severity.word}[{rule}]", SEVERITY_STYLES[severity])
        )
    advice = "`--select RULE` shows one rule's; `--write-baseline FILE` accepts them all for now."
    yield from hanging(Text("  "), prose(advice, DIM), width)
    yield Text()


def _diagnostic_lines(diagnostic: Diagnostic, width: int) -> Iterator[Text]:
    finding = diagnostic.finding
    style = SEVERITY_STYLES[diagnostic.severity]
    lead = Text.assemble((f"{diagnostic.severity.word}[{diagnostic.rule}]", style), ": ")
    yield from hanging(lead, prose(finding.message, "bold"), width, Text("  "))
    marks = [Mark(*finding.at, style, is_primary=True), *(Mark(*label, GUTTER) for label in finding.related)]
    yield from snippets(marks, width)
    notes = [
        ("expands to", shorten(finding.expands_to, _MAX_EXPANSION_CHARS), plain, ""),
        ("effect", finding.effect, prose, ""),
        ("help", finding.help, prose, ""),
        ("fix", _fix_note(finding.fix, finding.help) if finding.fix else "", prose, ""),
        ("sites", ", ".join(diagnostic.sites), plain, ""),
        ("more", f"condorlint rule {diagnostic.rule}", plain, DIM),
    ]
    gutter = gutter_width(marks)
    for title, text, to_text, note_style in notes:
        if text:
            yield from _note(title, text, to_text, note_style, gutter, width)


def _fix_note(fix: Fix, advice: str) -> str:
    """Name the flags that make the fix, and describe it unless the advice has just done so."""
    flags = "--fix" if fix.is_safe else "--fix --unsafe-fixes"
    quoted, advised = _QUOTED.findall(fix.title), _QUOTED.findall(advice)
    # Where the advice quotes several things, it may offer a choice, and the title says which is taken.
    is_its_result = bool(quoted) and (quoted == advised or advice.endswith(f": {quoted[-1]}"))
    if advice == fix.title or is_its_result:
        return f"`{flags}` makes this change"
    return f"{fix.title} ({flags})"


@lru_cache(maxsize=256)  # The findings of one rule share most of their notes.
def _note(
    title: str, text: str, to_text: Callable[[str, str], Text], style: str, gutter: int, width: int
) -> list[Text]:
    lead = Text.assemble((" " * gutter + " = ", GUTTER), (f"{title}: ", "bold"))
    return hanging(lead, to_text(text, style), width)
