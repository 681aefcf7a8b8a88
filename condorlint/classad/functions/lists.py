"""Searching and summarising lists."""

from __future__ import annotations

from functools import partial, reduce

from condorlint.catalog.switches import behaves
from condorlint.classad.calls import CallContext
from condorlint.classad.functions.signatures import (
    AD,
    ANYTHING,
    BOOLEAN,
    INTEGER,
    LIST,
    NUMBER,
    SCALAR,
    STRING,
    builtin,
)
from condorlint.classad.operators import BINARY
from condorlint.classad.strings import to_bytes
from condorlint.classad.tree import WORD_OPERATORS, Node
from condorlint.classad.values import ERROR, UNDEFINED, AdValue, ListValue, Value

_COMPARISONS = {**WORD_OPERATORS, **{sign: sign for sign in ("<", "<=", "==", "!=", ">", ">=")}}


def _size(context: CallContext, value: str | ListValue | AdValue) -> int:
    if isinstance(value, str):
        return len(value if value.isascii() else to_bytes(value))
    return len(value.items if isinstance(value, ListValue) else value.ad.entries)


def _member(context: CallContext, wanted: Value, items: ListValue, operator: str = "==") -> bool:
    return any(BINARY[operator](item, wanted) is True for item in context.items(items))


def _identical_member(context: CallContext, *arguments: Node) -> Value:
    wanted, items = map(context.evaluate, arguments)
    if not isinstance(items, ListValue) or isinstance(wanted, (ListValue, AdValue)):
        return UNDEFINED if items is UNDEFINED else ERROR
    return _member(context, wanted, items, "=?=")


def _numbers(context: CallContext, items: ListValue) -> list[int | float] | None:
    """Return the values of a list's items; None if one is not a number."""
    numbers = []
    for item in context.items(items):
        if isinstance(item, (int, float)):
            numbers.append(item)
        elif item is not UNDEFINED or not behaves(context.version, "summaries-skip-undefined"):
            return None
    return numbers


def _sum(average: bool, context: CallContext, items: ListValue) -> Value:
    numbers = _numbers(context, items)
    if not numbers:
        return ERROR if numbers is None else 0
    first: Value = numbers[0]
    total = reduce(BINARY["+"], numbers[1:], first)
    return BINARY["/"](total, float(len(numbers))) if average else total


def _extreme(operator: str, context: CallContext, items: ListValue) -> Value:
    """Return the least or greatest item. Each comparison converts the result so far to the common type."""
    numbers = _numbers(context, items)
    if not numbers:
        return ERROR if numbers is None else UNDEFINED
    best = numbers[0]
    for number in numbers[1:]:
        kind = float if float in (type(number), type(best)) else int
        best = kind(number if BINARY[operator](number, best) is True else best)
    return best


def _compare_each(every: bool, context: CallContext, operator: Node, items: Node, other: Node) -> Value:
    """Run `allCompare` if `every`, and else `anyCompare`. An undefined comparison makes the result false."""
    spelling = context.evaluate(operator)
    if not isinstance(spelling, str) or spelling not in _COMPARISONS:
        return UNDEFINED if spelling is UNDEFINED else ERROR
    values = context.evaluate(items)
    if not isinstance(values, ListValue):
        return UNDEFINED if values is UNDEFINED else ERROR
    compare, right = BINARY[_COMPARISONS[spelling]], context.evaluate(other)
    for item in context.items(values):
        verdict = compare(item, right)
        if verdict is not every:
            return False if verdict is UNDEFINED else verdict
    return every


_summary = partial(builtin, returns=NUMBER | BOOLEAN)

FUNCTIONS = (
    builtin("size", _size, STRING | LIST | AD, returns=INTEGER),
    builtin("member", _member, SCALAR, LIST, returns=BOOLEAN),
    builtin("identicalMember", _identical_member, ANYTHING - LIST - AD, LIST, lazy=True, returns=BOOLEAN),
    _summary("sum", partial(_sum, False), LIST),
    _summary("avg", partial(_sum, True), LIST),
    _summary("min", partial(_extreme, "<"), LIST),
    _summary("max", partial(_extreme, ">"), LIST),
    builtin("anyCompare", partial(_compare_each, False), STRING, LIST, ANYTHING, lazy=True, returns=BOOLEAN),
    builtin("allCompare", partial(_compare_each, True), STRING, LIST, ANYTHING, lazy=True, returns=BOOLEAN),
)
