"""What a ClassAd expression evaluates to.

Booleans, integers, reals and strings are Python's own. `True` is an `int` and equals `1.0` in
Python, so test types with `type(value) is int`, and never key a cache by a bare value.
"""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import TYPE_CHECKING, Final, NamedTuple, Union

if TYPE_CHECKING:
    from condorlint.classad.ad import Ad
    from condorlint.classad.tree import Node

MAX_INTEGER = 2**63 - 1
MIN_INTEGER = -(2**63)


class Special(Enum):
    UNDEFINED = "undefined"
    ERROR = "error"

    def __repr__(self) -> str:
        return self.name


UNDEFINED: Final = Special.UNDEFINED
ERROR: Final = Special.ERROR


class AbsTime(NamedTuple):
    seconds: int  # since the epoch
    offset: int  # seconds east of UTC


class RelTime(NamedTuple):
    seconds: float


class Unknown(NamedTuple):
    """A value that the input does not settle. It could be anything, `undefined` and `error` included."""

    reasons: tuple[str, ...]  # the labels of the holes and the functions that it depends on


class ListValue:
    """A list. An item is a value, or a node that is evaluated only when it is asked for."""

    __slots__ = ("home", "items")

    def __init__(self, items: Iterable[Node | Value], home: AdValue | None = None) -> None:
        self.items: Final = tuple(items)
        self.home: Final = home  # the ad in which the list is written


class AdValue:
    """An ad, with the ads where its expressions look for the names that it lacks."""

    __slots__ = ("ad", "is_copy", "parent", "target")

    def __init__(
        self, ad: Ad, parent: AdValue | None = None, target: AdValue | None = None, is_copy: bool = False
    ) -> None:
        self.ad: Final = ad
        self.parent: Final = parent  # the ad in which this one is written
        self.target = target  # the other side of a match
        self.is_copy: Final = is_copy  # HTCondor frees it too early for `.name`, which is then undefined.


Scalar = Union[bool, int, float, str, Special, AbsTime, RelTime]
Value = Union[Scalar, ListValue, AdValue, Unknown]


def wrap_integer(number: int) -> int:
    """`number` as 64-bit arithmetic leaves it."""
    return number if MIN_INTEGER <= number <= MAX_INTEGER else (number - MIN_INTEGER) % 2**64 + MIN_INTEGER


def merge_unknowns(values: Iterable[object]) -> Unknown:
    """Return one unknown that has the reasons of all the unknowns among `values`."""
    reasons = (reason for value in values if isinstance(value, Unknown) for reason in value.reasons)
    return Unknown(tuple(dict.fromkeys(reasons)))


def truth(value: Value) -> bool | Special | Unknown:
    """`value` as `&&`, `||`, `!` and conditions take it: a number is a boolean, a string an error."""
    if isinstance(value, (bool, Special, Unknown)):
        return value
    return value != 0 if isinstance(value, (int, float)) else ERROR
