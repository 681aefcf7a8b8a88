"""Declaring a built-in function. The declared types are enforced here, so lint rules can rely on them."""

from __future__ import annotations

from enum import Enum
from itertools import chain, repeat
from typing import Callable, NamedTuple

from condorlint.classad.calls import CallContext, Function
from condorlint.classad.values import ERROR, UNDEFINED, AbsTime, AdValue, ListValue, RelTime, Special, Value

Types = frozenset[type]  # the Python types of values; with `Special`, a parameter takes `error`

BOOLEAN: Types = frozenset({bool})
INTEGER: Types = frozenset({int})
REAL: Types = frozenset({float})
STRING: Types = frozenset({str})
LIST: Types = frozenset({ListValue})
AD: Types = frozenset({AdValue})
ABS_TIME: Types = frozenset({AbsTime})
REL_TIME: Types = frozenset({RelTime})
NUMBER = INTEGER | REAL
TIME = ABS_TIME | REL_TIME
SCALAR = BOOLEAN | NUMBER | STRING | TIME
PROPER = SCALAR | LIST | AD  # any value but `undefined` and `error`
ANYTHING = PROPER | {Special}

_CHARS_PER_STEP = 16


class OnUndefined(Enum):
    """What an `undefined` argument makes of a call."""

    UNDEFINED = "undefined"
    UNDEFINED_UNLESS_ERROR = "undefined, unless another argument is error"
    ERROR = "error"
    DEPENDS = "the function decides"


class Signature(NamedTuple):
    """The types that a function takes and returns. Any other argument gives `error` or `undefined`."""

    takes: tuple[Types, ...]  # for each parameter; the last one stands for all further ones
    returns: Types  # besides `undefined` and `error`
    on_undefined: OnUndefined

    def parameter(self, index: int) -> Types:
        return self.takes[min(index, len(self.takes) - 1)] if self.takes else frozenset()


class Builtin(NamedTuple):
    function: Function
    signature: Signature
    exact_case: bool = False  # whether some versions know it only as the manual spells it


def builtin(
    name: str,
    run: Callable[..., Value],
    *takes: Types,
    returns: Types,
    optional: int = 0,
    variadic: bool = False,
    on_undefined: OnUndefined = OnUndefined.UNDEFINED,
    lazy: bool = False,
    pure: bool = True,
    switch: str | None = None,
) -> Builtin:
    """Declare a built-in function, whose last `optional` parameters may be left out.

    A `lazy` function gets unevaluated nodes, and checks their types itself.
    """
    signature = Signature(takes, returns, OnUndefined.DEPENDS if lazy else on_undefined)
    most = None if variadic else len(takes)
    checked = run if lazy or not takes else _checking(run, signature)
    return Builtin(Function(name, len(takes) - optional, most, checked, lazy, pure, switch), signature)


def charge_for_text(context: CallContext, text: str) -> None:
    context.spend(len(text) // _CHARS_PER_STEP)


def _checking(run: Callable[..., Value], signature: Signature) -> Callable[..., Value]:
    takes, _, on_undefined = signature
    sees_undefined = on_undefined is OnUndefined.DEPENDS

    def checked(context: CallContext, *arguments: Value) -> Value:
        for argument, types in zip(arguments, chain(takes, repeat(takes[-1]))):
            if type(argument) not in types and not (sees_undefined and argument is UNDEFINED):
                return _refusal(arguments, on_undefined)
            if type(argument) is str and len(argument) > _CHARS_PER_STEP:
                charge_for_text(context, argument)
        return run(context, *arguments)

    return checked


def _refusal(arguments: tuple[Value, ...], on_undefined: OnUndefined) -> Value:
    passes_undefined = on_undefined is OnUndefined.UNDEFINED or (
        on_undefined is OnUndefined.UNDEFINED_UNLESS_ERROR and ERROR not in arguments
    )
    return UNDEFINED if passes_undefined and UNDEFINED in arguments else ERROR
