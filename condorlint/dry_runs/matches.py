"""The `explain-match` dry-run: which of a pool's slots the negotiator would give each job."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.dry_runs.basis import PoolBasis, pool_basis
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.model.significance import DAEMONS, significance_over
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.knobs import DaemonConfigs
from condorlint.pool.negotiator.matching import JobMatch, Negotiator
from condorlint.pool.startd.slots import Slot
from condorlint.project.site import Site
from condorlint.source.errors import InputError, LimitError


class MatchResult(NamedTuple):
    basis: PoolBasis
    ads: AdLog  # complete once `matches` has been read to its end
    rank_knobs: Mapping[str, KnobExpression]  # the negotiator's rank expressions, by level
    slots_are_reconfigured: bool
    matches: Iterable[JobMatch]  # can be read only once


class MatchOptions(NamedTuple):
    jobs: str  # a file of job ads
    slots: str  # a file of slot ads
    reconfigures_slots: bool
    priorities: Mapping[str, float]


def explain_matches(site: Site, options: MatchOptions, listener: Listener) -> MatchResult:
    """Each job is read and matched only when the result's `matches` is asked for it."""
    ads = PoolAds(site, listener.malformed)
    slots = ads.slots(options.slots, reconfigure=options.reconfigures_slots)
    negotiator = negotiator_for(site, slots, options.priorities)
    waiting = ads.jobs(options.jobs)
    first = next(waiting, None)
    if first is None:
        raise InputError("holds no job ad that can be read", ads.path)
    matches = _matches(chain([first], waiting), negotiator, ads)
    basis = pool_basis(site, DAEMONS)
    return MatchResult(basis, ads.log, negotiator.ranker.knobs, options.reconfigures_slots, matches)


def negotiator_for(
    site: Site, slots: Sequence[Slot], priorities: Mapping[str, float] | None = None, is_sample: bool = False
) -> Negotiator:
    """`slots` are as `advertised_slots` returns them. `priorities` are effective ones, by submitter."""
    daemons = DaemonConfigs(*map(site.config_of, DAEMONS))
    evaluator = evaluator_for(daemons.negotiator, site.now)
    return Negotiator(slots, significance_over(site, slots), priorities or {}, daemons, evaluator, is_sample)


def _matches(jobs: Iterable[tuple[str, Ad]], negotiator: Negotiator, ads: PoolAds) -> Iterator[JobMatch]:
    for job_id, ad in jobs:
        try:
            yield negotiator.match(job_id, ad)
        except LimitError as error:
            ads.reject_job(job_id, error, ads.line)
