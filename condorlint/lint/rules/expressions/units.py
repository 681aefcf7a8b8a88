"""Comparisons of numbers that are not of the same kind."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.hold_codes import hold_code_names
from condorlint.classad import tree
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.sizes import scaled_size
from condorlint.project.site import Site

_WIDEST_MARGIN = 32  # Nobody allows a job this many times what it asked for, or takes it for 1024.
_OF_POLICY = ("21", "26", "34", "46", "47")  # As subcodes, these are not the errno of a failed transfer.
_OF_TEMPLATES = ("101", "102", "103", "104")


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
    for chain in expression.chains:
        if len(chain.operands) != 2 or chain.operators[0] not in tree.ORDERINGS:
            continue
        left, right = map(scaled_size, chain.operands)
        if left is None or right is None:
            continue
        small, large = sorted((left, right), key=lambda each: (each.unit, each.factor))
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
                f"{expression.name} converts between {one} and {other}, which are both in {small.unit}",
                label="same unit",
                effect=f"{other} counts {ratio:,.0f} times over, so the test is nearly always the same",
                help="remove the conversion",
            )


@rule("hold-code-confusion", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def hold_code_confusion(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A hold's code is tested as its subcode, or the other way round.

    HoldReasonCode says who held the job: 26 is a system policy, and 21 the startd. HoldReasonSubCode is the
    number that the policy chose with its `_SUBCODE` knob, or else 0.

    Bad:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && HoldReasonSubCode == 26

    Good:
        SYSTEM_PERIODIC_REMOVE = JobStatus == 5 && HoldReasonCode == 26
    """
    names = {each.name.lower() for each in expression.references}
    if not any("holdreason" in each for each in names):
        return
    for chain, name, number in _tests_of_numbers(expression):
        last, _, part = name.lower().partition("holdreason")
        stem = name[: len(last) + len("holdreason")]
        if part == "subcode" and number in _OF_POLICY and f"{stem}code".lower() not in names:
            wanted, kind = f"{stem}Code", f"the code {hold_code_names()[number]}"
            is_confused = number not in _subcodes(site)
        elif part == "code" and number not in hold_code_names():
            wanted, kind = f"{stem}SubCode", "a subcode"
            is_confused = number in _OF_TEMPLATES or number in _subcodes(site)
        else:
            continue
        if is_confused and last in ("", "last"):
            yield PartFinding(
                chain,
                f"{expression.name} compares {name} with {number}, which is {kind}",
                label=f"{wanted} holds that",
                effect="the test never picks out the holds that it was written for",
                help=f"test {wanted}",
            )


def _tests_of_numbers(expression: SiteExpression) -> Iterator[tuple[tree.Chain, str, str]]:
    """Yield each equality of an attribute and a constant, with the name and the constant's text."""
    for chain in expression.chains:
        if len(chain.operands) == 2 and chain.operators[0] in tree.EQUALITIES:
            one, other = map(tree.without_parentheses, chain.operands)
            for attribute, constant in ((one, other), (other, one)):
                if isinstance(attribute, tree.Reference) and isinstance(constant, tree.Literal):
                    yield chain, attribute.name, str(constant.value)


def _subcodes(site: Site) -> set[str]:
    """Return the numbers in the pool's `_SUBCODE` knobs."""
    return {
        number
        for config in (each.config for each in site.pool)
        for definition in config.definitions
        if "SUBCODE" in definition.knob
        for number in re.findall(r"\b\d+\b", config.expansion_of(definition).value.text)
    }
