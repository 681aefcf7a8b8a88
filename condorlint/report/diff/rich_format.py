"""`diff` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.diff.comparison import DiffResult
from condorlint.report.certainty_rich import headline_lines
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
from condorlint.report.diff.plan import Plan
from condorlint.report.diff.summary import headline, summary
from condorlint.report.formats import Display
from condorlint.report.notices import sketch_notice
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, console_for, hanging, plain, print_lines
from condorlint.source.files import NOWHERE

_SIGN_STYLES = {ADDED: GOOD, REMOVED: BAD, CHANGED: CAUTION, WARNING: BAD, REMARK: DIM, CONTEXT: ""}
_DETAIL_STYLES = {ADDED: "green", REMOVED: "red", REMARK: DIM}


def write(result: DiffResult, display: Display) -> None:
    console, verbose = console_for(display), display.verbose
    rows = Rows(console.width)
    lines = headline_lines(result.certainty, rows.width)
    lines += hanging(Text(), plain("".join(headline(result)), DIM), rows.width)
    for section in Plan(result, verbose).sections():
        lines += _section(section, rows, verbose)
    is_clear = not result.differs and result.certainty.is_certain
    verdict = plain(summary(result), GOOD if is_clear else "bold")
    print_lines(console, [*lines, Text(), *hanging(Text(), verdict, rows.width)])
    sketch_notice(result.ads)


def _section(section: Section, rows: Rows, verbose: bool) -> Iterator[Text]:
    is_shut = section.is_folded and not verbose
    site = plain(f"[{', '.join(section.sites)}] " if section.sites else "", "bold cyan")
    yield Text()
    yield from rows.row(
        0, Text.assemble(site, (section.title, "bold"), ("; -v lists them" if is_shut else "", DIM))
    )
    if not is_shut:
        for line in section.lines:
            yield from _line(line, rows)


def _line(line: MarkedLine, rows: Rows) -> list[Text]:
    style = _DETAIL_STYLES.get(line.sign, "") if line.depth or line.sign == REMARK else ""
    body = Text.assemble((line.sign, _SIGN_STYLES[line.sign]), " ", plain(line.text, style))
    return rows.row(1 + 2 * line.depth, body, NOWHERE, line.place)
