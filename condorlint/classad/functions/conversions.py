"""Testing a value's type, and converting it to another."""

from __future__ import annotations

from functools import partial

from condorlint.catalog.switches import behaves
from condorlint.classad.calls import CallContext
from condorlint.classad.functions.c_numbers import leading_number, truncate
from condorlint.classad.functions.signatures import (
    ABS_TIME,
    ANYTHING,
    BOOLEAN,
    INTEGER,
    PROPER,
    REAL,
    SCALAR,
    STRING,
    OnUndefined,
    builtin,
    charge_for_text,
)
from condorlint.classad.strings import lower
from condorlint.classad.time_text import whole_seconds
from condorlint.classad.tree import Syntax
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import ERROR, UNDEFINED, AbsTime, AdValue, ListValue, RelTime, Special, Value

_SUFFIX_POWERS = {"k": 1, "m": 2, "g": 3, "t": 4}
_TYPE_TESTS = {
    "isBoolean": bool,
    "isInteger": int,
    "isReal": float,
    "isString": str,
    "isList": ListValue,
    "isClassAd": AdValue,
    "isAbsTime": AbsTime,
    "isRelTime": RelTime,
}


def seconds_of(time: AbsTime | RelTime) -> int:
    return time.seconds if isinstance(time, AbsTime) else whole_seconds(time.seconds)


def as_real(context: CallContext, value: Value) -> float | None:
    """`value` as `real()` takes it; None if it has no number."""
    if isinstance(value, (int, float)):
        return float(value)
    if isinstance(value, (AbsTime, RelTime)):
        return float(seconds_of(value))
    found = leading_number(value) if isinstance(value, str) else None
    return None if found is None else found[0] * _scale(context, found[1])


def as_integer(context: CallContext, value: Value) -> int | None:
    """`value` as `int()` takes it; None if it has no number."""
    if isinstance(value, (int, float)):
        return truncate(value)
    if isinstance(value, (AbsTime, RelTime)):
        return seconds_of(value)
    found = leading_number(value) if isinstance(value, str) else None
    return None if found is None else truncate(truncate(found[0]) * _scale(context, found[1]))


def as_string(context: CallContext, value: Value) -> str:
    """A value other than `undefined` and `error`, as `string()` writes it."""
    if isinstance(value, str):
        return value
    if isinstance(value, RelTime):
        value = RelTime(float(seconds_of(value)))
    text = unparse_value(value, context.version, Syntax.NEW)
    charge_for_text(context, text)
    return text.split('"')[1] if isinstance(value, (AbsTime, RelTime)) else text


def _scale(context: CallContext, rest: str) -> int:
    if rest and behaves(context.version, "conversions-take-size-suffixes"):
        return 1 << 10 * _SUFFIX_POWERS.get(lower(rest[0]), 0)
    return 1


def _int(context: CallContext, value: Value) -> Value:
    number = as_integer(context, value)
    return ERROR if number is None else number


def _real(context: CallContext, value: Value) -> Value:
    number = as_real(context, value)
    return ERROR if number is None else number


def _bool(context: CallContext, value: bool | int | float | str | RelTime) -> Value:
    if isinstance(value, str):
        return {"true": True, "false": False}.get(lower(value), UNDEFINED)
    return (seconds_of(value) if isinstance(value, RelTime) else value) != 0


def _has_type(kind: type, context: CallContext, value: Value) -> bool:
    return type(value) is kind


def _is(special: Special, context: CallContext, value: Value) -> bool:
    return value is special


_test = partial(builtin, returns=BOOLEAN, on_undefined=OnUndefined.DEPENDS)

FUNCTIONS = (
    *(_test(name, partial(_has_type, kind), ANYTHING) for name, kind in _TYPE_TESTS.items()),
    _test("isUndefined", partial(_is, UNDEFINED), ANYTHING),
    _test("isError", partial(_is, ERROR), ANYTHING),
    builtin("int", _int, SCALAR, returns=INTEGER),
    builtin("real", _real, SCALAR, returns=REAL),
    builtin("bool", _bool, SCALAR - ABS_TIME, returns=BOOLEAN),
    builtin("string", as_string, PROPER, returns=STRING),
)
