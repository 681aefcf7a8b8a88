"""Turning down the slots that a concurrency limit or a group's quota keeps from a job."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cached_property, partial

from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.negotiator.candidates import Examination, SlotExaminer
from condorlint.pool.negotiator.limits import LIMITS_ATTRIBUTE, ConcurrencyLimits
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.quotas import GroupQuotas
from condorlint.pool.negotiator.refusals import SlotRefusal
from condorlint.pool.negotiator.slot_sets import SlotSet, first_in, set_of
from condorlint.pool.negotiator.sweeps import MatchSide, Sweeper
from condorlint.pool.negotiator.verdicts import MatchKind, Objection, SlotVerdict
from condorlint.source.certainty import CERTAIN, Certainty


class ShareKeeper:
    def __init__(
        self,
        examiner: SlotExaminer,
        limits: ConcurrencyLimits,
        quotas: GroupQuotas,
        config: Config,
        sweeper: Sweeper,
    ) -> None:
        self._examiner = examiner
        self._limits = limits
        self._quotas = quotas
        self._config = config
        self._sweeper = sweeper

    def apply(self, found: Examination, submitter: str) -> Examination:
        if not found.candidates:
            return found
        with watching(self._config) as reads:
            refusals, of_limits = self._by_limits(found.job, found.candidates)
            refusals += self._by_quota(found.kinds, submitter)
            of_quotas = self._quotas.certainty(submitter)
        return found.without(refusals, reads.certainty | of_limits | of_quotas)

    def _by_limits(self, job: Ad, candidates: SlotSet) -> tuple[list[SlotRefusal], Certainty]:
        if LIMITS_ATTRIBUTE not in job:
            return [], CERTAIN
        refusals, certainty = [], CERTAIN
        listed = self._sweeper.sweep(
            my_reference(LIMITS_ATTRIBUTE), MatchSide.JOB, self._examiner.offered, job
        )
        for group in listed.classes.subgroups:
            if slots := group.slots & candidates:
                found, doubts = self._limits.objections(job, self._examiner.slots[first_in(slots)])
                certainty |= doubts
                if found:
                    refusals.append(SlotRefusal(slots, partial(_always, found)))
        return refusals, certainty

    def _by_quota(self, kinds: Mapping[MatchKind, SlotSet], submitter: str) -> Iterator[SlotRefusal]:
        """A quota treats slots alike if they are of one kind, and have one holder."""
        parts = [(MatchKind.FREE, kinds[MatchKind.FREE])]
        for kind in (MatchKind.RANK, MatchKind.PRIORITY):
            parts += [(kind, kinds[kind] & held) for held in self._by_holder] if kinds[kind] else []
        parts = [(kind, slots) for kind, slots in parts if slots]
        samples = [SlotVerdict(self._examiner.slots[first_in(slots)], kind) for kind, slots in parts]
        for (_, slots), objection in zip(parts, self._quotas.objections(submitter, samples)):
            if objection is not None:
                yield SlotRefusal(slots, partial(_always, (objection,)))

    @cached_property
    def _by_holder(self) -> list[SlotSet]:
        found: dict[str | None, list[int]] = {}
        for index, slot in enumerate(self._examiner.slots):
            found.setdefault(slot.holder, []).append(index)
        return [set_of(indices, len(self._examiner.slots)) for indices in found.values()]


def _always(objections: tuple[Objection, ...], _index: int) -> tuple[Objection, ...]:
    return objections
