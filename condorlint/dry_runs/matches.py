"""The `explain-match` dry-run: why each job is idle, and which slot the negotiator would give it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from enum import Enum, auto
from itertools import chain, islice
from typing import NamedTuple, TypeVar

from condorlint.catalog.daemons import MATCHING_DAEMONS
from condorlint.dry_runs.basis import PoolBasis, pool_basis
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.match_inputs import described_slots, settle_submit_host
from condorlint.dry_runs.picking import JobPicker
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.dry_runs.route_inputs import QueuedJob, read_jobs
from condorlint.model.significance import significance_over
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.knobs import DaemonConfigs
from condorlint.pool.negotiator.matching import JobMatch, Negotiator
from condorlint.pool.negotiator.tally import OutlookTally
from condorlint.pool.startd.slots import Slot
from condorlint.pool.submit.submission import Submission
from condorlint.project.site import Site
from condorlint.source.errors import LimitError

_T = TypeVar("_T")
_QUIET_PAIRS = 20_000  # So many pairs of a job and a slot are judged before a bar could be seen.


class SlotSource(Enum):
    ADS = "ads"
    RECONFIGURED_ADS = "reconfigured-ads"
    MACHINES = "machines"  # one idle machine for each site that describes one


class MatchDetail(Enum):
    """For which jobs a format shows every slot."""

    NO_JOB = auto()
    PICKED_JOBS = auto()  # those that are named, or the only one
    EVERY_JOB = auto()


class MatchResult(NamedTuple):
    basis: PoolBasis
    ads: AdLog  # complete once `matches` has been read to its end
    rank_knobs: Mapping[str, KnobExpression]  # the negotiator's rank expressions, by level
    slot_source: SlotSource
    slot_count: int
    matches: Iterable[JobMatch] = ()  # can be read only once
    is_queue: bool = False  # There are several jobs, and none was picked.
    tally: OutlookTally | None = None  # in place of `matches`, for a summary
    refused: Submission | None = None  # a submit file whose jobs never reach the queue
    assumptions: Sequence[str] = ()


class MatchOptions(NamedTuple):
    jobs: str  # a file of job ads, or a submit file
    slots: str | None  # a file of slot ads
    reconfigures_slots: bool
    priorities: Mapping[str, float]
    ids: Sequence[str] = ()  # the jobs or clusters to explain; none means all
    is_summary: bool = False
    owner: str | None = None
    detail: MatchDetail = MatchDetail.EVERY_JOB


@contextmanager
def explain_matches(site: Site, options: MatchOptions, listener: Listener) -> Iterator[MatchResult]:
    """Each job is read and matched only when the result's `matches` is asked for it, inside the context."""
    ads = PoolAds(site, listener.malformed)
    jobs, submitted = read_jobs(site, ads, options.jobs, options.owner)
    source = _source_of(options)
    negotiator = _negotiator(site, ads.of_site(site), options, submitted is not None, listener)
    result = MatchResult(
        pool_basis(site, MATCHING_DAEMONS), ads.log, negotiator.ranker.knobs, source, len(negotiator.slots)
    )
    if submitted is not None:
        queued = list(jobs)
        jobs, of_host = iter(queued), settle_submit_host((job.ad for job in queued), negotiator.slots)
        result = result._replace(refused=submitted.refused, assumptions=[*submitted.assumptions, *of_host])
    head = list(islice(jobs, 2))
    if not head and result.refused is None:
        ads.require_a_sound_ad()
    quiet = min(_QUIET_PAIRS // result.slot_count, 200)
    watched = listener.progress(chain(head, jobs), ads, is_streamed=not options.is_summary, quiet=quiet)
    with closing(watched):
        if options.is_summary:
            yield result._replace(tally=_tally(watched, negotiator, ads))
        else:
            picked = _picked(watched, options.ids, ads) if options.ids and head else watched
            is_queue = len(head) > 1 and not options.ids
            is_detailed = options.detail is MatchDetail.EVERY_JOB or (
                options.detail is MatchDetail.PICKED_JOBS and not is_queue
            )
            matches = _answers(picked, ads, lambda job: _match(job, negotiator, is_detailed))
            yield result._replace(matches=matches, is_queue=is_queue)


def negotiator_for(
    site: Site,
    slots: Sequence[Slot],
    priorities: Mapping[str, float] | None = None,
    is_sample: bool = False,
    is_hopeful: bool = False,
) -> Negotiator:
    """`slots` are as `advertised_slots` returns them. `Negotiator` explains the other arguments."""
    daemons = DaemonConfigs(*map(site.config_of, MATCHING_DAEMONS))
    evaluator = evaluator_for(daemons.negotiator, site.now)
    significance = significance_over(site, slots)
    return Negotiator(slots, significance, priorities or {}, daemons, evaluator, is_sample, is_hopeful)


def _source_of(options: MatchOptions) -> SlotSource:
    if options.slots is None:
        return SlotSource.MACHINES
    return SlotSource.RECONFIGURED_ADS if options.reconfigures_slots else SlotSource.ADS


def _negotiator(
    site: Site, ads: PoolAds, options: MatchOptions, is_submit_file: bool, listener: Listener
) -> Negotiator:
    """Ads that condorlint makes itself lack the facts of their host, which seldom stand in a job's way."""
    if options.slots is None:
        return negotiator_for(site, described_slots(site, listener), options.priorities, True, True)
    slots = ads.slots(options.slots, reconfigure=options.reconfigures_slots, listener=listener)
    return negotiator_for(site, slots, options.priorities, is_hopeful=is_submit_file)


def _picked(jobs: Iterable[QueuedJob], ids: Sequence[str], ads: PoolAds) -> list[QueuedJob]:
    """Read the whole queue first, so that a wrong id is the only thing reported."""
    picker = JobPicker(ids)
    picked = [job._replace(ad=job.ad.copy()) for job in jobs if picker.picks(job.id)]
    picker.require_all_found(ads.path)
    return picked


def _match(job: QueuedJob, negotiator: Negotiator, is_detailed: bool) -> JobMatch:
    match = negotiator.match(job.id, job.ad, is_detailed)
    return match._replace(certainty=job.certainty | match.certainty | match.outlook.certainty)


def _tally(jobs: Iterable[QueuedJob], negotiator: Negotiator, ads: PoolAds) -> OutlookTally:
    tally = OutlookTally()
    for job, outlook in _answers(jobs, ads, lambda job: (job, negotiator.outlook(job.ad))):
        tally.add(job.id, outlook, job.certainty)
    return tally


def _answers(jobs: Iterable[QueuedJob], ads: PoolAds, answer: Callable[[QueuedJob], _T]) -> Iterator[_T]:
    for job in jobs:
        try:
            yield answer(job)
        except LimitError as error:
            ads.reject_job(job.id, error, job.line)
