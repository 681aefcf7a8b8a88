"""What the rules ask the solver about single routes."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.classad.ad import Ad
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.questions import Condition, Impossible, Viewpoint, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.classad.tree import Literal, Node
from condorlint.model.scripts.router import route_table, router_evaluator
from condorlint.pool.router.candidacy import QUERY_AD
from condorlint.pool.router.table import Route
from condorlint.pool.router.witnesses import JobFinder, budget_for
from condorlint.project.site import Site, per_site

_ALWAYS = Literal(0, 0, True)


@per_site
def _budget(site: Site) -> Budget:
    return budget_for(route_table(site))


@per_site
def _solver(site: Site) -> Solver:
    return Solver(router_evaluator(site), budget=_budget(site))


@per_site
def _finder(site: Site) -> JobFinder:
    return JobFinder(route_table(site), router_evaluator(site), _budget(site), not site.config.is_complete)


def _meets(route: Route, holds: bool = True) -> Condition:
    return Condition(route.condition or _ALWAYS, holds)


def _in_query(node: Node | None, holds: bool = True) -> Condition:
    return Condition(node or _ALWAYS, holds, Viewpoint.AS_TARGET, QUERY_AD)


def is_covered(site: Site, route: Route, cover: Sequence[Route]) -> bool:
    """Whether each candidate that `route` matches is proved to match one of `cover`."""
    return _finder(site).is_impossible([route], cover)


def matches_only_non_candidates(site: Site, name: str) -> bool:
    """Whether some job meets the route's requirements, but provably none that the router looks at."""
    route = route_table(site).route_named(name)
    if route is None or not _finder(site).is_impossible([route]):
        return False
    return isinstance(_solver(site).solve([_meets(route)]), Witness)


def query_admits_all_of(site: Site, route: Route) -> bool:
    """Whether the query for candidates is proved to find each job that meets the route's requirements."""
    if _budget(site).exhausted:
        return False
    missed = [
        _in_query(each.candidate_condition, False) for each in route_table(site).routes if each.capacity
    ]
    return isinstance(_solver(site).solve([_meets(route), *missed]), Impossible)


def has_job_edited_in_place(site: Site, route: Route, values: Ad) -> bool:
    """Whether a job with these `values` is found that gets `route`, and is edited in place by it."""
    if _budget(site).exhausted:
        return False
    routes = route_table(site).routes
    conditions = [
        _meets(route),
        Condition(route.expressions["EditJobInPlace"].node),
        *(_meets(each, False) for each in routes[: routes.index(route)] if each.capacity),
        *_constraint(site),
    ]
    answer = Solver(router_evaluator(site), values, _budget(site)).solve(conditions)
    return isinstance(answer, Witness) and answer.natural


def _constraint(site: Site) -> list[Condition]:
    constraint = route_table(site).source_constraint
    return [] if constraint is None else [_in_query(constraint.node)]
