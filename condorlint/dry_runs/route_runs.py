"""Putting queued jobs through a site's router, and on to the schedd and a slot."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, TypeVar

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.classad.tree import Scope
from condorlint.dry_runs.basis import config_basis
from condorlint.dry_runs.deliveries import courier_for
from condorlint.dry_runs.picking import JobPicker
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_folding import PackagedWork, packaged_work
from condorlint.dry_runs.route_inputs import QueuedJob
from condorlint.dry_runs.route_results import (
    ExplainedJob,
    ExplainedPoll,
    JobOutcome,
    PrintedValues,
    RoutedAdFile,
    RoutingResult,
)
from condorlint.dry_runs.route_slots import SlotFinder, SlotOutcome
from condorlint.model.scripts.router import new_router, route_table
from condorlint.pool.delivery import Delivery
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import Poll, explain
from condorlint.pool.router.remarks import edit_remarks, scope_remark
from condorlint.pool.router.resources import JobResources, replaced_requests, resources_of
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollFollower
from condorlint.pool.router.table import Route, RouteTable
from condorlint.pool.router.tally import JobCounts, RouteTally
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.errors import InputError, LimitError
from condorlint.source.suggestions import did_you_mean

_T = TypeVar("_T")


class RouteRun:
    """One pass of the router over a queue. Jobs that are not shown take up room in their routes too."""

    def __init__(
        self,
        site: Site,
        ads: PoolAds,
        full: Sequence[str] = (),
        ignore_prior_routing: bool = False,
        output: str | None = None,
        finder: SlotFinder | None = None,
    ) -> None:
        self._finder = finder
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
            rank_knobs=None if finder is None else finder.rank_knobs,
            slot_counts=None if finder is None else JobCounts(),
        )

    def tally(self, jobs: Iterable[QueuedJob], transforms: bool) -> RouteTally:
        """Count the jobs by route. With an output file or slots, transforms run whatever `transforms` is."""
        tally = RouteTally(self.router, self._courier, transforms or bool(self._output or self._finder))
        if self._finder is not None:
            tally.follows_on = self._count_slot
        with self._opened() as sink:
            for job in jobs:
                try:
                    self._write(tally.add(job.id, job.ad, job.certainty), sink)
                except LimitError as error:
                    self._ads.reject_job(job.id, error, job.line)
        return tally

    def _count_slot(self, job_id: str, job: Ad, last: PollResult) -> Certainty:
        slot, counts = self._slot(job_id, self._courier.deliver(job, last)), self.result.slot_counts
        if slot is None or last.route is None or counts is None:
            return CERTAIN
        counts.add((last.route, slot.fate), job_id)
        return slot.certainty

    def _slot(self, job_id: str, delivery: Delivery) -> SlotOutcome | None:
        return None if self._finder is None else self._finder.follow(job_id, delivery)

    def explain(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = (), prints_ads: bool = False
    ) -> Generator[ExplainedJob, None, None]:
        """Explain the jobs whose id or cluster id is in `wanted`, or every job if that is empty."""

        def examine(job: QueuedJob) -> tuple[PollResult, ExplainedJob]:
            job_id, first, later, ending, certainty = explain(self.router, job.ad)
            polls = [self._explained(poll, prints_ads) for poll in (first, *later)]
            delivery = self._courier.deliver(job.ad, polls[-1].poll.result)
            slot = self._slot(job_id, delivery)
            certainty = job.certainty | certainty | _of_arrival(delivery, slot)
            asked = self._resources(job.ad, polls[-1].poll.result, delivery)
            return first.result, ExplainedJob(
                job_id, polls[0], polls[1:], ending, certainty, delivery, *asked, slot
            )

        return self._each(jobs, wanted, examine)

    def follow(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = ()
    ) -> Generator[JobOutcome, None, None]:
        """Like `explain`, but yield only each job's id and outcome. The reasons take most of the time."""
        follower = PollFollower(self.router)

        def examine(job: QueuedJob) -> tuple[PollResult, JobOutcome]:
            course = follower.polls_of(job.ad)
            deliver = self._courier.verdict if self._finder is None else self._courier.deliver
            delivery = deliver(job.ad, course.last)
            slot = self._slot(job.id, delivery)
            certainty = job.certainty | course.certainty | _of_arrival(delivery, slot)
            return course.first, JobOutcome(job.id, course, delivery, slot, certainty)

        return self._each(jobs, wanted, examine)

    def _each(
        self,
        jobs: Iterable[QueuedJob],
        wanted: Sequence[str],
        examine: Callable[[QueuedJob], tuple[PollResult, _T]],
    ) -> Generator[_T, None, None]:
        picker = JobPicker(wanted)
        with self._opened() as sink:
            for job in jobs:
                try:
                    if picker.picks(job.id):
                        result, answer = examine(job)
                        self._write(result, sink)
                        yield answer
                    elif sink is None:
                        self.router.match(job.ad)
                    else:
                        self._write(self.router.route(job.ad), sink)
                except LimitError as error:
                    self._ads.reject_job(job.id, error, job.line)
            picker.require_all_found(self._ads.path)

    def _explained(self, poll: Poll, prints_ads: bool) -> ExplainedPoll:
        remarks = dict(edit_remarks(poll, self.config))
        packaged = PackagedWork() if prints_ads else packaged_work(poll, self.config)
        return ExplainedPoll(poll, remarks, self._printed(poll) if prints_ads else None, packaged)

    def _resources(
        self, job: Ad, last: PollResult, delivery: Delivery
    ) -> tuple[JobResources | None, JobResources]:
        if last.fate is not JobFate.ROUTED or last.ad is None:
            return None, {}
        routed = resources_of(last.ad if delivery.job is None else delivery.job.ad, self.router.evaluator)
        return routed, replaced_requests(resources_of(job, self.router.evaluator), routed)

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
            if left_out := self._writer.write(result.ad, sink):
                self._output.left_out.update(dict.fromkeys(left_out))
            self._output.ad_count += 1


def _of_arrival(delivery: Delivery, slot: SlotOutcome | None) -> Certainty:
    return delivery.certainty if slot is None else delivery.certainty | slot.certainty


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
