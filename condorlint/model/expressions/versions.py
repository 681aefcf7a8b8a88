"""Expressions that versions of HTCondor may read differently."""

from __future__ import annotations

import math
import re
import sys
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.switches import behaves
from condorlint.catalog.units import SizeUnit, attribute_unit, knob_unit
from condorlint.catalog.version import OLDEST_VERSION
from condorlint.classad import tree
from condorlint.model.expressions.finding import all_expressions, number_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import comparison_of
from condorlint.model.knobs.retirements import is_under_version_test
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.holes import hole

_SUFFIXED_NUMBER = re.compile(r"[0-9][BKMGT]\b", re.IGNORECASE)
_POWERS = {"B": 0, "K": 1, "M": 2, "G": 3, "T": 4}


class SuffixedNumber(NamedTuple):
    """A number that ends in a unit letter, as `20M` does."""

    expression: SiteExpression
    literal: tree.Literal
    root: tree.Node  # the whole expression, as the versions that read the unit parse it

    @property
    def surely_runs(self) -> bool:
        return self.expression.surely_runs

    @property
    def written(self) -> str:
        return self.expression.text_of(self.literal)

    @property
    def product(self) -> str:
        """Return the number as a product, which is what it means to the versions that read its unit."""
        return " * ".join([self.written[:-1], *["1024"] * _POWERS[self.literal.unit]])

    @property
    def is_in_a_numeric_knob(self) -> bool:
        knob = find_knob(self.expression.definition.knob)
        return knob is not None and knob.is_number

    @property
    def measure(self) -> tuple[str, SizeUnit] | None:
        """Return the size that the number is compared with or is given to, and its unit, if that is known."""
        expression = self.expression
        comparisons = filter(None, map(comparison_of, tree.walk(self.root)))
        for one, other in (pair for each in comparisons for pair in each.both_ways()):
            if self.literal in tree.walk(one):
                names = (each.name for each in tree.walk(other) if isinstance(each, tree.Reference))
                return next(((name, unit) for name in names if (unit := attribute_unit(name))), None)
        name = expression.attribute or expression.definition.knob
        unit = attribute_unit(name) if expression.attribute else knob_unit(name)
        return (name, unit) if unit else None

    def amount_in(self, unit: SizeUnit) -> int:
        """Return the size that the number seems to spell: `10G` is 10240 MiB."""
        amount: float = float(self.written[:-1]) * 1024 ** _POWERS[self.literal.unit]
        return math.ceil(min(amount, sys.maxsize) / unit.value)

    @property
    def repairs(self) -> list[Edit]:
        if behaves(self.expression.version, "number-suffixes"):
            return []
        return [Edit(self.expression.span_of(self.literal), hole(self.written))]


@per_site
def unversioned_expressions(site: Site) -> list[SiteExpression]:
    """Return the expressions that every version gets: those that are under no `if version` test."""
    return [
        each
        for each in all_expressions(site)
        if not (each.is_plain_text or is_under_version_test(each.definition))
    ]


@per_site
def unit_suffixes(site: Site) -> list[SuffixedNumber]:
    found = []
    for expression in (*unversioned_expressions(site), *filter(_is_read_strictly, number_expressions(site))):
        root = expression.tree_in(OLDEST_VERSION) if _SUFFIXED_NUMBER.search(expression.text.text) else None
        if root is not None:
            literals = (each for each in tree.walk(root) if isinstance(each, tree.Literal))
            found += [SuffixedNumber(expression, each, root) for each in literals if each.unit in _POWERS]
    return found


def _is_read_strictly(number: SiteExpression) -> bool:
    knob = find_knob(number.definition.knob)
    return knob is not None and knob.is_read_as_classad and not is_under_version_test(number.definition)
