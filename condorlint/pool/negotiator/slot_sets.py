"""Sets of a pool's slots, and the classes of slots that are alike in some attributes.

A slot is known by its index in the pool. A set is an integer with one bit for each, so that `&`, `|`
and `~` work on thousands of slots at once.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, compress

from condorlint.classad.ad import Ad

SlotSet = int

_DIGITS_TO_FLAGS = bytes.maketrans(b"01", b"\0\1")
_ONE = ord("1")


def set_of(indices: Iterable[int], pool_size: int) -> SlotSet:
    digits = bytearray(b"0") * (pool_size + 1)
    for index in indices:
        digits[index] = _ONE
    return int(digits[::-1], 2)


def indices_in(slots: SlotSet) -> list[int]:
    flags = f"{slots:b}"[::-1].encode().translate(_DIGITS_TO_FLAGS)
    return list(compress(range(len(flags)), flags))


def first_in(slots: SlotSet) -> int:
    return (slots & -slots).bit_length() - 1


def size_of(slots: SlotSet) -> int:
    return f"{slots:b}".count("1")


class SlotClasses:
    """A group of slots, divided into classes."""

    def __init__(self, group: SlotGroup, members: list[list[int]]) -> None:
        self.group = group
        self.members = members  # the indices in each class

    @cached_property
    def number_of(self) -> dict[int, int]:
        """The class of each slot."""
        return {index: number for number, indices in enumerate(self.members) for index in indices}

    @cached_property
    def subgroups(self) -> list[SlotGroup]:
        group = self.group
        return [group] if len(self.members) == 1 else [SlotGroup(group.ads, each) for each in self.members]

    def chosen(self, flags: Sequence[bool]) -> SlotSet:
        """Return the slots of each class whose flag is set."""
        if not any(flags):
            return 0
        if all(flags):
            return self.group.slots
        return set_of(chain.from_iterable(compress(self.members, flags)), len(self.group.ads))


class SlotGroup:
    """Some of a pool's slots. `ads` are those of the whole pool, and must not change."""

    def __init__(self, ads: Sequence[Ad], indices: list[int]) -> None:
        self.ads = ads
        self.indices = indices
        self._classes: dict[frozenset[str], SlotClasses] = {}

    @cached_property
    def slots(self) -> SlotSet:
        return set_of(self.indices, len(self.ads))

    @cached_property
    def singly(self) -> SlotClasses:
        return SlotClasses(self, [[index] for index in self.indices])

    def alike_in(self, keys: frozenset[str]) -> SlotClasses:
        """Divide the slots by the text of some attributes, whose names are in lower case."""
        if keys not in self._classes:
            found: dict[tuple[object, ...], list[int]] = {}
            ads = self.ads
            for index in self.indices:
                found.setdefault(tuple(map(ads[index].entries.get, keys)), []).append(index)
            self._classes[keys] = SlotClasses(self, list(found.values()))
        return self._classes[keys]
