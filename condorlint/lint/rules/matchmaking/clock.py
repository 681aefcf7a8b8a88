"""Matches that depend on the time of day."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from condorlint.classad.references import function_calls, references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Severity
from condorlint.lint.labels import outermost_first
from condorlint.lint.part_findings import expanded_text
from condorlint.lint.registry import rule
from condorlint.model.expressions.additions import AddedPart, JobAddition, additions_to_jobs
from condorlint.project.site import Site

_CLOCK_FUNCTIONS = ("time", "currenttime", "daytime")


@rule("time-dependent-requirement", Severity.WARNING, over=additions_to_jobs)
def time_dependent_requirement(addition: JobAddition, site: Site) -> Iterator[Finding]:
    """`CurrentTime` or `time()` is added to every job's Requirements or Rank.

    Whether a job matches then changes with the clock, though neither job nor slot has changed. The
    negotiator, the schedd and the startd evaluate it at different moments, so a match can be made
    and then refused, and `condor_q -better-analyze` cannot show why. The clock alone does not split
    autoclusters; a per-job value that it is compared with does (`per-job-requirement`).

    Bad:
        APPEND_REQUIREMENTS = time() > 1800000000 || TARGET.Cpus > 8

    Good:
        APPEND_REQUIREMENTS = TARGET.Cpus > 8
    """
    knob, attribute, parts = addition
    changes = "whether a job matches" if attribute == "Requirements" else "which slot a job prefers"
    for part, node, name in islice(_clock_reads(parts), 1):
        yield Finding(
            f"{knob.name} makes every job's {attribute} depend on the clock, through {name}",
            *outermost_first(part.trail(node), name, "the time at which it is evaluated"),
            expands_to=expanded_text(knob),
            effect=f"{changes} changes with the clock, while job and slot stay the same",
            help="set a flag on the job when the time comes, from a route or a job transform, and test that; "
            "a slot's opening hours belong in its START",
        )


def _clock_reads(parts: list[AddedPart]) -> Iterator[tuple[AddedPart, Node, str]]:
    for part in parts:
        for use in references(part.node):
            if use.name.lower() == "currenttime" and use.scope is not Scope.OTHER:
                yield part, use.node, "CurrentTime"
        for call in function_calls(part.node):
            if call.name.lower() in _CLOCK_FUNCTIONS and not call.arguments:
                yield part, call, f"{call.name}()"
