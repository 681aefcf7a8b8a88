"""Bare names that the running job's attributes hide."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.scopes import TargetRole
from condorlint.classad.tree import Scope
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_attributes import site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site


@rule("shadowed-attribute", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def shadowed_attribute(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A bare name is meant for the job that wants a slot, but `STARTD_JOB_ATTRS` puts it in the slot ad too.

    A bare name is looked up in MY first. On a busy slot it then reads the running job, so `RANK`
    gives every other job the running job's rank and never preempts. In `START`, which a busy slot
    consults only for preemption, the finding is `info`.

    Bad:
        STARTD_JOB_ATTRS = $(STARTD_JOB_ATTRS) Tier
        RANK = Tier

    Good:
        STARTD_JOB_ATTRS = $(STARTD_JOB_ATTRS) Tier
        RANK = TARGET.Tier
    """
    knob = expression.knob
    if (
        knob is None
        or knob.my != "slot"
        or knob.target_role not in (TargetRole.CANDIDATE_JOB, TargetRole.WAITING_JOB)
    ):
        return
    copied = site_attributes(site).from_running_job
    of_running_job = {each.name.lower() for each in expression.references if each.scope is Scope.MY}
    of_other_job = {each.name.lower() for each in expression.references if each.scope is Scope.TARGET}
    for reference in expression.references:
        name, key = reference.name, reference.name.lower()
        if reference.scope is not Scope.BARE or key not in copied or key in of_other_job:
            continue
        if knob.target_role is TargetRole.CANDIDATE_JOB or key in of_running_job:
            yield PartFinding(
                reference,
                f"on a busy slot, {name} in {expression.name} is the running job's, through {copied[key]}",
                "found in the slot ad first",
                f"the {knob.target_role.value}'s own {name} has no say in preemption",
                f"write `TARGET.{name}`",
                f"TARGET.{name}",
                Severity.INFO if knob.name.endswith("START") else None,
            )
