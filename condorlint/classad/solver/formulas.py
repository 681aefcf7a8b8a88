"""Boolean formulas over variables with finitely many values. A set of values is the bits of an integer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Callable, Union

from condorlint.classad.solver.budget import Budget


class OneOf:
    """True if the value of `variable` is in `values`. A negative `values` is the complement of a set."""

    __slots__ = ("values", "variable", "variables")

    def __init__(self, variable: int, values: int) -> None:
        self.variable = variable
        self.values = values
        self.variables = 1 << variable


class Junction:
    """An `and` of `parts` if `is_all`, and otherwise an `or`."""

    __slots__ = ("is_all", "negation", "parts", "variables")

    def __init__(self, is_all: bool, parts: tuple[Formula, ...]) -> None:
        self.is_all = is_all
        self.parts = parts
        self.negation: Formula | None = None
        self.variables: int = 0
        for part in parts:
            self.variables |= part.variables


Formula = Union[OneOf, Junction]

TRUE = Junction(True, ())
FALSE = Junction(False, ())


def bits(mask: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def member(variable: int, values: int) -> Formula:
    return FALSE if values == 0 else TRUE if values == -1 else OneOf(variable, values)


def all_of(*parts: Formula) -> Formula:
    return _junction(True, parts)


def any_of(*parts: Formula) -> Formula:
    return _junction(False, parts)


def _junction(is_all: bool, parts: Iterable[Formula]) -> Formula:
    """Join `parts`, flattening nested junctions and merging the tests of each variable into one `OneOf`."""
    decisive = FALSE if is_all else TRUE
    kept: dict[object, Formula] = {}
    for part in parts:
        flattened = part.parts if isinstance(part, Junction) and part.is_all == is_all else (part,)
        for each in flattened:
            key = each.variable if isinstance(each, OneOf) else each
            earlier = kept.get(key)
            if isinstance(earlier, OneOf) and isinstance(each, OneOf):
                values = earlier.values & each.values if is_all else earlier.values | each.values
                each = member(each.variable, values)
            if each is decisive:
                return decisive
            kept[key] = each
    if len(kept) > 1:
        return Junction(is_all, tuple(kept.values()))
    return next(iter(kept.values()), TRUE if is_all else FALSE)


def negate(formula: Formula) -> Formula:
    if isinstance(formula, OneOf):
        return OneOf(formula.variable, ~formula.values)
    if formula.negation is None:
        formula.negation = _junction(not formula.is_all, [negate(part) for part in formula.parts])
    return formula.negation


def rewriter(
    replace: Callable[[OneOf], Formula], variables: int, budget: Budget
) -> Callable[[Formula], Formula]:
    """A function that replaces each `OneOf` of one of `variables`, and visits shared parts once."""
    done: dict[Formula, Formula] = {}

    def rewrite(formula: Formula) -> Formula:
        if not formula.variables & variables:
            return formula
        result = done.get(formula)
        if result is None:
            if isinstance(formula, OneOf):
                result = replace(formula)
            else:
                budget.spend(len(formula.parts))
                result = _junction(formula.is_all, [rewrite(part) for part in formula.parts])
            done[formula] = result
        return result

    return rewrite
