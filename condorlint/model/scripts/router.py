"""A site's job router: its table, and which jobs can get to which routes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from condorlint.classad.evaluator import Evaluator
from condorlint.config.configuration import Config
from condorlint.model.scripts.scripts import all_scripts
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.router.loading import SUBSYSTEM, load_table
from condorlint.pool.router.table import Route, RouteTable
from condorlint.project.site import Site, per_site

if TYPE_CHECKING:  # `check` seldom needs more than the table, so the rest is imported on first use.
    from condorlint.pool.router.overlaps import Overlaps
    from condorlint.pool.router.reach import RouteReach
    from condorlint.pool.router.routing import Router
    from condorlint.pool.router.witnesses import JobFinder


def router_config(site: Site) -> Config:
    """Return the site's configuration as the job router reads it."""
    return site.config_as(SUBSYSTEM)


@per_site
def route_table(site: Site) -> RouteTable:
    return load_table(router_config(site))


@per_site
def router_evaluator(site: Site) -> Evaluator:
    return evaluator_for(router_config(site), site.now)


def new_router(site: Site, full: Sequence[Route] = (), ignore_prior_routing: bool = False) -> Router:
    """Return a router for one pass over a queue. Its routes fill up as it goes."""
    from condorlint.pool.router.routing import Router

    table, config, evaluator = route_table(site), router_config(site), router_evaluator(site)
    return Router(table, config, evaluator, full=full, ignore_prior_routing=ignore_prior_routing)


@per_site
def route_reaches(site: Site) -> list[RouteReach]:
    """Return whether each route is reached or shadowed. This asks the solver a few questions a route."""
    from condorlint.pool.router.reach import reach_of_routes

    return reach_of_routes(route_finder(site)) if route_table(site).routes else []


@per_site
def route_overlaps(site: Site) -> Overlaps:
    """Return the routes that overlap, asking about every pair with the budget that `route_reaches` leaves."""
    from condorlint.pool.router.overlaps import overlaps_of_routes

    return overlaps_of_routes(route_finder(site), route_reaches(site))


@per_site
def route_finder(site: Site) -> JobFinder:
    """Return the solver for jobs of the site's routes. All questions about them share its budget."""
    from condorlint.pool.router.witnesses import JobFinder, budget_for

    table, is_open = route_table(site), router_config(site).expander.open_world
    return JobFinder(table, router_evaluator(site), budget_for(table), is_open)


def routing_site(site: Site) -> Site:
    """Return the site whose router a dry-run means: this one, unless only another of its pool has one."""
    if len(site.pool) == 1 or route_table(site).routes:
        return site
    return site.host_of(SUBSYSTEM)


def shadowed_routes(site: Site) -> Iterator[RouteReach]:
    """Yield the routes whose jobs, or all their ordinary ones, are proved to go to earlier routes."""
    if sum(script.is_route for script in all_scripts(site)) < 2 or route_table(site).is_round_robin:
        return
    from condorlint.pool.router.reach import Reachability

    for reach in route_reaches(site):
        # A route can also lose its jobs to an error in the query.
        is_shadowed = reach.access is Reachability.SHADOWED and is_covered(site, reach.route, reach.cover)
        if is_shadowed or reach.access is Reachability.NEARLY_SHADOWED:
            yield reach


def is_covered(site: Site, route: Route, cover: Sequence[Route]) -> bool:
    """Return whether each candidate that `route` matches is proved to match one of `cover`."""
    return route_finder(site).is_impossible([route], cover)
