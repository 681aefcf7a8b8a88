"""Joining, cutting and comparing strings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain
from typing import Callable

from condorlint.catalog.switches import behaves
from condorlint.classad.calls import CallContext
from condorlint.classad.functions.c_numbers import low_32_bits
from condorlint.classad.functions.conversions import as_string
from condorlint.classad.functions.signatures import INTEGER, PROPER, STRING, builtin, charge_for_text
from condorlint.classad.strings import from_bytes, lower, to_bytes, upper
from condorlint.classad.tree import Node
from condorlint.classad.values import ERROR, UNDEFINED, ListValue, Special, Value


def concatenate(context: CallContext, pieces: Iterable[str]) -> str:
    """Join text, counting each piece against the step limit before the next is made.

    A piece may hold only part of a character's bytes.
    """
    kept = []
    for piece in pieces:
        charge_for_text(context, piece)
        kept.append(piece)
    text = "".join(kept)
    return text if text.isascii() else from_bytes(to_bytes(text))


def _strcat(context: CallContext, *arguments: Node) -> Value:
    pieces = []
    for value in map(context.evaluate, arguments):
        if isinstance(value, Special):
            return value
        pieces.append(as_string(context, value))
    return concatenate(context, pieces)


def _join(context: CallContext, *arguments: Node) -> Value:
    values = _separator_and_items(context, arguments)
    skips_undefined = behaves(context.version, "summaries-skip-undefined")
    separator, pieces = "", list[str]()
    skipped = started = False
    for index, value in enumerate(values):
        if value is ERROR or (value is UNDEFINED and not skips_undefined):
            return value
        if value is UNDEFINED:
            skipped = True
        elif index == 0:
            separator = as_string(context, value)
        else:
            text = as_string(context, value)
            if started:
                pieces.append(separator)
            pieces.append(text)
            # The versions that skip `undefined` also write no separator after leading empty items.
            started = started or bool(text) or not skips_undefined
    return UNDEFINED if skipped and not pieces else concatenate(context, pieces)


def _separator_and_items(context: CallContext, arguments: tuple[Node, ...]) -> Iterator[Value]:
    if len(arguments) not in (1, 2):
        return map(context.evaluate, arguments)
    last = context.evaluate(arguments[-1])
    first = list(map(context.evaluate, arguments[:-1]))
    return chain(first or [""], context.items(last)) if isinstance(last, ListValue) else iter([*first, last])


def _substr(context: CallContext, text: str, offset: int, length: int | None = None) -> str:
    """Return a part of `text`, counted in bytes. A negative offset or length counts from the end."""
    rest = to_bytes(text)[low_32_bits(offset) :]
    return from_bytes(rest if length is None else rest[: low_32_bits(length)])


def _change_case(change: Callable[[str], str], context: CallContext, value: Value) -> str:
    return change(as_string(context, value))


def _compare(fold: Callable[[str], str], context: CallContext, *values: Value) -> int:
    left, right = (to_bytes(fold(as_string(context, value))) for value in values)
    return (left > right) - (left < right)


FUNCTIONS = (
    builtin("strcat", _strcat, PROPER, optional=1, variadic=True, lazy=True, returns=STRING),
    builtin("join", _join, PROPER, optional=1, variadic=True, lazy=True, returns=STRING),
    builtin("substr", _substr, STRING, INTEGER, INTEGER, optional=1, returns=STRING),
    builtin("toLower", partial(_change_case, lower), PROPER, returns=STRING),
    builtin("toUpper", partial(_change_case, upper), PROPER, returns=STRING),
    builtin("strcmp", partial(_compare, str), PROPER, PROPER, returns=INTEGER),
    builtin("stricmp", partial(_compare, lower), PROPER, PROPER, returns=INTEGER),
)
