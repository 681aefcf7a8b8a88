"""Dividing all the values that an attribute can have into cells, within which the tests on it agree."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import chain, count, product

from condorlint.classad.ad import Ad
from condorlint.classad.solver.atoms import Atom
from condorlint.classad.solver.formulas import bits
from condorlint.classad.strings import from_bytes, lower, to_bytes, upper
from condorlint.classad.values import ERROR, UNDEFINED, AbsTime, AdValue, ListValue, RelTime, Scalar, Value

ABSENT = 1  # the set that holds only the first cell, which is `undefined`
_SINGLE_VALUES: tuple[Value, ...] = (UNDEFINED, ERROR, True, False, math.nan)
_WHOLE_TYPES: tuple[Value, ...] = (ListValue(()), AdValue(Ad()), AbsTime(0, 0), RelTime(1.0))


class Domain:
    """All the values that one attribute can have, divided into cells.

    A cell is known by its index, and has a sample in `values`. A set of cells is the bits of an integer.

    Each constant has a cell to itself. The others are the ranges between numbers, the other
    spellings of each string, all remaining strings, and each remaining type.
    """

    def __init__(self, constants: Iterable[Scalar], types: Iterable[type]) -> None:
        """`types` are those that the attribute is expected to have, likeliest first."""
        constants = list(constants)
        numbers = sorted({1.0, *(float(each) for each in constants if isinstance(each, (int, float)))})
        self.values: list[Value] = []
        self._families: list[int] = []  # sets of cells that are of one type
        singles = [self._add_family([value]) for value in _SINGLE_VALUES]
        lists, ads, *_ = [self._add_family([value]) for value in _WHOLE_TYPES]
        self._integers = _Numbers(len(self.values), _integers_around(numbers))
        integers = self._add_family(self._integers.values)
        self._reals = _Numbers(len(self.values), _reals_around(numbers))
        reals = self._add_family(self._reals.values)
        self._add_strings([each for each in constants if isinstance(each, str)])
        self.everything = (1 << len(self.values)) - 1
        self.exact = sum(singles[:4]) | self._spelt  # the cells of a single value
        for number in numbers:
            self.exact |= self._integers.equal(number) | (self._reals.equal(number) if number else 0)
        by_type = {
            bool: [singles[2] | singles[3]],
            int: self._integers.by_sign(integers),
            float: [*self._integers.by_sign(integers), *self._reals.by_sign(reals)],
            str: [self._spelt, 1 << self.other_strings, self.strings],
            ListValue: [lists],
            AdValue: [ads],
        }
        expected = [ABSENT, *(cells for each in types for cells in by_type[each])]
        self.natural = 0
        for cells in expected:
            self.natural |= cells
        self._tiers = [*expected, *by_type[float], *by_type[str], ~singles[1], singles[1]]

    def _add_family(self, values: Iterable[Value]) -> int:
        first = len(self.values)
        self.values += values
        self._families.append((1 << len(self.values)) - (1 << first))
        return self._families[-1]

    def _add_strings(self, strings: list[str]) -> None:
        self.spellings: dict[str, list[str]] = {}  # of the constants, by their lower case
        for text in dict.fromkeys(strings):
            self.spellings.setdefault(lower(text), []).append(text)
        names = chain(["other"], (f"other{number}" for number in count(2)))
        spelt = list(chain.from_iterable(self.spellings.values()))
        respelt = list(filter(None, map(_another_spelling, self.spellings.values())))
        self.other_strings = len(self.values)  # the cell of the strings that equal no constant
        self.strings = self._add_family(
            [next(name for name in names if name not in self.spellings), *spelt, *respelt]
        )
        self._spelt = ((1 << len(spelt)) - 1) << self.other_strings + 1
        self._cell_of = {text: cell for cell, text in enumerate(spelt, self.other_strings + 1)}
        self._respelt_cell_of = {
            lower(text): cell for cell, text in enumerate(respelt, len(self.values) - len(respelt))
        }

    def rank(self, cells: int) -> tuple[int, int]:
        """Return the tier of the best of `cells`, where 0 is best, and the set of just that cell."""
        tier, best = next((tier, cells & each) for tier, each in enumerate(self._tiers) if cells & each)
        return tier, best & -best

    def by_preference(self, cells: int) -> Iterator[int]:
        for tier in self._tiers:
            yield from bits(cells & tier)
            cells &= ~tier

    def groups(self, atom: Atom) -> list[int]:
        """Divide the cells into sets on each of which `atom` has one outcome, or is unsettled throughout."""
        if atom.opaque or atom.open_types:
            separate = self.exact if atom.opaque or atom.fold else self.exact & self.strings
            families = [family & ~separate for family in self._families]
            groups = [1 << cell for cell in bits(separate)] + list(filter(None, families))
        else:
            groups = self._families
        if not atom.opaque:
            for relation in filter(None, self._relations(atom)):
                groups = [part for cells in groups for part in (cells & relation, cells & ~relation) if part]
        return groups

    def _relations(self, atom: Atom) -> tuple[int, int, int]:
        """The cells that are equal to a constant of `atom`, identical to one, and less than the first."""
        equal = identical = less = 0
        for value in atom.constants:
            if isinstance(value, str):
                alike = self._all_spellings(lower(value))
                equal |= alike
                if atom.fold is None:
                    identical |= 1 << self._cell_of[value]
                elif to_bytes(value).translate(atom.fold) == to_bytes(value):
                    identical |= alike
            elif isinstance(value, (int, float)):
                integer, real = self._integers.equal(value), self._reals.equal(value)
                equal |= integer | real
                if type(value) is int:
                    identical |= integer
                elif type(value) is float:
                    identical |= real
                less = less or self._integers.less(value) | self._reals.less(value)
        return equal, identical, less

    def _all_spellings(self, key: str) -> int:
        cells = sum(1 << self._cell_of[text] for text in self.spellings[key])
        return cells | 1 << self._respelt_cell_of[key] if key in self._respelt_cell_of else cells


class _Numbers:
    """The cells of one numeric type, in rising order."""

    def __init__(self, first: int, values: Iterable[float]) -> None:
        self._first = first
        self.values = sorted(values)

    def less(self, number: float) -> int:
        return ((1 << bisect_left(self.values, number)) - 1) << self._first

    def equal(self, number: float) -> int:
        index = bisect_left(self.values, number)
        return 1 << self._first + index if self.values[index] == number else 0

    def by_sign(self, cells: int) -> list[int]:
        """Return sets of `cells` in order of preference: the positive numbers, zero, and then all."""
        return [cells & ~self.less(0) & ~self.equal(0), self.equal(0), cells]


def _integers_around(numbers: list[float]) -> set[int]:
    return {each for number in numbers for each in range(math.ceil(number) - 1, math.floor(number) + 2)}


def _reals_around(numbers: list[float]) -> set[float]:
    between = ((low + high) / 2 for low, high in zip(numbers, numbers[1:]))
    return {numbers[0] - 0.5, *numbers, *between, numbers[-1] + 0.5}


def _another_spelling(known: list[str]) -> str | None:
    data = to_bytes(known[0])
    usual = [lower(known[0]), upper(known[0])]
    cases = product(*(dict.fromkeys(pair) for pair in zip(data.lower(), data.upper())))
    return next(
        (text for text in chain(usual, (from_bytes(bytes(each)) for each in cases)) if text not in known),
        None,
    )
