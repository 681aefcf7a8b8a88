"""The `autocluster` dry-run: significant attributes and, given a queue, the autoclusters that they make."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, partial

from condorlint.classad.ad import Ad
from condorlint.classad.tree import Node
from condorlint.model.significance import significance, significance_over
from condorlint.pool.autocluster.queue import ClusteredQueue
from condorlint.pool.autocluster.significance import Removal, RemovalOutcome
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


class Autoclustering:
    def __init__(
        self,
        site: Site,
        slots: Sequence[Slot] | None = None,
        rounding: Mapping[str, RoundingRule] | None = None,
    ) -> None:
        """With no `slots`, those that the configuration describes. `rounding` is by lower-case name."""
        self.site = site
        self.slots = slots
        self.rounding = rounding or {}
        self.significance = significance(site) if slots is None else significance_over(site, slots)
        self.queue: ClusteredQueue | None = None  # with `rounding` applied
        self.count_unrounded = 0

    def read_queue(self, jobs: Iterable[tuple[str, Ad]], *, keep_jobs: bool = True) -> ClusteredQueue:
        """Sort jobs, each given with its id. Call this before asking for anything that depends on them."""
        base, version = self.significance.schedd.names, self.site.version
        queue = self.queue = ClusteredQueue(base, version, rounding=self.rounding, keep_jobs=keep_jobs)
        unrounded = ClusteredQueue(base, version, keep_jobs=False) if self.rounding else queue
        for job_id, ad in jobs:
            queue.add(job_id, ad)
            if unrounded is not queue:
                unrounded.add(job_id, ad)
        self.count_unrounded = len(unrounded.clusters)
        return queue

    @cached_property
    def splitters(self) -> list[SplittingAttribute]:
        return [] if self.queue is None else splitters(self.queue)

    @cached_property
    def sources(self) -> dict[str, list[SignificanceSource]]:
        """Those of the typical job, and one for each name that only jobs of the queue add."""
        found = dict(self.significance.sources)
        for key, (job_id, (mention, listed)) in self.queue.examples.items() if self.queue else ():
            if key not in found:
                steps = tuple(steps_to(mention, _bare_step, partial(_bare_step, listed)))
                found[key] = [SignificanceSource(mention.name, SignificanceReason.JOB, steps, job_id)]
        return found

    @cached_property
    def removals(self) -> list[Removal]:
        return [
            each._replace(outcome=RemovalOutcome.RETURNS)
            if each.outcome is not RemovalOutcome.IGNORED and each.word.text.lower() in self.sources
            else each
            for each in self.significance.removals
        ]


def _bare_step(attribute: str, _reference: Node) -> ReferenceStep:
    return ReferenceStep(attribute)
