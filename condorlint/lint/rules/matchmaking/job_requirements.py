"""What the site adds to every job's Requirements and Rank."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.attributes import find_attribute, per_job_attribute
from condorlint.classad.references import function_calls, references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.labels import outermost_first
from condorlint.lint.registry import rule
from condorlint.lint.rules.matchmaking.per_job_paths import other_paths
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site
from condorlint.source.files import Span

_CLOCK_FUNCTIONS = ("time", "currenttime", "daytime")
_COARSE_DIGITS = 3  # Values rounded to thousands make few groups.
_SLOWS = "so the negotiator matches each group separately and its cycles slow down"
_SPLITS = {
    "job": "no two jobs can share an autocluster",
    "submit": "jobs from different submits cannot share an autocluster",
    "run": "jobs that have run cannot share an autocluster",
}


class _Part(NamedTuple):
    """An expression that ends up in a job's Requirements or Rank, and the references that lead to it."""

    expression: SiteExpression
    node: Node
    way_in: tuple[Span, ...]

    def trail(self, node: Node) -> list[Span]:
        return [*self.way_in, *self.expression.trail(node.start, node.end)]


def _appended(site: Site) -> Iterator[tuple[SiteExpression, str, list[_Part]]]:
    """Each knob that is added to jobs, the attribute it goes into, and all that it reaches in the job."""
    in_the_job = {
        each.value.definition.knob: each
        for each in knob_expressions(site)
        if any(listing.kind.ad == "job" for listing in each.listings)
    }
    for expression in knob_expressions(site):
        if expression.knob is not None and expression.knob.name.startswith(("APPEND_", "DEFAULT_RANK")):
            attribute = "Rank" if "RANK" in expression.knob.name else "Requirements"
            yield expression, attribute, list(_parts(expression, in_the_job))


def _parts(start: SiteExpression, in_the_job: dict[str, SiteExpression]) -> Iterator[_Part]:
    seen: set[str] = set()
    pending: deque[tuple[SiteExpression, tuple[Span, ...]]] = deque([(start, ())])
    while pending:
        expression, way_in = pending.popleft()
        if expression.node is None:
            continue
        part = _Part(expression, expression.node, way_in)
        yield part
        for use in references(part.node):
            name = use.name.upper()
            if use.scope in (Scope.BARE, Scope.MY) and name in in_the_job and name not in seen:
                seen.add(name)
                pending.append((in_the_job[name], tuple(part.trail(use.node))))


def _finding(
    knob: SiteExpression, message: str, labels: tuple[Label, list[Label]], effect: str, advice: str
) -> Finding:
    text = knob.text.text
    expands_to = "" if text == knob.definition.written.text else text
    return Finding(message, *labels, expands_to=expands_to, effect=effect, help=advice)


@rule("per-job-requirement", Severity.WARNING, supersedes=["constant-rank"])
def per_job_requirement(site: Site) -> Iterator[Finding]:
    """A value that differs for each job, such as `QDate`, takes part in matchmaking.

    The schedd groups jobs into autoclusters by every attribute that either side of a match refers to,
    and the negotiator matches one job of each group. With `QDate`, `ClusterId` or the like among
    them, each submit becomes its own group and negotiation cycles slow down.
    `REMOVE_SIGNIFICANT_ATTRIBUTES` does not help: the schedd adds back whatever Requirements refers to.

    The value may arrive directly, through macros, or through an attribute in `SUBMIT_ATTRS`. To make
    jobs wait for the job router, require a flag that the route sets. To edit jobs, use a job transform.

    It counts in the same way in START, RANK, any attribute that a slot publishes, the negotiator's
    ranks, `JOB_DEFAULT_REQUEST*` and `ADD_SIGNIFICANT_ATTRIBUTES`, and where a route or transform
    edits Requirements, Rank or a request. There, a value that only jobs which have run differ in is
    information. Periodic policies make nothing significant. A number that `SCHEDD_ROUND_ATTR_<name>`
    rounds to tens or hundreds is information, and one that it rounds further is left alone.

    Bad:
        APPEND_REQUIREMENTS = (MY.WasRouted =?= true) || (time() - QDate > 30)

    Good:
        APPEND_REQUIREMENTS = (MY.WasRouted =?= true)
    """
    appended = list(_in_appended(site))
    yield from appended
    seen = {label.span for finding in appended for label in (finding.at, *finding.related)}
    for varying, message, trail, advice in other_paths(site):
        if seen.isdisjoint(trail):
            seen.update(trail)
            finding = Finding(
                message,
                *outermost_first(trail, varying.name, varying.meaning),
                effect=f"{_SPLITS[varying.differs_by]}, {_SLOWS}",
                help=advice,
                severity=Severity.INFO if varying.differs_by == "run" else None,
            )
            yield from _eased_by_rounding(finding, varying.name, site)


def _eased_by_rounding(finding: Finding, attribute: str, site: Site) -> Iterator[Finding]:
    from condorlint.pool.submit.rounding import rounding_rules

    known = find_attribute(attribute)
    is_text = known is not None and known.type == "string"
    rounding = None if is_text else rounding_rules(site.config_of("SCHEDD")).get(attribute.lower())
    if rounding is None or not (rounding.digits or rounding.percent):
        yield finding
    elif rounding.digits and rounding.digits < _COARSE_DIGITS:
        effect = f"{rounding.knob} rounds it, but jobs whose rounded values differ are still kept apart"
        yield finding._replace(effect=effect, severity=Severity.INFO)


def _in_appended(site: Site) -> Iterator[Finding]:
    for knob, attribute, parts in _appended(site):
        found: set[str] = set()
        for part, use in ((each, use) for each in parts for use in references(each.node)):
            varying = per_job_attribute(use.name) if use.scope in (Scope.BARE, Scope.MY) else None
            if varying is not None and varying.name not in found:
                found.add(varying.name)
                finding = _finding(
                    knob,
                    f"{knob.name} makes every job's {attribute} depend on {varying.name}",
                    outermost_first(part.trail(use.node), varying.name, varying.meaning),
                    f"{_SPLITS[varying.differs_by]}, {_SLOWS}; REMOVE_SIGNIFICANT_ATTRIBUTES does not help",
                    "to make jobs wait for the router, require only a flag that the route sets; "
                    "a plain edit is better done in a job transform",
                )
                yield from _eased_by_rounding(finding, varying.name, site)


@rule("time-dependent-requirement", Severity.WARNING)
def time_dependent_requirement(site: Site) -> Iterator[Finding]:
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
    for knob, attribute, parts in _appended(site):
        for part, node, name in list(_clock_reads(parts))[:1]:
            changes = "whether a job matches" if attribute == "Requirements" else "which slot a job prefers"
            yield _finding(
                knob,
                f"{knob.name} makes every job's {attribute} depend on the clock, through {name}",
                outermost_first(part.trail(node), name, "the time at which it is evaluated"),
                f"{changes} changes with the clock, while job and slot stay the same",
                "set a flag on the job when the time comes, from a route or a job transform, and test that; "
                "a slot's opening hours belong in its START",
            )


def _clock_reads(parts: list[_Part]) -> Iterator[tuple[_Part, Node, str]]:
    for part in parts:
        for use in references(part.node):
            if use.name.lower() == "currenttime" and use.scope is not Scope.OTHER:
                yield part, use.node, "CurrentTime"
        for call in function_calls(part.node):
            if call.name.lower() in _CLOCK_FUNCTIONS and not call.arguments:
                yield part, call, f"{call.name}()"
