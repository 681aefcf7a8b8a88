"""The layout that `unparse` gives lists and ads: each item on a line of its own."""

from __future__ import annotations

import re

from condorlint.classad.calls import CallContext

_CLOSERS = {"{ ": " }", "[ ": " ]", "(": ")"}
_STEPS = {" }": 3, " ]": 4}  # of indentation, before the bracket and again inside it
# Quoted text hides brackets, and a `[` that follows an operand opens a subscript.
_MARKS = r"""(?s)("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\{ |(?<![\w)\]}"'])\[ | [\]}]|[(),]|; )"""


def indented(context: CallContext, text: str) -> str:
    """Spread the one-line text of an expression over lines, with each item of a list or ad on its own."""
    pieces = []
    awaited = [""]  # the closer of each open bracket
    margin, starts_item = 0, False
    for piece in filter(None, re.split(_MARKS, text)):
        context.spend(1 + margin // 16)
        if piece == awaited[-1]:
            step = _STEPS.get(awaited.pop(), 0)
            margin -= 2 * step
            pieces.append(_new_line(margin + step) + piece.strip() if step else piece)
            starts_item = False
            continue
        if starts_item:
            pieces.append(_new_line(margin))
        step = 0
        if piece in _CLOSERS:
            awaited.append(_CLOSERS[piece])
            step = _STEPS.get(awaited[-1], 0)
        pieces.append(_new_line(margin + step) + piece.strip() if step else piece)
        margin += 2 * step
        starts_item = step > 0 or (piece in (",", "; ") and awaited[-1] in _STEPS)
    return "".join(pieces)


def _new_line(margin: int) -> str:
    return "\n" + " " * margin
