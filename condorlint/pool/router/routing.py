"""Routing a queue, one job after another and with no trace kept.

    router = Router(load_table(config), config, evaluator_for(config, now))
    for job in jobs:
        result = router.route(job)  # or `router.match(job)`, which runs no transform

`explanation.explain(router, job)` takes the place of either for a job that needs its reasons.
"""

from __future__ import annotations

from collections.abc import Collection
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.config.configuration import Config
from condorlint.pool.router.building import BuiltJob, JobBuilder, JobFate
from condorlint.pool.router.candidacy import without_prior_routing
from condorlint.pool.router.clauses import DecidingClauses
from condorlint.pool.router.doubts import ChoiceDoubts
from condorlint.pool.router.matching import RouteChoice, RouteMatcher, UnroutedReason
from condorlint.pool.router.table import Route, RouteTable
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.transform.editing import AdEditor
from condorlint.transform.problems import TransformProblem


class PollResult(NamedTuple):
    """What one poll does with one job."""

    fate: JobFate
    route: Route | None
    ad: Ad | None  # the routed or edited job; `AdWriter` prints its values as HTCondor does
    reason: UnroutedReason | None = None  # why it is unrouted
    failure: TransformProblem | None = None  # why it failed; with the outcome ABORTS the daemon goes down too
    skipped: tuple[TransformProblem, ...] = ()  # lines that had no effect
    certainty: Certainty = CERTAIN

    @property
    def why(self) -> str:
        """Why the job is unrouted or failed; empty if it is neither."""
        return self.reason.text if self.reason else self.failure.message if self.failure else ""


class Router:
    """One poll over a queue: each job that is given a route takes up room in it.

    The routes in `full` have none from the start. With `ignore_prior_routing`, jobs are made idle
    and lose the marks of earlier routing first. No job that is passed in is changed. An evaluation
    that is past one of condorlint's limits raises `LimitError`, and the next job can still be routed.
    """

    def __init__(
        self,
        table: RouteTable,
        config: Config,
        evaluator: Evaluator,
        *,
        full: Collection[Route] = (),
        ignore_prior_routing: bool = False,
    ) -> None:
        self.table = table
        self.config = config
        self.evaluator = evaluator
        self.matcher = RouteMatcher(table, evaluator, full)
        self._first_matcher = self.matcher
        self._doubts = ChoiceDoubts(self.matcher, config.unknowns)
        self.builder = JobBuilder(table, config, evaluator)
        self.clauses = DecidingClauses(evaluator)
        self._ignores_prior_routing = ignore_prior_routing

    def as_seen(self, job: Ad) -> Ad:
        """The job that the router works on."""
        return without_prior_routing(job) if self._ignores_prior_routing else job

    def choose(self, job: Ad, matcher: RouteMatcher) -> RouteChoice:
        """Choose the route of a job as it is seen, with this router's matcher or that of a later poll."""
        choice = matcher.choose(job)
        certainty = self._doubts.of(job, choice, takes_room=matcher is self._first_matcher)
        return choice if certainty is CERTAIN else choice._replace(certainty=certainty)

    def match(self, job: Ad) -> RouteChoice:
        return self.choose(self.as_seen(job), self.matcher)

    def route(self, job: Ad) -> PollResult:
        job = self.as_seen(job)
        choice = self.choose(job, self.matcher)
        if choice.route is None:
            return unrouted(choice)
        editor = AdEditor(job.copy())
        return result_of(choice, self.builder.build(job, choice.route, editor), editor.ad)


def unrouted(choice: RouteChoice) -> PollResult:
    return PollResult(JobFate.UNROUTED, None, None, choice.reason, certainty=choice.certainty)


def result_of(choice: RouteChoice, built: BuiltJob, ad: Ad) -> PollResult:
    certainty = choice.certainty | built.certainty
    kept = None if built.failure else ad
    return PollResult(built.fate, choice.route, kept, None, built.failure, tuple(built.skipped), certainty)
