"""Routes, transforms and slot policies that an upgrade undoes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.switches import behaves, switches
from condorlint.catalog.version import NEWEST_VERSION
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.knobs.retirements import is_under_version_test
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.pool.knob_numbers import KnobNumbers
from condorlint.pool.startd.slot_types import slot_types
from condorlint.project.site import Site
from condorlint.transform.kinds import ScriptKind

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_SWITCHES = {
    ScriptKind.ROUTE: "bracketed-routes",
    ScriptKind.JOB_TRANSFORM: "bracketed-job-transforms",
}


@rule("bracketed-syntax", Severity.ERROR, over=defined_scripts, supersedes=["unusable-route"])
def bracketed_syntax(script: Script, site: Site) -> Iterator[Finding]:
    """A route or job transform is written as an ad, `[ ... ]`.

    The router drops such a route since HTCondor 24.10, and the schedd such a transform since 25.8.
    For a version that still reads it this is `info`, and a warning when no version is chosen.

    Bad (25.8):
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Lease
        JOB_TRANSFORM_Lease = [ set_JobLeaseDuration = 7200; ]

    Good (25.8):
        JOB_TRANSFORM_NAMES = $(JOB_TRANSFORM_NAMES) Lease
        JOB_TRANSFORM_Lease = SET JobLeaseDuration 7200
    """
    if (
        not script.transform.is_bracketed
        or script.kind not in _SWITCHES
        or is_under_version_test(script.definition)
    ):
        return
    switch = _SWITCHES[script.kind]
    is_read, since = behaves(site.version, switch), NEWEST_VERSION.last_end(switches()[switch].ranges)
    when = f"stops reading in {since}" if is_read else f"no longer reads, since {since}"
    yield Finding(
        f"{script.title} is in the bracketed syntax, which HTCondor {when}",
        Label(script.definition.name_span),
        effect="" if is_read else f"the {script.kind.noun} is dropped",
        help="write it with commands such as REQUIREMENTS, SET and EVALSET; "
        "`condorlint migrate` does that, and compares the result",
        severity=Severity.INFO if is_read else None,
        confidence=None if site.version_is_chosen else Confidence.MEDIUM,
        habit=script.kind.noun,
    )


@rule("rank-on-partitionable-slot", Severity.INFO, over=knob_expressions)
def rank_on_partitionable_slot(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """The startd has a `RANK`, but its slots are partitionable, as they are by default since 23.0.

    A job that ranks higher can then preempt only a dynamic slot that is already large enough for it,
    and the rank does not decide who gets the free resources. Static slots restore the old behaviour.

    Bad:
        RANK = TARGET.Owner == "ana"

    Good:
        use FEATURE : StaticSlots
        RANK = TARGET.Owner == "ana"
    """
    config = site.config
    if expression.definition.knob != "RANK" or not expression.references or not config.is_complete:
        return
    if not config.boolean("ALLOW_PSLOT_PREEMPTION", False) and _is_partitioned(site):
        yield Finding(
            "RANK has little effect, because this machine's slots are partitionable",
            Label(expression.definition.name_span),
            effect="a job of higher rank preempts only a dynamic slot that is already large enough",
            help="for static slots, add `use FEATURE : StaticSlots` and restart the startd",
        )


def _is_partitioned(site: Site) -> bool:
    return all(each.is_partitionable for each in slot_types(KnobNumbers(site.config_as("STARTD"))).made)
