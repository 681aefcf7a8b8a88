"""The `autocluster` dry-run: significant attributes and, given a queue, the autoclusters that they make."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import closing
from functools import partial
from typing import NamedTuple

from condorlint.catalog.daemons import MATCHING_DAEMONS
from condorlint.classad.ad import Ad
from condorlint.classad.tree import Node
from condorlint.dry_runs.basis import PoolBasis, pool_basis
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.model.significance import significance, significance_over
from condorlint.pool.autocluster.queue import ClusteredQueue
from condorlint.pool.autocluster.significance import MissingAttribute, Removal, RemovalOutcome
from condorlint.pool.autocluster.sources import (
    ReferenceStep,
    SignificanceReason,
    SignificanceSource,
    steps_to,
)
from condorlint.pool.autocluster.splitters import SplittingAttribute, splitters
from condorlint.pool.startd.slots import Slot
from condorlint.pool.submit.rounding import RoundingRule
from condorlint.project.site import Site
from condorlint.source.certainty import Certainty
from condorlint.source.traced import Traced


class AutoclusterResult(NamedTuple):
    basis: PoolBasis
    ads: AdLog
    slot_count: int | None  # None if the slots are those that the configuration describes
    certainty: Certainty
    is_complete: bool  # False if unknown text or a startd cron job could change the significant attributes
    negotiator_attributes: list[str]
    schedd_attributes: list[str]
    sources: dict[str, list[SignificanceSource]]  # why each attribute is significant, by lower-case name
    override: Traced  # the value of SIGNIFICANT_ATTRIBUTES
    overridden: list[tuple[str, Traced]]  # the knobs that are ignored because of `override`
    removals: list[Removal]
    missing: list[MissingAttribute]
    queue: ClusteredQueue | None  # with `rounding` applied; None if no jobs were given
    splitters: list[SplittingAttribute]
    rounding: Mapping[str, RoundingRule]  # by lower-case name
    count_unrounded: int
    is_summary: bool  # The ids of each autocluster's jobs were not kept.


class AutoclusterOptions(NamedTuple):
    jobs: str | None  # a file of job ads
    slots: str | None  # a file of slot ads
    reconfigures_slots: bool
    rounding: Mapping[str, RoundingRule]  # by lower-case name
    is_summary: bool


def find_autoclusters(site: Site, options: AutoclusterOptions, listener: Listener) -> AutoclusterResult:
    ads = PoolAds(site, listener.malformed)
    slots = None
    if options.slots is not None:
        slots = ads.slots(options.slots, reconfigure=options.reconfigures_slots)
    run = Autoclustering(site, slots, options.rounding, is_summary=options.is_summary)
    if options.jobs is not None:
        with closing(listener.progress(ads.jobs(options.jobs), ads)) as jobs:
            run.read_queue(jobs)
        if ads.log.fault_count:  # An empty queue is an answer here.
            ads.require_a_sound_ad()
    return run.result(ads.log)


class Autoclustering:
    """Works out the significant attributes, and sorts a queue by them."""

    def __init__(
        self,
        site: Site,
        slots: Sequence[Slot] | None,
        rounding: Mapping[str, RoundingRule],
        *,
        is_summary: bool,
    ) -> None:
        """If `slots` is None, the slots that the configuration describes are used."""
        self._site = site
        self._rounding = rounding
        self._is_summary = is_summary
        self._count_unrounded = 0
        self.slots = slots
        self.significance = significance(site) if slots is None else significance_over(site, slots)
        self.queue: ClusteredQueue | None = None

    def read_queue(self, jobs: Iterable[tuple[str, Ad]]) -> None:
        """Sort jobs, each given with its id, into autoclusters."""
        base, version = self.significance.schedd.names, self._site.version
        queue = ClusteredQueue(base, version, rounding=self._rounding, keep_jobs=not self._is_summary)
        unrounded = ClusteredQueue(base, version, keep_jobs=False) if self._rounding else queue
        for job_id, ad in jobs:
            queue.add(job_id, ad)
            if unrounded is not queue:
                unrounded.add(job_id, ad)
        self.queue = queue
        self._count_unrounded = len(unrounded.clusters)

    def result(self, ads: AdLog) -> AutoclusterResult:
        found, sources = self.significance, self._sources()
        return AutoclusterResult(
            basis=pool_basis(self._site, MATCHING_DAEMONS),
            ads=ads,
            slot_count=None if self.slots is None else len(self.slots),
            certainty=found.certainty | found.of_job,
            is_complete=found.is_complete,
            negotiator_attributes=list(found.negotiator.names.values()),
            schedd_attributes=list(found.schedd.names.values()),
            sources=sources,
            override=found.schedd.override,
            overridden=found.overridden,
            removals=[_in_this_queue(each, sources) for each in found.removals],
            missing=found.missing,
            queue=self.queue,
            splitters=[] if self.queue is None else splitters(self.queue),
            rounding=self._rounding,
            count_unrounded=self._count_unrounded,
            is_summary=self._is_summary,
        )

    def _sources(self) -> dict[str, list[SignificanceSource]]:
        """Return the typical job's sources, plus one for each attribute that only jobs of the queue add."""
        found = dict(self.significance.sources)
        if self.queue is None:
            return found
        for key, (job_id, (mention, listed)) in self.queue.examples.items():
            if key not in found:
                steps = tuple(steps_to(mention, _bare_step, partial(_bare_step, listed)))
                found[key] = [SignificanceSource(mention.name, SignificanceReason.JOB, steps, job_id)]
        return found


def _in_this_queue(removal: Removal, significant: Container[str]) -> Removal:
    """Correct a removal's outcome if jobs of the queue make the attribute significant again."""
    if removal.outcome is not RemovalOutcome.IGNORED and removal.word.text.lower() in significant:
        return removal._replace(outcome=RemovalOutcome.RETURNS)
    return removal


def _bare_step(attribute: str, _reference: Node) -> ReferenceStep:
    return ReferenceStep(attribute)
