"""Counting what becomes of a queue, in memory that does not grow with it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable
from typing import Generic, NamedTuple, TypeVar

from condorlint.classad.ad import Ad
from condorlint.pool.delivery import Courier
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.matching import RouteChoice, RoutingObstacle, UnroutedReason
from condorlint.pool.router.routing import PollResult, Router
from condorlint.pool.router.settling import PollEnding, PollFollower
from condorlint.pool.router.table import Route
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.transform.problems import TransformProblem

_T = TypeVar("_T", bound=Hashable)
_MAX_GROUPS = 1_000
_OTHER_FULL = UnroutedReason(RoutingObstacle.FULL, "every route that it matches is full")


class JobCount(Generic[_T]):
    """The number of jobs that share a result, `what`, and the id of the first."""

    __slots__ = ("first_job", "jobs", "what")

    def __init__(self, what: _T, first_job: str) -> None:
        self.what = what
        self.first_job = first_job
        self.jobs = 0


class JobCounts(dict[Hashable, JobCount[_T]]):
    def add(self, what: _T, job_id: str, key: Hashable = None) -> None:
        """Count a job under `what`. With a `key`, jobs are grouped by that, and the first `what` is kept."""
        key = what if key is None else key
        if key not in self:
            self[key] = JobCount(what, job_id)
        self[key].jobs += 1

    def largest_first(self) -> list[JobCount[_T]]:
        return sorted(self.values(), key=lambda group: -group.jobs)


class LaterPolls(NamedTuple):
    """What the later polls do with a job that `editor` edits in place."""

    editor: Route
    ending: PollEnding
    fate: JobFate  # in the last of them
    route: Route | None


class RouteTally:
    """Counts the results of one poll.

    Without `transforms`, jobs are only matched, so none is known to fail or be edited.
    """

    def __init__(self, router: Router, courier: Courier, transforms: bool) -> None:
        self._courier = courier
        self.router = router
        self.transforms = transforms
        self.matched = dict.fromkeys(router.table.routes, 0)
        self.fates: Counter[tuple[Route, JobFate]] = Counter()
        self.unrouted: JobCounts[UnroutedReason] = JobCounts()
        self.failures: JobCounts[TransformProblem] = JobCounts()
        self.undelivered: JobCounts[str] = JobCounts()
        self.skipped: JobCounts[TransformProblem] = JobCounts()
        self.later_polls: JobCounts[LaterPolls] = JobCounts()
        self.unknowns: JobCounts[str] = JobCounts()
        self.doubts: JobCounts[str] = JobCounts()
        self.uncertain_jobs = 0
        self.certainty = router.table.certainty
        # Called with each job and its last poll. It returns what its own findings rest on.
        self.follows_on: Callable[[str, Ad, PollResult], Certainty] | None = None
        self._follower = PollFollower(router)

    @property
    def total(self) -> int:
        return sum(self.matched.values()) + self.total_of(JobFate.UNROUTED)

    def total_of(self, fate: JobFate) -> int:
        if fate is JobFate.UNROUTED:
            return sum(group.jobs for group in self.unrouted.values())
        return sum(self.fates[route, fate] for route in self.matched)

    def add(self, job_id: str, job: Ad, so_far: Certainty = CERTAIN) -> PollResult | None:
        """Route and count a job, which rests on `so_far`. Return None if it is only matched."""
        if not self.transforms:
            choice = self.router.match(job)
            self._count_choice(job_id, choice, so_far | choice.certainty)
            return None
        result, last, ending, certainty = self._follower.polls_of(job)
        if result.route is not None:
            self.fates[result.route, result.fate] += 1
            if result.fate is JobFate.EDITED:
                self.later_polls.add(LaterPolls(result.route, ending, last.fate, last.route), job_id)
        delivery = self._courier.verdict(job, last)
        if delivery.refusal is not None and last.route is not None:
            self.undelivered.add(
                f"{last.route.name}: {delivery.why}", job_id, (last.route, delivery.refusal.span)
            )
        if self.follows_on is not None:
            certainty |= self.follows_on(job_id, job, last)
        self._count_choice(job_id, result, so_far | certainty | delivery.certainty)
        # A message can quote the job, so problems are told apart by their place.
        if result.failure is not None:
            self.failures.add(result.failure, job_id, (result.failure.cause, result.failure.span))
        if result.skipped:
            for key, problem in {(each.cause, each.span): each for each in result.skipped}.items():
                self.skipped.add(problem, job_id, key)
        return result

    def _count_choice(self, job_id: str, choice: RouteChoice | PollResult, certainty: Certainty) -> None:
        if choice.route is not None:
            self.matched[choice.route] += 1
        elif choice.reason is not None:
            # Each job can have its own set of full routes, so only these reasons need a bound.
            is_surplus = len(self.unrouted) >= _MAX_GROUPS and choice.reason.obstacle is RoutingObstacle.FULL
            self.unrouted.add(_OTHER_FULL if is_surplus else choice.reason, job_id)
        if certainty is not CERTAIN:
            self._count_doubts(job_id, certainty)

    def _count_doubts(self, job_id: str, certainty: Certainty) -> None:
        self.certainty |= certainty
        self.uncertain_jobs += not certainty.is_certain
        for counts, texts in ((self.unknowns, certainty.unknowns), (self.doubts, certainty.depends_on)):
            for text in texts:
                if text in counts or len(counts) < _MAX_GROUPS:
                    counts.add(text, job_id)
