"""The `explain-route` dry-run: one pass over a file of jobs."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_inputs import read_jobs
from condorlint.dry_runs.route_results import (
    RoutingResult,
)
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.dry_runs.route_slots import SlotFinder
from condorlint.project.site import Site
from condorlint.source.errors import InputError

_T = TypeVar("_T")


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
    jobs: str  # a file of job ads, or a submit file
    ids: Sequence[str]  # the jobs or clusters to explain; none means all
    full: Sequence[str]  # the names of routes to take as full
    ignore_prior_routing: bool
    is_summary: bool  # Only count the jobs, and run transforms only for `output`.
    output: str | None  # a file for the routed ads
    needs: RoutingNeeds
    owner: str | None = None
    slots: str | None = None  # a file of slot ads
    reconfigures_slots: bool = False


@contextmanager
def explain_routing(site: Site, options: RoutingOptions, listener: Listener) -> Iterator[RoutingResult]:
    """Route a file of jobs. Read the result's streams inside the context.

    The output file is replaced only if every job has been routed by the time the context ends.
    """
    ads = PoolAds(site, listener.malformed)
    jobs, submitted = read_jobs(site, ads, options.jobs, options.owner)
    finder = None
    if options.slots is not None:
        finder = SlotFinder(site, ads, options.slots, options.reconfigures_slots, submitted)
    run = RouteRun(site, ads, options.full, options.ignore_prior_routing, options.output, finder)
    run.result = run.result._replace(submitted=submitted)
    if run.result.refused is not None:
        yield run.result
        return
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
