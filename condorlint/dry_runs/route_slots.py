"""Following a routed job on to a slot."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.daemons import MATCHING_DAEMONS
from condorlint.catalog.jobs import GRID
from condorlint.classad.ad import Ad
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.model.scripts.router import router_evaluator
from condorlint.pool.ad_values import value_in
from condorlint.pool.delivery import Delivery
from condorlint.pool.knob_expression import KnobExpression
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty

if TYPE_CHECKING:  # Most runs have no slots, and the negotiator is slow to import.
    from condorlint.pool.negotiator.matching import JobMatch


class SlotFate(Enum):
    MATCHED = "matched"
    UNMATCHED = "unmatched"
    GRID_JOB = "grid job"  # It goes on to another system, and asks for no slot here.


class SlotOutcome(NamedTuple):
    fate: SlotFate
    match: JobMatch | None = None  # None for a grid job

    @property
    def certainty(self) -> Certainty:
        return CERTAIN if self.match is None else self.match.certainty


class SlotFinder:
    """The negotiator of the pool in which a router's jobs wait."""

    def __init__(
        self, router: Site, ads: PoolAds, path: str, reconfigures: bool, submitted: SubmitResult | None
    ) -> None:
        """`submitted` is given for a submit file. Its `assumptions` get those that matching makes."""
        from condorlint.dry_runs.matches import negotiator_for

        site = router.routes_to or router
        for daemon in MATCHING_DAEMONS:
            site.config_of(daemon).require_loadable()
        self._evaluator = router_evaluator(router)
        self._submitted = submitted
        slots = ads.of_site(site).slots(path, reconfigure=reconfigures)
        self._negotiator = negotiator_for(site, slots, is_hopeful=submitted is not None)
        self.rank_knobs: Mapping[str, KnobExpression] = self._negotiator.ranker.knobs

    def follow(self, job_id: str, delivery: Delivery) -> SlotOutcome | None:
        """Return None for a job that is not routed, or not delivered."""
        if delivery.job is None or delivery.refusal is not None:
            return None
        if value_in(delivery.job.ad, "JobUniverse", self._evaluator) == GRID:
            return SlotOutcome(SlotFate.GRID_JOB)
        match = self._negotiator.match(job_id, self._settled(delivery.job.ad))
        return SlotOutcome(SlotFate.UNMATCHED if match.slot is None else SlotFate.MATCHED, match)

    def _settled(self, ad: Ad) -> Ad:
        if self._submitted is None:
            return ad
        from condorlint.dry_runs.match_inputs import settle_submit_host

        ad, known = ad.copy(), self._submitted.assumptions
        known += [each for each in settle_submit_host([ad], self._negotiator.slots) if each not in known]
        return ad
