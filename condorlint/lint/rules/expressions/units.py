"""Comparisons of sizes that are not in the same unit."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.sizes import scaled_size
from condorlint.model.expressions.types import comparisons
from condorlint.project.site import Site

_WIDEST_MARGIN = 32  # Nobody allows a job this many times what it asked for, or takes it for 1024.


@rule("units-differ", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def units_differ(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A size in KiB is compared with one in MiB.

    Memory, RequestMemory and MemoryUsage count MiB. ResidentSetSize, ImageSize and the disk attributes
    count KiB. A comparison of the two without a factor of 1024 is off by that much, and so is one that
    converts between two sizes of the same unit.

    Bad:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && ResidentSetSize > 2 * RequestMemory

    Good:
        SYSTEM_PERIODIC_HOLD = JobStatus == 2 && ResidentSetSize > 2 * 1024 * RequestMemory
    """
    for chain, one_side, operator, other_side in comparisons(expression):
        if operator not in tree.ORDERINGS:
            continue
        left, right = scaled_size(one_side), scaled_size(other_side)
        if left is None or right is None:
            continue
        small, large = sorted((left, right), key=lambda each: (each.unit.value, each.factor))
        one, other, ratio = small.attribute.name, large.attribute.name, large.factor / small.factor
        if small.unit != large.unit and ratio <= _WIDEST_MARGIN:
            yield PartFinding(
                chain,
                f"{expression.name} compares {one}, in KiB, with {other}, in MiB",
                label="units differ",
                effect=f"{one} counts for 1024 times its size, so the test is nearly always the same",
                help=f"multiply {other} by 1024",
            )
        elif small.unit == large.unit and ratio >= 1000:
            yield PartFinding(
                chain,
                f"{expression.name} converts between {one} and {other}, which are both in {small.unit.name}",
                label="same unit",
                effect=f"{other} counts {ratio:,.0f} times over, so the test is nearly always the same",
                help="remove the conversion",
            )
