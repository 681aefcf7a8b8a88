"""Converting between offsets in a file's text and the protocol's positions."""

from __future__ import annotations

import re
from bisect import bisect_right

from lsprotocol import types

_LINE_BREAK = re.compile(r"\r\n?|\n")  # Unlike HTCondor, the protocol counts a lone CR.
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
BYTE_ORDER_MARK = "\ufeff"


class Positions:
    """`text` is as the editor has it, and `encoding` names the units in which it counts columns.

    Offsets leave out a byte order mark, as spans do. Columns count one that the editor sent.
    """

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec, self._unit = _CODECS[encoding]
        self._skipped = int(text.startswith(BYTE_ORDER_MARK))
        breaks = list(_LINE_BREAK.finditer(text))
        self._starts = [0, *(each.end() for each in breaks)]
        self._ends = [*(each.start() for each in breaks), len(text)]

    def position(self, offset: int) -> types.Position:
        index = offset + self._skipped
        line = bisect_right(self._starts, index) - 1
        before = self._text[self._starts[line] : min(index, self._ends[line])]
        return types.Position(line, len(before.encode(self._codec, "replace")) // self._unit)

    def range(self, start: int, end: int) -> types.Range:
        return types.Range(self.position(start), self.position(end))

    def offset(self, position: types.Position) -> int:
        """A position past the end of its line, or of the text, stands for that end."""
        if position.line >= len(self._starts):
            return len(self._text) - self._skipped
        start = self._starts[position.line]
        units = self._text[start : self._ends[position.line]].encode(self._codec, "replace")
        before = units[: position.character * self._unit].decode(self._codec, "ignore")
        return max(start + len(before) - self._skipped, 0)
