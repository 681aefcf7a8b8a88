"""Whether any job gets to a route, or the routes before it take them all."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.solver.questions import Impossible, Undecided
from condorlint.pool.router.table import Route

if TYPE_CHECKING:
    from condorlint.pool.router.witnesses import JobFinder

OUT_OF_BUDGET = Undecided("the analysis ran out of its budget", out_of_budget=True)


class ExampleJob(NamedTuple):
    """A job that has been run through the router."""

    ad: Ad
    sketch: Ad  # what someone must type to get `ad`; can be empty
    route: Route  # the one that it gets, when it is the first job and no route is full
    natural: bool  # False: it needs a value of an odd type, such as 0.5 GPUs
    unknowns: tuple[str, ...]  # the labels of the unknown values that the choice depends on


class Reachability(Enum):
    REACHED = "reached"
    SHADOWED = "shadowed"  # proved: it gets a job only when routes in `cover` are full
    NEARLY_SHADOWED = "nearly shadowed"  # The only job found that escapes `cover` has a value of an odd type.
    SHARED = "shared"  # It would be shadowed, but round robin gives it turns.
    NEVER_MATCHES = "never matches"  # proved: no candidate meets its requirements
    NEVER_FOUND = "never found"  # proved: the query for candidates misses every job that meets them
    ALWAYS_FULL = "always full"
    UNDECIDED = "undecided"


class RouteReach(NamedTuple):
    route: Route
    access: Reachability
    cover: tuple[Route, ...] = ()  # earlier routes, in order, that between them match all its jobs
    example: ExampleJob | None = None  # a job that it gets; if it is covered, one that it loses
    doubt: Undecided | None = None
    unknowns: tuple[str, ...] = ()  # the labels of the unknown values that leave it undecided


def reach_of_routes(finder: JobFinder) -> list[RouteReach]:
    """Return whether any job gets to each route of the table, in the table's order."""
    found = {route: _reach(finder, route, index) for index, route in enumerate(finder.routes)}
    return [found.get(route) or _left_out(route) for route in finder.table.routes]


def _left_out(route: Route) -> RouteReach:
    if not route.capacity:
        return RouteReach(route, Reachability.ALWAYS_FULL)
    return RouteReach(route, Reachability.UNDECIDED, doubt=Undecided("its requirements are not known"))


def _reach(finder: JobFinder, route: Route, index: int) -> RouteReach:
    """Return whether any job gets to `route`.

    Find a job that it matches. If an earlier route takes that job, exclude that route and look again.
    """
    cover: list[Route] = []
    lost = None
    answer = finder.find([route])
    while isinstance(answer, ExampleJob) and answer.route is not route:
        if answer.route in cover:
            answer = Undecided(f"the requirements of {answer.route.name} cannot be evaluated")
            break
        lost = lost or answer
        cover.append(answer.route)
        answer = finder.find([route], cover)
    if isinstance(answer, ExampleJob):
        if answer.unknowns:
            doubt = Undecided(f"it depends on `{answer.unknowns[0]}`")
            return RouteReach(route, Reachability.UNDECIDED, doubt=doubt, unknowns=answer.unknowns)
        if answer.natural or not (lost and lost.natural) or finder.table.is_round_robin:
            return RouteReach(route, Reachability.REACHED, example=answer)
        cover = _fewest(finder, cover, lambda fewer: _only_odd_jobs(finder.find([route], fewer)))
        return RouteReach(route, Reachability.NEARLY_SHADOWED, tuple(cover), answer)
    if isinstance(answer, Impossible):
        if not cover:
            return RouteReach(
                route,
                Reachability.NEVER_MATCHES if finder.is_impossible([route]) else Reachability.NEVER_FOUND,
            )
    elif answer.out_of_budget or not finder.is_impossible([route], cover := finder.routes[:index]):
        return RouteReach(route, Reachability.UNDECIDED, doubt=answer)
    cover = _fewest(finder, cover, lambda fewer: finder.is_impossible([route], fewer))
    return RouteReach(
        route,
        Reachability.SHARED if finder.table.is_round_robin else Reachability.SHADOWED,
        tuple(cover),
        lost,
    )


def _only_odd_jobs(answer: ExampleJob | Impossible | Undecided) -> bool:
    return isinstance(answer, ExampleJob) and not answer.natural


def _fewest(finder: JobFinder, cover: list[Route], suffices: Callable[[list[Route]], bool]) -> list[Route]:
    """Return `cover` in the order of the table, without each route that `suffices` shows is not needed."""
    cover = sorted(cover, key=finder.routes.index)
    for route in cover[::-1]:
        fewer = [each for each in cover if each is not route]
        if finder.budget.exhausted or not fewer:
            break
        if suffices(fewer):
            cover = fewer
    return cover
