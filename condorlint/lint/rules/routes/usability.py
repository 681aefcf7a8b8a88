"""Routes that get no job, or have nowhere to send one."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.jobs import GRID
from condorlint.catalog.routing import grid_types
from condorlint.classad.references import references
from condorlint.classad.tree import Scope
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import source_constraints
from condorlint.model.lines.text import may_be_unfilled
from condorlint.model.scripts.route_settings import fails_to_supply
from condorlint.model.scripts.routed_job import may_have_translate_hook
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import attributes_set, routes
from condorlint.pool.router.table import Route
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import did_you_mean
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import TransformFault, TransformProblem

_DESTINATIONS = ("GRIDRESOURCE", "JOBUNIVERSE", "TARGETUNIVERSE", "UNIVERSE", "EDITJOBINPLACE")
_DROPPED = "the router drops the route, and gives no reason"
_NOWHERE = "the route's jobs become grid jobs that have nowhere to go"


@rule("unusable-route", Severity.ERROR, over=routes)
def unusable_route(script: Script, site: Site) -> Iterator[Finding]:
    """A route has no destination, no requirements, or no room for any job.

    A route is for the grid universe unless it says otherwise, and then needs a `GridResource` that
    starts with a grid type; without one, its jobs go nowhere. A route without REQUIREMENTS is dropped
    unless `JOB_ROUTER_SOURCE_JOB_CONSTRAINT` is set. `MaxJobs = -1` is not unlimited: a route with
    `MaxJobs` of 0 or less is always full. A limit of 0, which may be meant to pause it, is a warning.
    So are REQUIREMENTS that contradict the source constraint.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local @=end
          REQUIREMENTS RequestCpus > 8
        @end

    Good:
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local @=end
          UNIVERSE vanilla
          REQUIREMENTS RequestCpus > 8
        @end
    """
    route = script.loaded if script.may_be_listed else None
    if isinstance(route, TransformProblem):
        parts = {
            TransformFault.MISSING_REQUIREMENTS: ("REQUIREMENTS",),
            TransformFault.MISSING_GRID_RESOURCE: _DESTINATIONS,
        }
        if route.cause in parts and not fails_to_supply(site, script, *parts[route.cause]):
            message = f"{script.title} is dropped: {route.message}"
            yield Finding(message, Label(script.heading), effect=_DROPPED, help=route.help)
    elif route is not None:
        yield from _limits(script, route)
        yield from _destination(site, script, route)
        yield from _no_candidates(site, script)


def _limits(script: Script, route: Route) -> Iterator[Finding]:
    for name, limit in (("MaxJobs", route.max_jobs), ("MaxIdleJobs", route.max_idle_jobs)):
        if limit.source is not None and (limit.value == 0 or (limit.value < 0 and name == "MaxJobs")):
            yield Finding(
                f"{script.title} is always full, because its {name} is {limit.value}",
                Label(
                    limit.source.span(), "leaves no room" if limit.value == 0 else "does not mean unlimited"
                ),
                effect="the route never gets a job",
                help="give it a large number for no limit; to switch the route off, take it out of the list",
                confidence=Confidence.MEDIUM if limit.value == 0 else None,
            )


def _no_candidates(site: Site, script: Script) -> Iterator[Finding]:
    text, node = script.transform.requirements, script.transform.condition
    constraints = source_constraints(site)
    texts = [each.text.text for each in constraints]
    if text is None or node is None or any("\\" in each for each in (text.text, *texts)):
        return  # A backslash, like a wrong scope, has a finding of its own.
    own = references(node)
    of_site = [use for each in constraints for use in each.references]
    has_wrong_scope = any(use.scope is Scope.TARGET for use in own) or any(
        use.scope is Scope.MY for use in of_site
    )
    tested = {"jobstatus", *(use.name.lower() for use in of_site)}
    if has_wrong_scope or not any(use.name.lower() in tested for use in own):
        return
    from condorlint.model.scripts.route_questions import matches_only_non_candidates

    if matches_only_non_candidates(site, script.name):
        yield Finding(
            f"{script.title} matches only jobs that the router does not look at",
            Label(text.span(), "true for no candidate"),
            [Label(each.text.span(), "candidates must meet this") for each in constraints],
            effect="the route never gets a job",
            help="the router takes only idle jobs that meet JOB_ROUTER_SOURCE_JOB_CONSTRAINT; change either",
            severity=Severity.WARNING,
        )


def _destination(site: Site, script: Script, route: Route) -> Iterator[Finding]:
    if route.universe.value != GRID or script.hides_statements or script.may_edit_in_place:
        return
    is_edited = script.attributes_set.union(attributes_set(site)[ScriptKind.ROUTER_TRANSFORM]).intersection(
        _DESTINATIONS[:2]
    )
    if is_edited or may_have_translate_hook(site) or fails_to_supply(site, script, *_DESTINATIONS):
        return
    resource = route.grid_resource
    if resource and "GRIDRESOURCE" in script.variables:
        yield from _grid_type(script, resource)
    elif not resource or has_hole(resource.text):
        yield from _no_resource(site, script, route)


def _no_resource(site: Site, script: Script, route: Route) -> Iterator[Finding]:
    is_certain = not route.certainty.unknowns and site.config.is_complete
    is_in_doubt = route.universe.source is None and (
        script.transform.universe or "TARGETUNIVERSE" in script.variables
    )
    could_come_from_elsewhere = script.is_entry or site.neighbours.mentions("GridResource") or script.arms
    if not is_certain and (is_in_doubt or could_come_from_elsewhere or site.config.is_set("GridResource")):
        return
    kind = "is a grid route" if route.universe.source else "has no UNIVERSE, so it is a grid route,"
    yield Finding(
        f"{script.title} {kind} and has no GridResource",
        Label(script.heading, "no destination"),
        effect=_NOWHERE,
        help='add `UNIVERSE vanilla` for a local pool, or a line such as `GridResource = "batch slurm"`',
        severity=Severity.WARNING,
        confidence=None if is_certain else Confidence.MEDIUM,
    )


def _grid_type(script: Script, resource: Traced) -> Iterator[Finding]:
    word = (resource.text.split() or [""])[0]
    if word.lower() not in grid_types() and not may_be_unfilled(word):
        advice = did_you_mean(word, grid_types(), "start it with a type such as `batch`, `condor` or `arc`")
        if word.startswith('"'):
            advice = "remove what follows the closing quote, which makes the quotes part of the value"
        yield Finding(
            f"the GridResource of {script.title} starts with `{shorten(word)}`, which is not a grid type",
            Label(resource.span()),
            effect=_NOWHERE,
            help=advice,
            severity=Severity.WARNING,
        )
    elif '"' in resource.text and not has_hole(resource.text):
        yield Finding(
            f"the GridResource of {script.title} is `{shorten(resource.text)}`, with quotes inside",
            Label(resource.span(), "only the outer quotes are removed"),
            effect="the quotes become part of the destination's name",
            help="take the inner quotes out, also where a macro brings them in",
            severity=Severity.WARNING,
        )
