"""What the rules ask the solver about single routes."""

from __future__ import annotations

from condorlint.classad.ad import Ad
from condorlint.classad.solver.questions import Condition, Impossible, Viewpoint, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.classad.tree import Literal, Node
from condorlint.model.scripts.router import route_finder, route_table, router_evaluator
from condorlint.model.scripts.script import Script
from condorlint.pool.router.candidacy import QUERY_AD
from condorlint.pool.router.table import Route
from condorlint.project.site import Site, per_site

_ALWAYS = Literal(0, 0, True)


@per_site
def _solver(site: Site) -> Solver:
    return Solver(router_evaluator(site), budget=route_finder(site).budget)


def _meets(route: Route, holds: bool = True) -> Condition:
    return Condition(route.condition or _ALWAYS, holds)


def _in_query(node: Node | None, holds: bool = True) -> Condition:
    return Condition(node or _ALWAYS, holds, Viewpoint.AS_TARGET, QUERY_AD)


def matches_only_non_candidates(site: Site, name: str) -> bool:
    """Return whether some job meets the route's requirements, but provably none that the router looks at."""
    route = route_table(site).route_named(name)
    if route is None or not route_finder(site).is_impossible([route]):
        return False
    return isinstance(_solver(site).solve([_meets(route)]), Witness)


def has_job_edited_in_place(site: Site, route: Route, values: Ad) -> bool:
    """Return whether a job with these `values` is found that gets `route`, and is edited in place by it."""
    if route_finder(site).budget.exhausted:
        return False
    routes = route_table(site).routes
    conditions = [
        _meets(route),
        Condition(route.expressions["EditJobInPlace"].node),
        *(_meets(each, False) for each in routes[: routes.index(route)] if each.capacity),
        *_constraint(site),
    ]
    answer = Solver(router_evaluator(site), values, route_finder(site).budget).solve(conditions)
    return isinstance(answer, Witness) and answer.natural


def _constraint(site: Site) -> list[Condition]:
    constraint = route_table(site).source_constraint
    return [] if constraint is None else [_in_query(constraint.node)]


def is_found_anyway(site: Site, script: Script) -> bool:
    """Return whether the query for candidates is proved to admit each job that the route matches."""
    route = route_table(site).route_named(script.name)
    if route is None or route_finder(site).budget.exhausted:
        return False
    missed = [
        _in_query(each.candidate_condition, False) for each in route_table(site).routes if each.capacity
    ]
    return isinstance(_solver(site).solve([_meets(route), *missed]), Impossible)
