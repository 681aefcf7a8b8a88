"""Reading text as a number or a boolean, the way knobs and macro functions are read."""

from __future__ import annotations

import re

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.functions.c_numbers import leading_number, truncate
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.values import MAX_INTEGER, MIN_INTEGER, Unknown, Value
from condorlint.source.holes import has_hole, hole_labels
from condorlint.source.traced import ASCII_SPACE

_INTEGER = re.compile(r"\s*([-+]?)([0-9]+)\s*", re.ASCII)


def evaluate_text(text: str, version: Version, ad: Ad | None = None) -> Value | None:
    """Evaluate `text` as an expression, with `ad` as MY. Return None if it does not parse."""
    from condorlint.classad.evaluator import Evaluator  # Most numbers are only digits.

    try:
        node = parse(text, version)
    except ParseError:
        return Unknown(tuple(hole_labels(text))) if has_hole(text) else None
    return Evaluator(version).evaluate(node, ad)


def read_integer(text: str, version: Version) -> int | Unknown | None:
    """Return `text` as an integer, or None if HTCondor would not accept it as one."""
    if digits := _INTEGER.fullmatch(text):
        return max(MIN_INTEGER, min(MAX_INTEGER, int(digits[1] + (digits[2].lstrip("0")[:20] or "0"))))
    value = evaluate_text(text, version)
    if isinstance(value, float):
        return truncate(value)
    if isinstance(value, Unknown):
        return value
    return int(value) if isinstance(value, int) else None


def read_real(text: str, version: Version) -> float | Unknown | None:
    found = leading_number(text.rstrip(ASCII_SPACE))
    if found is not None and not found[1]:
        return found[0]
    value = evaluate_text(text, version)
    if isinstance(value, Unknown):
        return value
    return float(value) if isinstance(value, (int, float)) else None


def read_boolean(text: str, version: Version, *, lenient: bool = False) -> bool | Unknown | None:
    """Return `text` as a boolean, or None if HTCondor would not accept it as one.

    With `lenient`, any text that starts with `t` or `f` is accepted, as it is for some older knobs.
    """
    if lenient and text.startswith(("t", "T", "f", "F")):
        return text[0] in "tT"
    value = evaluate_text(text, version)
    if isinstance(value, Unknown):
        return value
    return value != 0 if isinstance(value, (int, float)) else None
