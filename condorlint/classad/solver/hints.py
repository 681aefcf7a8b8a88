"""Guesses at values that make a witness look natural, or that satisfy an opaque test."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice, product

from condorlint.catalog.attributes import find_attribute
from condorlint.classad.solver.atoms import LARGEST_NUMBER
from condorlint.classad.values import AdValue, ListValue, Scalar

_CATALOG_TYPES: dict[str | None, type] = {
    "bool": bool,
    "int": int,
    "real": float,
    "number": float,
    "string": str,
    "list": ListValue,
    "classad": AdValue,
}
_MOST_SEEDS = 6
_LONGEST_FILLER = 100


def expected_types(name: str, tested_as: Iterable[type]) -> list[type]:
    """Return the types that an attribute is likely to have, the likeliest first.

    The types that it is tested as outrank a pattern in the catalog, which many names fit by chance.
    """
    types = list(dict.fromkeys(tested_as))
    known = find_attribute(name.rpartition(".")[2])
    if known is not None and known.type in _CATALOG_TYPES and not (known.is_pattern and types):
        types.insert(0, _CATALOG_TYPES[known.type])
    return types or [int]


def values_to_try(constants: list[Scalar], with_strings: bool) -> list[Scalar]:
    """Values near the solutions of simple equations in `constants`."""
    distinct = dict.fromkeys([*constants, 1])
    numbers = list(islice((each for each in distinct if isinstance(each, (int, float))), _MOST_SEEDS))
    strings = list(islice((each for each in distinct if isinstance(each, str)), _MOST_SEEDS))
    derived: list[float] = []
    for a, b in product(numbers, repeat=2):
        derived += (a + b, a - b, -a - b, a * b, (a + 1) * b, a // b if b else 0)
    if with_strings:
        lengths = (each + more for each in numbers if 1 < each < _LONGEST_FILLER for more in (0, 1))
        strings += [a + b for a, b in product(strings, repeat=2)] + ["x" * int(each) for each in lengths]
    return [*strings, *numbers, *(each for each in derived if abs(each) <= LARGEST_NUMBER)]
