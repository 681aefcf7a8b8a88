"""Indented rows for a terminal, each with the place that caused it at the right margin."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from condorlint.report.terminal import DIM, hanging, marked, plain
from condorlint.source.files import NOWHERE, Span

_WIDEST = 120  # On a wider terminal the places would be too far from their lines.


class Rows:
    def __init__(self, width: int) -> None:
        self.width = min(width, _WIDEST)

    def row(self, depth: int, body: Text, span: Span = NOWHERE, cause: str = "") -> list[Text]:
        margin = "  " * depth
        lines = hanging(Text(margin), body, self.width, Text(margin + "    "))
        return self.placed(lines, "  ".join(filter(None, (cause, "" if span is NOWHERE else span.place))))

    def placed(self, lines: list[Text], place: str) -> list[Text]:
        """Return the lines with `place` at the right margin: on the last one, or below it."""
        if not place:
            return lines
        where = plain(place, DIM)
        *above, last = lines if lines[-1].cell_len + where.cell_len + 2 <= self.width else (*lines, Text())
        return [*above, Text.assemble(last, " " * max(self.width - last.cell_len - where.cell_len, 0), where)]

    def marked(self, depth: int, sign: str, style: str, message: str) -> list[Text]:
        return marked(sign, style, message, self.width, depth)

    def section(self, heading: str, lines: Iterable[Text]) -> list[Text]:
        """Return the lines under a heading, or nothing if there are no lines."""
        body = list(lines)
        return [Text(), *hanging(Text(), plain(heading, "bold"), self.width), *body] if body else []
