"""The `explain-route` dry-run: one pass over a file of jobs."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, nullcontext
from enum import Enum, auto
from itertools import chain, islice
from typing import BinaryIO, NamedTuple, TypeVar

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.classad.tree import Scope
from condorlint.dry_runs.basis import config_basis
from condorlint.dry_runs.deliveries import courier_for
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_results import (
    ExplainedJob,
    ExplainedPoll,
    JobOutcome,
    PrintedValues,
    RoutedAdFile,
    RoutingResult,
)
from condorlint.model.scripts.router import new_router, route_table
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import Poll, explain
from condorlint.pool.router.remarks import edit_remarks, scope_remark
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollFollower
from condorlint.pool.router.table import Route, RouteTable
from condorlint.pool.router.tally import RouteTally
from condorlint.project.site import Site
from condorlint.source.errors import InputError, LimitError
from condorlint.source.suggestions import did_you_mean

_T = TypeVar("_T")


class QueuedJob(NamedTuple):
    id: str
    ad: Ad
    line: int


class JobDetail(Enum):
    """How much to work out about each job. Each level takes longer than the one before."""

    OUTCOME = auto()
    REASONS = auto()
    PRINTED_ADS = auto()  # the reasons, and every value in its standard spelling


class RoutingNeeds(NamedTuple):
    """What a format needs the result to hold."""

    detail: JobDetail
    counts_several: bool = False  # If the file has several jobs and none is picked, count them instead.
    # After the first job, an `InputError` ends the stream and goes into `ads`.
    logs_late_errors: bool = False


class RoutingOptions(NamedTuple):
    jobs: str  # a file of job ads
    ids: Sequence[str]  # the jobs or clusters to explain; none means all
    full: Sequence[str]  # the names of routes to take as full
    ignore_prior_routing: bool
    is_summary: bool  # Only count the jobs, and run transforms only for `output`.
    output: str | None  # a file for the routed ads
    needs: RoutingNeeds


@contextmanager
def explain_routing(site: Site, options: RoutingOptions, listener: Listener) -> Iterator[RoutingResult]:
    """Route a file of jobs. Read the result's streams inside the context.

    The output file is replaced only if every job has been routed by the time the context ends.
    """
    ads = PoolAds(site, listener.malformed)
    run = RouteRun(site, ads, options.full, options.ignore_prior_routing, options.output)
    jobs = _read(ads, options.jobs)
    head = list(islice(jobs, 2))
    counts = options.is_summary or (options.needs.counts_several and not options.ids and len(head) > 1)
    # Jobs that are named one by one are few, so they can wait until the whole queue is read.
    are_few = bool(options.ids) and all("." in each for each in options.ids)
    with ExitStack() as stack:
        watched = listener.progress(chain(head, jobs), ads, is_streamed=not (counts or are_few))
        queue = stack.enter_context(closing(watched))

        def stream(items: Generator[_T, None, None]) -> Iterable[_T]:
            stack.enter_context(closing(items))
            if are_few:
                return list(items)
            return _until_error(items, ads) if options.needs.logs_late_errors else items

        if counts:
            tally = run.tally(queue, transforms=not options.is_summary)
            without_room = {route for route, room in run.router.matcher.room.items() if not room}
            yield run.result._replace(tally=tally, without_room=without_room)
        elif options.needs.detail is JobDetail.OUTCOME:
            yield run.result._replace(outcomes=stream(run.follow(queue, options.ids)))
        else:
            prints_ads = options.needs.detail is JobDetail.PRINTED_ADS
            yield run.result._replace(explained=stream(run.explain(queue, options.ids, prints_ads)))


def _read(ads: PoolAds, path: str) -> Iterator[QueuedJob]:
    for job_id, ad in ads.jobs(path):
        yield QueuedJob(job_id, ad, ads.line)
    ads.require_an_ad()


def _until_error(items: Iterable[_T], ads: PoolAds) -> Iterator[_T]:
    has_started = False
    try:
        for item in items:
            has_started = True
            yield item
    except InputError as error:
        if not has_started:
            raise
        ads.reject(error)


class RouteRun:
    """One pass of the router over a queue. Jobs that are not shown take up room in their routes too."""

    def __init__(
        self,
        site: Site,
        ads: PoolAds,
        full: Sequence[str] = (),
        ignore_prior_routing: bool = False,
        output: str | None = None,
    ) -> None:
        self._ads = ads
        self._writer = AdWriter(site.version)
        self._output = None if output is None else RoutedAdFile(output)
        self.table = route_table(site)
        full_routes = [_route_named(self.table, name) for name in full]
        self.router = new_router(site, full_routes, ignore_prior_routing)
        self.config = self.router.config
        self._courier = courier_for(site)
        # All of the result but its jobs.
        self.result = RoutingResult(
            config_basis(self.config),
            self.table,
            ads.log,
            self._output,
            full_routes,
            _scope_advice(self.table),
            self._courier.destination,
        )

    def tally(self, jobs: Iterable[QueuedJob], transforms: bool) -> RouteTally:
        """Count the jobs by route. With an output file, transforms run even if `transforms` is false."""
        tally = RouteTally(self.router, self._courier, transforms or self._output is not None)
        with self._opened() as sink:
            for job in jobs:
                try:
                    self._write(tally.add(job.id, job.ad), sink)
                except LimitError as error:
                    self._ads.reject_job(job.id, error, job.line)
        return tally

    def explain(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = (), prints_ads: bool = False
    ) -> Generator[ExplainedJob, None, None]:
        """Explain the jobs whose id or cluster id is in `wanted`, or every job if that is empty."""

        def examine(job: QueuedJob) -> tuple[PollResult, ExplainedJob]:
            job_id, first, later, ending, certainty = explain(self.router, job.ad)
            polls = [self._explained(poll, prints_ads) for poll in (first, *later)]
            delivery = self._courier.deliver(job.ad, polls[-1].poll.result)
            certainty |= delivery.certainty
            return first.result, ExplainedJob(job_id, polls[0], polls[1:], ending, certainty, delivery)

        return self._each(jobs, wanted, examine)

    def follow(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = ()
    ) -> Generator[JobOutcome, None, None]:
        """Like `explain`, but yield only each job's id and outcome. The reasons take most of the time."""
        follower = PollFollower(self.router)

        def examine(job: QueuedJob) -> tuple[PollResult, JobOutcome]:
            course = follower.polls_of(job.ad)
            return course.first, JobOutcome(job.id, course, self._courier.verdict(job.ad, course.last))

        return self._each(jobs, wanted, examine)

    def _each(
        self,
        jobs: Iterable[QueuedJob],
        wanted: Sequence[str],
        examine: Callable[[QueuedJob], tuple[PollResult, _T]],
    ) -> Generator[_T, None, None]:
        ids, found = set(wanted), set()
        with self._opened() as sink:
            for job in jobs:
                names = ids.intersection((job.id, job.id.partition(".")[0]))
                found |= names
                try:
                    if names or not ids:
                        result, answer = examine(job)
                        self._write(result, sink)
                        yield answer
                    elif sink is None:
                        self.router.match(job.ad)
                    else:
                        self._write(self.router.route(job.ad), sink)
                except LimitError as error:
                    self._ads.reject_job(job.id, error, job.line)
            if ids - found:
                raise InputError(f"holds no job {', '.join(sorted(ids - found))}", self._ads.path)

    def _explained(self, poll: Poll, prints_ads: bool) -> ExplainedPoll:
        remarks = dict(edit_remarks(poll, self.config))
        return ExplainedPoll(poll, remarks, self._printed(poll) if prints_ads else None)

    def _printed(self, poll: Poll) -> PrintedValues:
        ad, spelt = poll.result.ad, self._writer.value
        return PrintedValues(
            None if ad is None else {name: spelt(text) for name, text in ad.items()},
            [(edit.old and spelt(edit.old), edit.new and spelt(edit.new)) for edit in poll.edits],
        )

    def _opened(self) -> AbstractContextManager[BinaryIO | None]:
        return nullcontext() if self._output is None else self._ads.disk.write_output(self._output.path)

    def _write(self, result: PollResult | None, sink: BinaryIO | None) -> None:
        if sink is not None and result is not None and result.fate is JobFate.ROUTED:
            assert result.ad is not None and self._output is not None
            self._output.left_out.update(dict.fromkeys(self._writer.write(result.ad, sink)))
            self._output.ad_count += 1


def _scope_advice(table: RouteTable) -> dict[tuple[Route, Scope], str]:
    return {
        (route, scope): remark
        for route in table.routes
        for scope in (Scope.MY, Scope.TARGET)
        if (remark := scope_remark(route, scope))
    }


def _route_named(table: RouteTable, name: str) -> Route:
    if route := table.route_named(name):
        return route
    for omitted in table.omitted:
        if omitted.name.lower() == name.lower():
            raise InputError(f"route {omitted.name} cannot be full, since it is not used: {omitted.reason}")
    advice = did_you_mean(name, [each.name for each in table.routes], "`condorlint routes` lists them")
    raise InputError(f"there is no route `{name}`; {advice}")
