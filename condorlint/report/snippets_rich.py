"""Source lines with carets under the part that matters."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from condorlint.report.safe_text import inert, visible
from condorlint.report.terminal import GUTTER, hanging, prose
from condorlint.source.files import Span

_MAX_LINES = 4
_CUT = "..."


class Mark(NamedTuple):
    span: Span
    message: str
    style: str
    is_primary: bool = False


def gutter_width(marks: Sequence[Mark]) -> int:
    return max(2, *(len(str(mark.span.end_line)) for mark in marks))


def snippets(marks: Sequence[Mark], width: int) -> Iterator[Text]:
    """Draw the source lines of `marks`. The first mark is the primary one."""
    gutter = gutter_width(marks)
    bar = Text(" " * gutter + " |", GUTTER)
    for index, mark in enumerate(marks):
        span = mark.span
        before = marks[index - 1].span if index else None
        is_same_line = (
            before is not None and before.file is span.file and before.line == span.line == before.end_line
        )
        if not is_same_line:
            if before is not None:
                yield bar
            arrow = " " * gutter + ("::: " if index else "--> ")
            where = f"{span.path}:{span.line}:{span.column}" if span.file.editable else span.path
            yield Text.assemble((arrow, GUTTER), visible(where))
            yield bar
        yield from _marked_lines(mark, gutter, width, repeats_line=is_same_line)
    yield bar


def _marked_lines(mark: Mark, gutter: int, width: int, repeats_line: bool) -> Iterator[Text]:
    span = mark.span
    numbers = range(span.line, span.end_line + 1)
    shown = numbers if len(numbers) <= _MAX_LINES else [numbers[0], numbers[-1]]
    empty = Text(" " * gutter + " | ", GUTTER)
    for number in shown:
        if number != span.line and len(shown) < len(numbers):
            yield Text(_CUT, GUTTER)
        line = span.file.line_span(number)
        start = span.start if number == span.line else line.end - len(line.text.lstrip())
        text, column, length, is_cut = _window(line, start, min(span.end, line.end), width - empty.cell_len)
        if is_cut or not repeats_line:
            yield Text.assemble((f"{number:>{gutter}} | ", GUTTER), text)
        carets = Text.assemble(empty, " " * column, (("^" if mark.is_primary else "-") * length, mark.style))
        message = prose(mark.message if number == span.end_line else "", mark.style)
        if not message:
            yield carets
        elif carets.cell_len + 1 + message.cell_len <= width:
            yield Text.assemble(carets, " ", message)
        else:
            yield carets
            indent = max(0, min(column, width - empty.cell_len - message.cell_len))
            yield from hanging(lead := Text.assemble(empty, " " * indent), message, width, lead)


def _window(line: Span, start: int, end: int, room: int) -> tuple[str, int, int, bool]:
    """Cut the line to fit. Return its text, the mark's column and length, and whether it was cut."""
    text = line.file.text
    start = min(start, line.end)
    before = _shown(text[max(line.start, start - 2 * room) : start])
    marked = _shown(text[start : min(max(end, start), start + 2 * room)])
    after = _shown(text[max(end, start) : min(line.end, end + 2 * room)]).rstrip()
    is_cut = cell_len(before + marked + after) > room
    if is_cut:
        most_before = max(room - cell_len(marked) - min(cell_len(after), room // 4), room // 4)
        if cell_len(before) > most_before:
            before = _CUT + _fitted(before[::-1], most_before - len(_CUT))[::-1]
        left = room - cell_len(before)
        if cell_len(marked + after) > left:
            rest = _fitted(marked + after, left - len(_CUT))
            marked, after = rest[: len(marked)], rest[len(marked) :] + _CUT
    return before + marked + after, cell_len(before), max(cell_len(marked), 1), is_cut


def _shown(text: str) -> str:
    return inert(text.replace("\t", "    "))


def _fitted(text: str, cells: int) -> str:
    text = text[:cells]
    while cell_len(text) > cells:
        text = text[:-1]
    return text
