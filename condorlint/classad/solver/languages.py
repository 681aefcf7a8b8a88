"""The tests on a string that an automaton can decide."""

from __future__ import annotations

from condorlint.classad.solver.automata import Automaton
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.regular import (
    ANY_BYTE,
    Alternatives,
    Anchor,
    Concatenation,
    Regular,
    Repeat,
    byte_set,
)

TO_LOWER = bytes(range(256)).lower()
TO_UPPER = bytes(range(256)).upper()
_PADDING = Repeat(byte_set(b" \t\r\f\v"), 0, None)


def _exactly(text: bytes) -> Regular:
    return Concatenation(tuple(1 << byte for byte in text))


def equal_to(text: bytes, caseless: bool, budget: Budget) -> Automaton:
    pattern = Concatenation((Anchor.START, _exactly(text.lower() if caseless else text), Anchor.END))
    return Automaton(pattern, TO_LOWER if caseless else None, budget)


def listing(item: bytes, delimiters: bytes, fold: bytes | None, budget: Budget) -> Automaton:
    """String lists that hold `item`, which is trimmed, not empty and free of delimiters."""
    mark = byte_set(delimiters)
    parts = (
        Alternatives((Anchor.START, mark)),
        _PADDING,
        _exactly(item),
        _PADDING,
        Alternatives((Anchor.END, mark)),
    )
    return Automaton(Concatenation(parts), fold, budget)


def ordered(operator: str, bound: bytes, budget: Budget) -> Automaton:
    """The strings for which `string operator bound` is true; the operator is `<`, `<=`, `>` or `>=`."""
    less = operator.startswith("<")
    endings: list[Regular] = [Anchor.END] if operator.endswith("=") else []
    pattern = Alternatives(tuple(endings if less else [*endings, ANY_BYTE]))
    for byte in reversed(bound.lower()):
        differing = (Anchor.END, byte_set(range(byte))) if less else (byte_set(range(byte + 1, 256)),)
        pattern = Alternatives((*differing, Concatenation((1 << byte, pattern))))
    return Automaton(Concatenation((Anchor.START, pattern)), TO_LOWER, budget)
