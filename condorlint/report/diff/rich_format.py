"""`diff` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from condorlint.diff.comparison import Differences
from condorlint.report.diff.lines import (
    ADDED,
    CHANGED,
    CONTEXT,
    REMARK,
    REMOVED,
    WARNING,
    MarkedLine,
    Section,
)
from condorlint.report.diff.plan import Plan, headline, summary
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, hanging, plain, print_lines
from condorlint.source.files import NOWHERE

_SIGN_STYLES = {ADDED: GOOD, REMOVED: BAD, CHANGED: CAUTION, WARNING: BAD, REMARK: DIM, CONTEXT: ""}
_DETAIL_STYLES = {ADDED: "green", REMOVED: "red", REMARK: DIM}


def print_diff(console: Console, comparison: Differences, verbose: bool) -> None:
    rows = Rows(console.width)
    lines = hanging(Text(), plain("".join(headline(comparison)), DIM), rows.width)
    for section in Plan(comparison, verbose).sections():
        lines += _section(section, rows, verbose)
    verdict = plain(summary(comparison), "bold" if comparison.differs else GOOD)
    print_lines(console, [*lines, Text(), *hanging(Text(), verdict, rows.width)])


def _section(section: Section, rows: Rows, verbose: bool) -> Iterator[Text]:
    is_shut = section.is_folded and not verbose
    site = plain("" if section.site is None else f"[{section.site}] ", "bold cyan")
    yield Text()
    yield from hanging(
        site, Text.assemble((section.title, "bold"), ("; -v lists them" * is_shut, DIM)), rows.width
    )
    for line in () if is_shut else section.lines:
        yield from _line(line, rows)


def _line(line: MarkedLine, rows: Rows) -> list[Text]:
    style = _DETAIL_STYLES.get(line.sign, "") if line.depth or line.sign == REMARK else ""
    body = Text.assemble((line.sign, _SIGN_STYLES[line.sign]), " ", plain(line.text, style))
    return rows.row(1 + 2 * line.depth, body, NOWHERE, line.place)
