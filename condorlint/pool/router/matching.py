"""Choosing a job's route, in the router's two stages, with the routes filling up as jobs are given them."""

from __future__ import annotations

import sys
from collections.abc import Collection
from copy import copy
from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Literal
from condorlint.classad.values import Unknown
from condorlint.pool.router.candidacy import QUERY_AD, conditions_of, in_query_order, is_obvious_candidate
from condorlint.pool.router.table import Route, RouteSetting, RouteTable
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.transform.memo import Evaluations
from condorlint.transform.verdicts import MATCHING, RequirementsVerdict, Truth, verdict_of


class RoutingObstacle(Enum):
    DISABLED = "disabled"
    NOT_A_CANDIDATE = "not a candidate"  # a built-in condition or the source constraint
    BLOCKED = "blocked"  # A route's requirements are an error in stage 1.
    NO_MATCH = "no match"
    STAGES_DISAGREE = "stages disagree"  # It meets a route's requirements in one stage only.
    FULL = "full"
    UNKNOWN = "unknown"  # No route is sure to match, but one may.


class UnroutedReason(NamedTuple):
    """Why a job gets no route. It holds nothing of the job, so jobs can be counted by it."""

    obstacle: RoutingObstacle
    text: str  # a clause about the job, such as "it is not idle"
    route: Route | None = None  # the route that it is about


class RouteChoice(NamedTuple):
    """The route that a job gets, or the reason why it gets none.

    Unknown requirements are taken as not met, and any other unknown condition as met; `unknowns`
    has the labels of what was unknown.
    """

    route: Route | None
    reason: UnroutedReason | None = None
    unknowns: tuple[str, ...] = ()
    certainty: Certainty = CERTAIN  # `Router.choose` fills this in.


_DISABLED = UnroutedReason(RoutingObstacle.DISABLED, "the router is disabled")
_NO_MATCH = UnroutedReason(RoutingObstacle.NO_MATCH, "it meets no route's requirements")
_UNKNOWN = UnroutedReason(RoutingObstacle.UNKNOWN, "it meets no route's requirements for certain")
_ROUTER_FULL = UnroutedReason(RoutingObstacle.FULL, "the router has reached JOB_ROUTER_MAX_JOBS")
_TRUE = Truth.TRUE  # This is faster to reach than the enum's attribute.
_PASSING = (Truth.FALSE, Truth.UNDEFINED)  # `||` goes on after these
_ALWAYS = Literal(0, 0, True)


