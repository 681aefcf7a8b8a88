"""The `explain-policy` dry-run: one pass over a file of jobs."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.dry_runs.basis import PoolBasis, pool_basis
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.picking import JobPicker
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.model.job_policy import pool_policy
from condorlint.pool.ad_values import integer_in
from condorlint.pool.policy.explanation import JobPolicyAnswer, explain_job
from condorlint.pool.policy.sketch_dates import date_sketch
from condorlint.pool.policy.tally import PolicyTally
from condorlint.pool.policy.timeline import PoolPolicy
from condorlint.project.site import Site
from condorlint.source.durations import duration_text
from condorlint.source.errors import LimitError

_STALE = 3_600


class PolicyOptions(NamedTuple):
    jobs: str  # a file of job ads
    slots: str | None
    horizon: int
    ids: Sequence[str]  # the jobs or clusters to explain; none means all
    is_summary: bool
    counts_several: bool  # If the file has several jobs and none is picked, count them instead.
    gives_reasons: bool


class PolicyResult(NamedTuple):
    """The jobs are either in `tally` or in `answers`, a stream that can be read only once."""

    basis: PoolBasis
    ads: AdLog  # complete once the jobs have been read
    now: int
    horizon: int
    has_slots: bool
    tally: PolicyTally | None = None
    answers: Iterable[JobPolicyAnswer] = ()


def policy_daemons(has_slots: bool) -> tuple[str, ...]:
    return ("SCHEDD", "STARTD") if has_slots else ("SCHEDD",)


def policy_result(site: Site, policy: PoolPolicy, ads: AdLog) -> PolicyResult:
    """Return all of a result but its jobs."""
    has_slots = policy.claims is not None
    return PolicyResult(
        pool_basis(site, policy_daemons(has_slots)), ads, policy.now, policy.horizon, has_slots
    )


def dated(job: Ad, policy: PoolPolicy, ads: AdLog) -> Ad:
    """Give a typed job the dates that it lacks. A real one has a GlobalJobId."""
    if ads.filled and "GlobalJobId" not in job:
        ads.filled.update(dict.fromkeys(date_sketch(job, policy.schedd.evaluator, policy.now)))
    return job


@contextmanager
def explain_policy(site: Site, options: PolicyOptions, listener: Listener) -> Iterator[PolicyResult]:
    """Read the result's `answers` inside the context."""
    ads = PoolAds(site, listener.malformed)
    policy = pool_policy(site, options.horizon, None if options.slots is None else ads.slots(options.slots))
    policy.shadow.config.require_loadable()
    result = policy_result(site, policy, ads.log)
    jobs = ((job_id, dated(ad, policy, ads.log)) for job_id, ad in ads.jobs(options.jobs))
    head = list(islice(jobs, 2))
    if not head:
        ads.require_a_sound_ad()
    printed = integer_in(head[0][1], "ServerTime", policy.now)
    if site.now is None and policy.now - printed > _STALE:
        age = duration_text((policy.now - printed) // _STALE * _STALE)
        listener.notice(f"the ads were printed {age} ago; --now {printed} answers for that moment")
    counts = options.is_summary or (options.counts_several and not options.ids and len(head) > 1)
    with closing(listener.progress(chain(head, jobs), ads, is_streamed=not counts)) as queue:
        if counts:
            yield result._replace(tally=_tally(policy, queue, ads))
        else:
            yield result._replace(answers=_answers(policy, queue, ads, options))


def _tally(policy: PoolPolicy, jobs: Iterable[tuple[str, Ad]], ads: PoolAds) -> PolicyTally:
    tally = PolicyTally(policy)
    for job_id, ad in jobs:
        try:
            tally.add(job_id, ad)
        except LimitError as error:
            ads.reject_job(job_id, error, ads.line)
    return tally


def _answers(
    policy: PoolPolicy, jobs: Iterable[tuple[str, Ad]], ads: PoolAds, options: PolicyOptions
) -> Iterator[JobPolicyAnswer]:
    picker = JobPicker(options.ids)
    for job_id, ad in jobs:
        if picker.picks(job_id):
            try:
                yield explain_job(policy, job_id, ad, options.gives_reasons)
            except LimitError as error:
                ads.reject_job(job_id, error, ads.line)
    picker.require_all_found(ads.path)
