"""Tests of the code and the subcode of a hold."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.hold_codes import (
    EXECUTION_TOO_LONG,
    JOB_TOO_LONG,
    OUT_OF_RESOURCES,
    STARTD_HOLD,
    SYSTEM_POLICY,
    TEMPLATE_SUBCODES,
    hold_code_names,
)
from condorlint.classad import tree
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import comparisons
from condorlint.project.site import Site

# As subcodes, these are not the errno of a failed transfer.
_OF_POLICY = tuple(map(str, (STARTD_HOLD, SYSTEM_POLICY, OUT_OF_RESOURCES, JOB_TOO_LONG, EXECUTION_TOO_LONG)))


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
            is_confused = number in map(str, TEMPLATE_SUBCODES) or number in _subcodes(site)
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
    for comparison in (each for each in comparisons(expression) if each.operator in tree.EQUALITIES):
        for attribute, constant in comparison.both_ways():
            if isinstance(attribute, tree.Reference) and isinstance(constant, tree.Literal):
                yield comparison.node, attribute.name, str(constant.value)


def _subcodes(site: Site) -> set[str]:
    """Return the numbers in the pool's `_SUBCODE` knobs."""
    return {
        number
        for config in (each.config for each in site.pool)
        for definition in config.definitions
        if "SUBCODE" in definition.knob
        for number in re.findall(r"\b\d+\b", config.expansion_of(definition).value.text)
    }