class RouteMatcher:
    """Chooses routes for the jobs of one poll.

    Routes start empty, except those in `full`. Each job then counts as idle on its route.
    """

    def __init__(self, table: RouteTable, evaluator: Evaluator, full: Collection[Route] = ()) -> None:
        self.table = table
        self.room = {route: 0 if route in full else route.capacity for route in table.routes}
        self.taken = 0
        self.basics, self.constraint = conditions_of(table, evaluator.version)
        self.queried = [  # the routes in stage 1, each with its condition
            (route, route.candidate_condition or _ALWAYS)
            for route in in_query_order([*table.routes, *table.unlisted_entries])
            if self.room.get(route, route.capacity)
        ]
        self._in_query = Evaluations(evaluator, verdict_of, QUERY_AD)
        self.in_query = self._in_query.of
        self._on_job = Evaluations(evaluator, verdict_of)
        self._site_conditions = [self.constraint] if self.constraint else []
        self._unknowns: list[str] = []
        self._find_open_routes()

    def _find_open_routes(self) -> None:
        self._open = [(route, route.condition or _ALWAYS) for route in self.table.order if self.room[route]]

    def lift_limits(self) -> None:
        """Give every route unlimited room, except those whose limit is zero."""
        self.room = {route: room and sys.maxsize for route, room in self.room.items()}
        if self.table.max_jobs.value:
            self.table = self.table._replace(max_jobs=RouteSetting(-1))

    def next_poll(self) -> RouteMatcher:
        """A matcher that starts from the present state, and leaves this one as it is."""
        later = copy(self)
        later.room, later._unknowns = dict(self.room), []
        later.queried = [(route, node) for route, node in self.queried if self.room.get(route, 1)]
        return later

    def first_stage(self, route: Route, job: Ad) -> RequirementsVerdict:
        return _TRUE if route.candidate_condition is None else self.in_query(route.candidate_condition, job)

    def second_stage(self, route: Route, job: Ad) -> RequirementsVerdict:
        """Evaluate the route's requirements in the job. It matches if the result is in `MATCHING`."""
        return _TRUE if route.condition is None else self._on_job.of(route.condition, job)

    def choose(self, job: Ad) -> RouteChoice:
        """Choose the job's route, and count the job against that route's limits."""
        self._unknowns.clear()
        reason = self._not_a_candidate(job) or self._not_queried(job)
        if reason is None and 0 <= self.table.max_jobs.value <= self.taken:
            reason = _ROUTER_FULL
        route = None if reason else self._pick(job)
        if route is not None:
            self.room[route] -= 1
            self.taken += 1
            if not self.room[route]:
                self._find_open_routes()
        elif reason is None:
            reason = self._why_none(job, was_queried=True)
        return RouteChoice(route, reason, tuple(dict.fromkeys(self._unknowns)) if self._unknowns else ())

    def _is_unknown(self, verdict: RequirementsVerdict) -> bool:
        if isinstance(verdict, Unknown):
            self._unknowns += verdict.reasons
        return isinstance(verdict, Unknown)

    def _not_a_candidate(self, job: Ad) -> UnroutedReason | None:
        if self.table.problems:
            return _DISABLED
        site = self._site_conditions
        conditions = site if is_obvious_candidate(job) else self.basics + site
        for condition in conditions:
            verdict = self.in_query(condition.node, job)
            if verdict is not _TRUE and not self._is_unknown(verdict):
                return UnroutedReason(RoutingObstacle.NOT_A_CANDIDATE, condition.failure)
        return None

    def _not_queried(self, job: Ad) -> UnroutedReason | None:
        if self.queried and self.queried[0][1] is _ALWAYS:
            return None
        could_pass = False
        for route, verdict in self._in_query.sift(self.queried, job, _PASSING):
            if verdict is _TRUE:
                return None
            if self._is_unknown(verdict):
                could_pass = True
            elif could_pass:
                break
            else:
                assert isinstance(verdict, Truth)
                outcome = "an error" if verdict is Truth.ERROR else verdict.value
                return UnroutedReason(
                    RoutingObstacle.BLOCKED, f"the requirements of {route.name} are {outcome} for it", route
                )
        return None if could_pass else self._why_none(job, was_queried=False)

    def _pick(self, job: Ad) -> Route | None:
        matches = []
        for route, verdict in self._on_job.sift(self._open, job, _PASSING):
            if verdict in MATCHING:
                if not self.table.is_round_robin:
                    return route
                matches.append(route)
            else:
                self._is_unknown(verdict)
        return matches[self.taken % len(matches)] if matches else None

    def _why_none(self, job: Ad, was_queried: bool) -> UnroutedReason:
        if self._unknowns:
            return _UNKNOWN
        matching = [route for route in self.table.routes if self.second_stage(route, job) in MATCHING]
        for route in matching:
            if self.room[route]:
                text = (
                    f"it meets the requirements of {route.name}, but not when the router looks for candidates"
                )
                return UnroutedReason(RoutingObstacle.STAGES_DISAGREE, text, route)
        if matching:
            names = ", ".join(route.name for route in matching)
            return UnroutedReason(
                RoutingObstacle.FULL, f"every route that it matches is full: {names}", matching[0]
            )
        if not was_queried:
            return _NO_MATCH
        for route, _ in self.queried:
            if self.first_stage(route, job) is _TRUE:
                text = f"it meets the requirements of {route.name} only when the router looks for candidates"
                return UnroutedReason(RoutingObstacle.STAGES_DISAGREE, text, route)
        return _NO_MATCH
