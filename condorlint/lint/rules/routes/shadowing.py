"""Routes whose jobs are all taken by earlier ones."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.routing import ROUTE_NAMES
from condorlint.classad.references import references
from condorlint.classad.tree import Scope
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.knobs.settled import is_order_known
from condorlint.model.scripts.route_settings import fails_to_supply
from condorlint.model.scripts.router import is_covered, router_config, shadowed_routes
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import script_of
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import Span

if TYPE_CHECKING:
    from condorlint.pool.router.reach import RouteReach
    from condorlint.pool.router.table import Route


@rule("shadowed-route", Severity.WARNING, over=shadowed_routes)
def shadowed_route(reach: RouteReach, site: Site) -> Iterator[Finding]:
    """Every job that a route matches is taken by routes that are listed before it.

    A job gets the first route that it matches and that has room, so the later route is used only
    once the earlier ones are full. This is proved, not guessed, and shown with a job that goes astray.
    Put narrow routes first and the catch-all last.

    Overflow can be the purpose. A route that takes the same jobs as one with a `MaxJobs` or
    `MaxIdleJobs` of its own is left alone, as is round robin. Where the later route has another
    destination and may be a fallback, the finding is information.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Rest Wide
        JOB_ROUTER_ROUTE_Rest @=end
          UNIVERSE vanilla
          REQUIREMENTS true
        @end
        JOB_ROUTER_ROUTE_Wide @=end
          UNIVERSE vanilla
          REQUIREMENTS RequestCpus > 8
          SET JobPrio 10
        @end

    Good:
        JOB_ROUTER_ROUTE_NAMES = Wide Rest
        JOB_ROUTER_ROUTE_Rest @=end
          UNIVERSE vanilla
          REQUIREMENTS true
        @end
        JOB_ROUTER_ROUTE_Wide @=end
          UNIVERSE vanilla
          REQUIREMENTS RequestCpus > 8
          SET JobPrio 10
        @end
    """
    from condorlint.pool.router.reach import Reachability

    route, cover = reach.route, reach.cover
    jobs = "jobs" if reach.access is Reachability.SHADOWED else "ordinary jobs"
    script = script_of(site, route)
    hiders = [each for earlier in cover if (each := script_of(site, earlier))]
    if (
        script is None
        or len(hiders) < len(cover)
        or not all(_takes_what_it_says(site, each) for each in hiders)
    ):
        return
    at = _entries(site).get(route.name.lower(), script.heading)
    earlier_entries = (_entries(site).get(each.name.lower(), each.span) for each in cover)
    confidence = _confidence(site, route, cover, hiders)
    if confidence is None or not is_order_known(site, at, *earlier_entries):
        return
    names = ", ".join(each.name for each in cover)
    takes, full = ("takes", "it is") if len(cover) == 1 else ("take", "they are")
    effect = f"{route.name} gets a job only when {full} full"
    if reach.example is not None and reach.example.route is not route:
        values = ", ".join(f"{name} = {text}" for name, text in reach.example.sketch.items())
        job = f"a job with {shorten(values, 200)}" if values else "any plain job"
        effect = f"{job} goes to {reach.example.route.name}; {effect}"
    yield Finding(
        f"route {route.name} is shadowed: {names} {takes} all its {jobs} first",
        Label(at, "tried too late"),
        [_how_it_takes_them(earlier, each) for earlier, each in zip(cover, hiders)][:5],
        effect=effect,
        help=f"list {route.name} before {cover[0].name} in {ROUTE_NAMES}, "
        f"or narrow the REQUIREMENTS of {names}",
        confidence=confidence,
    )


def _takes_what_it_says(site: Site, script: Script) -> bool:
    """Return whether the route can be relied on to take the jobs that its REQUIREMENTS describe.

    A job that is edited in place comes back, and faulty REQUIREMENTS have findings of their own.
    """
    condition = script.transform.condition
    uses_target = condition is not None and any(use.scope is Scope.TARGET for use in references(condition))
    return not (script.may_edit_in_place or uses_target or fails_to_supply(site, script, "REQUIREMENTS"))


@per_site
def _entries(site: Site) -> dict[str, Span]:
    """Return where each route is first listed, by lower-case name."""
    return {word.text.lower(): word.span() for word in reversed(router_config(site).words(ROUTE_NAMES))}


def _confidence(
    site: Site, route: Route, cover: tuple[Route, ...], hiders: list[Script]
) -> Confidence | None:
    """Return how sure it is that hiding the route is a mistake, or None if it is taken as meant.

    The purpose may be that jobs overflow into the later route.
    """
    is_limited = all(each.variables.keys() & {"MAXJOBS", "MAXIDLEJOBS"} for each in hiders)
    takes_the_same = any(is_covered(site, each, [route]) for each in cover)
    goes_elsewhere = all(_destination(each) != _destination(route) for each in cover)
    if is_limited and takes_the_same:
        return None
    return Confidence.LOW if goes_elsewhere and (is_limited or takes_the_same) else Confidence.HIGH


def _destination(route: Route) -> tuple[int, str]:
    return route.universe.value, route.grid_resource.text if route.grid_resource else ""


def _how_it_takes_them(route: Route, script: Script) -> Label:
    if route.requirements is None:
        return Label(script.heading, "has no REQUIREMENTS, so it takes every job")
    return Label(route.requirements.span(), f"{route.name} takes these jobs first")
