"""The operators that take the values of all their operands: `BINARY` and `UNARY`, by spelling."""

from __future__ import annotations

import math
import operator
from typing import Any, Callable

from condorlint.classad.functions.c_numbers import divide
from condorlint.classad.strings import to_bytes
from condorlint.classad.time_text import whole_seconds
from condorlint.classad.values import (
    ERROR,
    MAX_INTEGER,
    UNDEFINED,
    AbsTime,
    AdValue,
    ListValue,
    RelTime,
    Unknown,
    Value,
    merge_unknowns,
    truth,
    wrap_integer,
)

Binary = Callable[[Any, Any], Value]

_INTEGERS = frozenset((int, bool))
_NUMBERS = frozenset((int, bool, float))
_FACTORS = frozenset((int, float))
_SHIFT_MASK = 63  # The processor uses only these bits of a shift count.


def result_for_bad_operands(left: Value, right: Value) -> Value:
    """The result for operands that an operator cannot work on."""
    if left is ERROR or right is ERROR:
        return ERROR
    if type(left) is Unknown or type(right) is Unknown:
        return merge_unknowns((left, right))
    return UNDEFINED if left is UNDEFINED or right is UNDEFINED else ERROR


def _comparison(compare: Callable[[Any, Any], bool]) -> Binary:
    def apply(left: Any, right: Any) -> Value:
        kind = type(left)
        if kind is type(right):
            if kind is str:
                if left.isascii() and right.isascii():
                    return compare(left.lower(), right.lower())
                return compare(to_bytes(left).lower(), to_bytes(right).lower())
            if kind in _NUMBERS:
                return compare(left, right)
            if kind is AbsTime or kind is RelTime:
                return compare(left.seconds, right.seconds)
        elif kind in _NUMBERS and type(right) in _NUMBERS:
            return compare(float(left), float(right))
        return result_for_bad_operands(left, right)

    return apply


def _identical(left: Any, right: Any) -> Value:
    kind = type(left)
    if kind is Unknown or type(right) is Unknown:
        return merge_unknowns((left, right))
    if kind is not type(right):
        return False
    if kind is ListValue:  # To HTCondor, a list that a function made is of another type than a written one.
        return ERROR if (left.home is None) == (right.home is None) else False
    return ERROR if kind is AdValue else bool(left == right)


def _not_identical(left: Value, right: Value) -> Value:
    same = _identical(left, right)
    return not same if type(same) is bool else same


def _arithmetic(
    on_integers: Callable[[int, int], int | None],
    on_reals: Callable[[float, float], float] | None,
    on_times: Callable[[Any, Any], Value | None] | None,
) -> Binary:
    def apply(left: Any, right: Any) -> Value:
        left_kind, right_kind = type(left), type(right)
        if left_kind in _INTEGERS and right_kind in _INTEGERS:
            integer = on_integers(left, right)
            return ERROR if integer is None else wrap_integer(integer)
        if on_reals and left_kind in _NUMBERS and right_kind in _NUMBERS:
            real = on_reals(float(left), float(right))
            return ERROR if real == math.inf else real
        time = on_times(left, right) if on_times else None
        return result_for_bad_operands(left, right) if time is None else time

    return apply


def _integer_quotient(left: int, right: int) -> int | None:
    return min(divide(left, right)[0], MAX_INTEGER) if right else None


def _remainder(left: int, right: int) -> int | None:
    return divide(left, right)[1] if right else None


def _real_quotient(left: float, right: float) -> float:
    return left / right if right else left * math.copysign(math.inf, right)


def _time_sum(left: Value, right: Value) -> Value | None:
    if isinstance(right, AbsTime):
        left, right = right, left
    if not isinstance(right, RelTime):
        return None
    if isinstance(left, AbsTime):
        return AbsTime(left.seconds + whole_seconds(right.seconds), left.offset)
    return RelTime(left.seconds + right.seconds) if isinstance(left, RelTime) else None


def _time_difference(left: Value, right: Value) -> Value | None:
    if isinstance(left, AbsTime) and isinstance(right, AbsTime):
        return RelTime(float(left.seconds - right.seconds))
    if not isinstance(right, RelTime):
        return None
    if isinstance(left, AbsTime):
        return AbsTime(left.seconds - whole_seconds(right.seconds), left.offset)
    return RelTime(left.seconds - right.seconds) if isinstance(left, RelTime) else None


def _time_product(left: Any, right: Any) -> Value | None:
    if type(right) is RelTime:
        left, right = right, left
    return RelTime(left.seconds * right) if type(left) is RelTime and type(right) in _FACTORS else None


def _time_quotient(left: Any, right: Any) -> Value | None:
    if type(left) is RelTime and type(right) in _FACTORS:
        return RelTime(_real_quotient(left.seconds, right))
    return None


def _bitwise(combine: Callable[[int, int], int]) -> Binary:
    def apply(left: Value, right: Value) -> Value:
        if type(left) is int and type(right) is int:
            return wrap_integer(combine(left, right))
        return result_for_bad_operands(left, right)

    return apply


def _signed_shift(left: int, count: int) -> int:
    return left >> (count & _SHIFT_MASK if left >= 0 else min(max(count, 0), 64))


def _unsigned_shift(left: int, count: int) -> int:
    if left >= 0:
        return left >> (count & _SHIFT_MASK)
    return (left >> 1 & MAX_INTEGER) >> (count - 1 & _SHIFT_MASK)


def _plus(value: Value) -> Value:
    return value if type(value) in (int, float, RelTime) else result_for_bad_operands(value, value)


def _minus(value: Value) -> Value:
    if type(value) is int:
        return wrap_integer(-value)
    if isinstance(value, float):
        return -value
    return RelTime(-value.seconds) if isinstance(value, RelTime) else result_for_bad_operands(value, value)


def _not(value: Value) -> Value:
    verdict = truth(value)
    return not verdict if type(verdict) is bool else verdict


def _complement(value: Value) -> Value:
    return ~value if type(value) is int else result_for_bad_operands(value, value)


BINARY: dict[str, Binary] = {
    "==": _comparison(operator.eq),
    "!=": _comparison(operator.ne),
    "<": _comparison(operator.lt),
    "<=": _comparison(operator.le),
    ">": _comparison(operator.gt),
    ">=": _comparison(operator.ge),
    "=?=": _identical,
    "=!=": _not_identical,
    "+": _arithmetic(operator.add, operator.add, _time_sum),
    "-": _arithmetic(operator.sub, operator.sub, _time_difference),
    "*": _arithmetic(operator.mul, operator.mul, _time_product),
    "/": _arithmetic(_integer_quotient, _real_quotient, _time_quotient),
    "%": _arithmetic(_remainder, None, None),
    "&": _bitwise(operator.and_),
    "|": _bitwise(operator.or_),
    "^": _bitwise(operator.xor),
    "<<": _bitwise(lambda left, count: left << (count & _SHIFT_MASK)),
    ">>": _bitwise(_signed_shift),
    ">>>": _bitwise(_unsigned_shift),
}
UNARY: dict[str, Callable[[Value], Value]] = {"+": _plus, "-": _minus, "!": _not, "~": _complement}
