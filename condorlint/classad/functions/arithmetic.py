"""Rounding, powers and random numbers."""

from __future__ import annotations

import math
from functools import partial
from typing import Callable

from condorlint.classad.calls import CallContext, EvaluationAborted
from condorlint.classad.functions.c_numbers import ceiling, divide, low_32_bits, power, truncate
from condorlint.classad.functions.conversions import as_real
from condorlint.classad.functions.signatures import INTEGER, LIST, NUMBER, SCALAR, OnUndefined, builtin
from condorlint.classad.values import ERROR, ListValue, Value, wrap_integer

_NEGLIGIBLE_STEP = 1e-8


def _round(rounding: Callable[[float], int], context: CallContext, value: Value) -> Value:
    if type(value) is int:
        return value
    number = as_real(context, value)
    if number is None:
        return ERROR
    return truncate(rounding(number) if math.isfinite(number) else number)


def _pow(context: CallContext, base: Value, exponent: Value) -> Value:
    real_base, real_exponent = as_real(context, base), as_real(context, exponent)
    if real_base is None or real_exponent is None:
        return ERROR
    result = power(real_base, real_exponent)
    # HTCondor rounds by adding a half, so a negative result is one too high.
    return truncate(result + 0.5) if type(base) is int and type(exponent) is int and exponent >= 0 else result


def _quantize(context: CallContext, value: Value, steps: Value) -> Value:
    number = as_real(context, value)
    if number is None:
        return ERROR
    listed = isinstance(steps, ListValue)
    step: Value = 0
    size = 0.0
    choices = context.items(steps) if isinstance(steps, ListValue) else (steps,)
    for step in choices:
        real_step = as_real(context, step)
        if real_step is None:
            return ERROR
        if listed and real_step >= number:
            return step
        size = real_step
    if abs(size) <= _NEGLIGIBLE_STEP:
        return value
    if type(value) is int and type(step) is int:
        return wrap_integer(divide(wrap_integer(value + step - 1), step)[0] * step)
    return ceiling(number / size) * size


def _random(context: CallContext, bound: int | float = 1.0) -> Value:
    if isinstance(bound, int):
        bound = low_32_bits(bound)
    if bound <= 0:
        raise EvaluationAborted
    return int(context.random() * bound) if isinstance(bound, int) else context.random() * bound


_numeric = partial(builtin, on_undefined=OnUndefined.ERROR)

FUNCTIONS = (
    _numeric("floor", partial(_round, math.floor), SCALAR, returns=INTEGER),
    _numeric("ceiling", partial(_round, math.ceil), SCALAR, returns=INTEGER),
    _numeric("ceil", partial(_round, math.ceil), SCALAR, returns=INTEGER),
    _numeric("round", partial(_round, round), SCALAR, returns=INTEGER),
    _numeric("pow", _pow, SCALAR, SCALAR, returns=NUMBER),
    _numeric("quantize", _quantize, SCALAR, SCALAR | LIST, returns=SCALAR),
    _numeric("random", _random, NUMBER, optional=1, returns=NUMBER, pure=False),
)
