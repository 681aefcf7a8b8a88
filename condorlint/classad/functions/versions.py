"""Comparing version strings, in which runs of digits count as numbers."""

from __future__ import annotations

import operator
from functools import partial
from typing import Callable

from condorlint.classad.calls import CallContext
from condorlint.classad.functions.conversions import as_string
from condorlint.classad.functions.signatures import ANYTHING, BOOLEAN, INTEGER, PROPER, OnUndefined, builtin
from condorlint.classad.strings import to_bytes
from condorlint.classad.values import ERROR, UNDEFINED, Special, Value

_DIGITS = b"0123456789"
_TESTS = {"LT": operator.lt, "LE": operator.le, "EQ": operator.eq, "GE": operator.ge, "GT": operator.gt}


def _versioncmp(context: CallContext, *values: Value) -> int:
    """Return a number that is negative, zero or positive as the first version is less, equal or greater.

    Its size is HTCondor's too: a difference of two bytes, or of two counts of digits.
    """
    left, right = (to_bytes(as_string(context, value)) + b"\0" for value in values)
    if left == right:
        return 0
    context.spend(min(len(left), len(right)) // 4)
    shared = next(index for index, pair in enumerate(zip(left, right)) if pair[0] != pair[1])
    by_bytes = _signed(left[shared]) - _signed(right[shared])
    start = len(left[:shared].rstrip(_DIGITS))
    left_number, right_number = _leading_digits(left[start:]), _leading_digits(right[start:])
    if not left_number or not right_number:
        return by_bytes
    left_padding, right_padding = _padding(left_number), _padding(right_number)
    if left_padding or right_padding:
        return right_padding - left_padding or by_bytes
    return len(left_number) - len(right_number) or by_bytes


def _signed(byte: int) -> int:
    return byte - 256 if byte > 127 else byte


def _leading_digits(text: bytes) -> bytes:
    return text[: len(text) - len(text.lstrip(_DIGITS))]


def _padding(number: bytes) -> int:
    """Return the count of leading zeros. More of them make a number smaller, as in a fraction."""
    return len(number) - max(len(number.lstrip(b"0")), 1)


def _test(holds: Callable[[int, int], bool], context: CallContext, left: Value, right: Value) -> bool:
    return holds(_versioncmp(context, left, right), 0)


def _in_range(context: CallContext, version: Value, low: Value, high: Value) -> Value:
    if UNDEFINED in (low, high):
        return UNDEFINED
    if any(isinstance(value, Special) for value in (version, low, high)):
        return ERROR
    return _versioncmp(context, low, version) <= 0 and _versioncmp(context, version, high) <= 0


FUNCTIONS = (
    builtin("versioncmp", _versioncmp, PROPER, PROPER, returns=INTEGER),
    *(
        builtin(f"version{name}", partial(_test, holds), PROPER, PROPER, returns=BOOLEAN)._replace(
            exact_case=True
        )
        for name, holds in _TESTS.items()
    ),
    builtin(
        "version_in_range", _in_range, *[ANYTHING] * 3, returns=BOOLEAN, on_undefined=OnUndefined.DEPENDS
    ),
)
