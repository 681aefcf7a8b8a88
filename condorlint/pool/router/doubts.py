"""What the choice of a job's route rests on. A route casts doubt only on the jobs that get as far as it.

The exception is a later route that sorts first by name: an error there could hide the job from the router's
query.
"""

from __future__ import annotations

from condorlint.classad.ad import Ad
from condorlint.classad.values import Unknown
from condorlint.config.unknowns import UnknownValues
from condorlint.pool.router.matching import RouteChoice, RouteMatcher, RoutingObstacle
from condorlint.pool.router.table import Route
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.transform.verdicts import MATCHING


class ChoiceDoubts:
    """The doubts about the choices that one matcher makes, in the order in which it makes them."""

    def __init__(self, matcher: RouteMatcher, unknowns: UnknownValues) -> None:
        self._matcher = matcher
        self._unknowns = unknowns
        self._table = table = matcher.table
        self._positions = {route: index for index, route in enumerate(table.routes)}
        self._doubtful = [route for route in table.routes if not route.certainty.is_certain]
        self._is_plain = table.whole_certainty is CERTAIN
        self._unsure_jobs = 0  # Each of them may take up room in any route, or in none.
        self._of_unsure = CERTAIN
        self._room: dict[Route, int] = {}  # what would be left without those jobs

    def of(self, job: Ad, choice: RouteChoice, takes_room: bool = True) -> Certainty:
        """`takes_room` is false for a later poll, which another matcher chose for."""
        if self._is_plain and not choice.unknowns and not self._unsure_jobs:
            return CERTAIN
        table, route = self._table, choice.route
        if not table.enabled:
            return table.whole_certainty
        own = self._unknowns.about(choice.unknowns)
        if choice.reason is not None and choice.reason.obstacle is RoutingObstacle.NOT_A_CANDIDATE:
            return table.certainty | own
        own |= self._of_routes(job, route)
        if takes_room:
            own |= self._of_room(job, route, own)
        if route is None:
            return table.certainty | own
        return table.certainty | own | table.of_transforms

    def _of_routes(self, job: Ad, chosen: Route | None) -> Certainty:
        """Return the doubts of the routes that could take the job first, or hide it from the query."""
        last = (
            len(self._positions) if chosen is None or self._table.is_round_robin else self._positions[chosen]
        )
        name = "" if chosen is None else chosen.name.lower()
        found = CERTAIN
        for each in self._table.unsettled:
            if each.position <= last or each.name.lower() < name:
                found |= each.certainty
        for route in self._doubtful:
            if self._positions[route] <= last and self._may_match(route, job):
                found |= Certainty(route.certainty.doubts)
        return found

    def _may_match(self, route: Route, job: Ad) -> bool:
        verdict = self._matcher.second_stage(route, job)
        return verdict in MATCHING or isinstance(verdict, Unknown)

    def _of_room(self, job: Ad, chosen: Route | None, own: Certainty) -> Certainty:
        """Return the doubts of earlier jobs, if it matters to this one which routes they took."""
        matcher = self._matcher
        if own.is_certain and not (self._unsure_jobs and self._needs_their_room(job)):
            return CERTAIN
        if not self._unsure_jobs:
            self._room = {route: room + (route is chosen) for route, room in matcher.room.items()}
        self._unsure_jobs += 1
        self._of_unsure |= own
        return self._of_unsure if own.is_certain else CERTAIN

    def _needs_their_room(self, job: Ad) -> bool:
        matcher = self._matcher
        route = next((each for each, room in self._room.items() if room and self._may_match(each, job)), None)
        if route is None:
            return False
        self._room[route] -= 1
        is_near_limit = 0 <= matcher.table.max_jobs.value <= matcher.taken + self._unsure_jobs
        return self._room[route] < self._unsure_jobs or is_near_limit or self._table.is_round_robin
