"""Lists that are written in a string, such as "a, b, c", and splitting strings."""

from __future__ import annotations

import re
from functools import partial
from typing import Callable

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.calls import CallContext
from condorlint.classad.functions.c_numbers import leading_number, truncate
from condorlint.classad.functions.signatures import (
    BOOLEAN,
    INTEGER,
    LIST,
    NUMBER,
    STRING,
    OnUndefined,
    builtin,
)
from condorlint.classad.strings import from_bytes, lower, to_bytes
from condorlint.classad.values import ERROR, UNDEFINED, ListValue, Special, Value

DELIMITERS = ", "
# Min and Max start from the largest and the smallest positive 32-bit real.
_LARGEST_FLOAT = 3.4028234663852886e38
_SMALLEST_FLOAT = 1.1754943508222875e-38
_UNFINISHED_NUMBER = r"(?i)[-+]?(?:0x(?![0-9a-f.])|infi(?!nity))"


def list_items(context: CallContext, text: str, delimiters: str) -> list[str]:
    """The items, trimmed, without the empty ones."""
    return [from_bytes(item) for field in _fields(context, text, delimiters) if (item := field.strip())]


def _fields(context: CallContext, text: str, delimiters: str) -> list[bytes]:
    fields = split_at(to_bytes(text), to_bytes(delimiters))
    context.spend(len(fields) - 1)
    return fields


def split_at(data: bytes, marks: bytes) -> list[bytes]:
    """Cut `data` at each byte that is one of `marks`. The fields are not trimmed."""
    if not marks:
        return [data]
    return data.translate(bytes.maketrans(marks, marks[:1] * len(marks))).split(marks[:1])


def member_delimiters(version: Version) -> str:
    """Return the delimiters of `stringListMember` and its kin, for a call that gives none."""
    return ", \t\r\n" if behaves(version, "string-lists-take-undefined") else DELIMITERS


def _size(context: CallContext, text: str, delimiters: str = DELIMITERS) -> int:
    return len(list_items(context, text, delimiters))


def _total(numbers: list[float]) -> float:
    total = 0.0
    for number in numbers:  # Python's `sum` is more precise than HTCondor.
        total += number
    return total


def _summarise(
    summary: Callable[[list[float]], float],
    if_empty: Value,
    context: CallContext,
    text: str,
    delimiters: str = DELIMITERS,
) -> Value:
    items = list_items(context, text, delimiters)
    numbers = []
    for item in items:
        found = leading_number(item)
        if found is None or re.match(_UNFINISHED_NUMBER, item):
            return ERROR
        numbers.append(found[0])
    if not numbers:
        return if_empty
    return (
        summary(numbers) if any(item.strip("+-0123456789") for item in items) else truncate(summary(numbers))
    )


def _search(
    subset: bool,
    fold: Callable[[str], str],
    context: CallContext,
    wanted: str | Special,
    text: str | Special,
    delimiters: str | Special | None = None,
) -> Value:
    lenient = behaves(context.version, "string-lists-take-undefined")
    if not lenient and UNDEFINED in (wanted, text, delimiters):
        return ERROR
    if wanted is text is UNDEFINED:
        return UNDEFINED
    if not isinstance(delimiters, str):
        delimiters = member_delimiters(context.version)
    if not isinstance(wanted, str) or not wanted:
        return subset
    members = set(map(fold, list_items(context, text, delimiters))) if isinstance(text, str) else set()
    needed = list_items(context, wanted, delimiters) if subset else [wanted]
    return bool(needed) and members.issuperset(map(fold, needed))


def _intersect(context: CallContext, left: str, right: str, delimiters: str = "") -> bool:
    """Return whether two lists share an item. Unlike the other functions, this does not trim items."""
    first, second = (set(_fields(context, text, delimiters or DELIMITERS)) for text in (left, right))
    return any(first & second)


def _split(context: CallContext, text: str, delimiters: str = ", \t") -> ListValue:
    """Split `text` at the delimiters.

    An empty item is kept only before a delimiter that is the same as the last one that was not a space.
    """
    data, items = to_bytes(text), []
    position, last_mark = 0, None
    for field in _fields(context, text, delimiters):
        position += len(field) + 1
        mark = data[position - 1 : position]
        if field or mark == last_mark:
            items.append(from_bytes(field))
        if mark.strip():
            last_mark = mark
    return ListValue(items)


def _split_user_name(context: CallContext, text: str) -> ListValue:
    return ListValue(text.partition("@")[::2])


def _split_slot_name(context: CallContext, text: str) -> ListValue:
    return _split_user_name(context, text if "@" in text else "@" + text)


_SUMMARIES: dict[str, tuple[Callable[[list[float]], float], Value]] = {
    "Sum": (_total, 0.0),
    "Avg": (lambda numbers: _total(numbers) / len(numbers), 0.0),
    "Min": (lambda numbers: min(_LARGEST_FLOAT, *numbers), UNDEFINED),
    "Max": (lambda numbers: max(_SMALLEST_FLOAT, *numbers), UNDEFINED),
}
_TWO_LISTS = (STRING, STRING, STRING)
_strict = partial(builtin, on_undefined=OnUndefined.ERROR)
_test = partial(builtin, optional=1, returns=BOOLEAN, on_undefined=OnUndefined.DEPENDS)

FUNCTIONS = (
    _strict("stringListSize", _size, STRING, STRING, optional=1, returns=INTEGER),
    *(
        _strict(f"stringList{name}", partial(_summarise, *how), STRING, STRING, optional=1, returns=NUMBER)
        for name, how in _SUMMARIES.items()
    ),
    _test("stringListMember", partial(_search, False, str), *_TWO_LISTS),
    _test("stringListIMember", partial(_search, False, lower), *_TWO_LISTS),
    _test("stringListSubsetMatch", partial(_search, True, str), *_TWO_LISTS, switch="string-list-subsets"),
    _test("stringListISubsetMatch", partial(_search, True, lower), *_TWO_LISTS, switch="string-list-subsets"),
    _test("stringListsIntersect", _intersect, *_TWO_LISTS, on_undefined=OnUndefined.UNDEFINED_UNLESS_ERROR),
    _strict("split", _split, STRING, STRING, optional=1, returns=LIST),
    _strict("splitUserName", _split_user_name, STRING, returns=LIST),
    _strict("splitSlotName", _split_slot_name, STRING, returns=LIST),
)
