"""The pairs of routes that can match the same job."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from condorlint.classad.solver.questions import Undecided
from condorlint.pool.router.reach import ExampleJob, Reachability, RouteReach
from condorlint.pool.router.table import Route

if TYPE_CHECKING:
    from condorlint.pool.router.witnesses import JobFinder


class Overlap(NamedTuple):
    first: Route
    second: Route
    # A job that meets both. It goes to `first`, unless a still earlier route takes all such jobs.
    witness: ExampleJob
    covers: bool  # proved: `first` alone matches every job that `second` does


class UndecidedPair(NamedTuple):
    first: Route
    second: Route
    reason: str  # a phrase that can follow "could not decide: "


class Overlaps(NamedTuple):
    """The pairs of routes that share a job, or may.

    Every other examined pair is proved to share none. Routes that no job can get are left out.
    """

    found: list[Overlap]  # in order of `second`, then of `first`
    undecided: list[UndecidedPair]
    unexamined: int  # the pairs that were left when the budget ran out


def overlaps_of_routes(finder: JobFinder, reaches: Sequence[RouteReach]) -> Overlaps:
    idle = (Reachability.NEVER_MATCHES, Reachability.NEVER_FOUND, Reachability.ALWAYS_FULL)
    routes = [reach.route for reach in reaches if reach.access not in idle]
    reached = {reach.route for reach in reaches if reach.access is Reachability.REACHED}
    found, undecided = [], []
    left = len(routes) * (len(routes) - 1) // 2
    for first, second in ((first, second) for index, second in enumerate(routes) for first in routes[:index]):
        if first in finder.unknown or second in finder.unknown:
            undecided.append(UndecidedPair(first, second, "the requirements are not known"))
        elif isinstance(answer := finder.find([first, second]), ExampleJob):
            covers = second not in reached and finder.is_impossible([second], [first])
            found.append(Overlap(first, second, _won_by_first(finder, first, second, answer), covers))
        elif finder.budget.exhausted:
            break
        elif isinstance(answer, Undecided):
            undecided.append(UndecidedPair(first, second, answer.reason))
        left -= 1
    return Overlaps(found, undecided, left)


def _won_by_first(finder: JobFinder, first: Route, second: Route, witness: ExampleJob) -> ExampleJob:
    """A witness that no earlier route takes, if one as natural can be found."""
    better = witness
    takers: list[Route] = []
    while better.route is not first and better.route not in takers:
        takers.append(better.route)
        answer = finder.find([first, second], takers)
        if not isinstance(answer, ExampleJob) or answer.natural < witness.natural:
            return witness
        better = answer
    return better
