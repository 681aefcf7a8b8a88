"""Whether a job could have a slot: as a free one, or by preempting its holder."""

from __future__ import annotations

import re
from collections.abc import Sequence

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.accounts import holder_of, is_same_submitter
from condorlint.pool.negotiator.consumption import apply_consumption_policy, has_consumption_policy
from condorlint.pool.negotiator.knobs import PREEMPTION_REQUIREMENTS, SLOT_CONSTRAINT
from condorlint.pool.negotiator.objections import (
    RequirementsTester,
    knob_objections,
    my_reference,
    readings_of,
)
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection, SlotVerdict
from condorlint.pool.startd.slots import (
    Slot,
    is_partitionable,
    literal_in,
    number_in,
    resources_of,
    string_in,
)

_HIGHER = "MY.Rank > MY.CurrentRank"
_AS_HIGH = "MY.Rank >= MY.CurrentRank"


class SlotExaminer:
    """Decides which slots a job could have. The slots' ads must already describe their holders."""

    def __init__(self, slots: Sequence[Slot], config: Config, evaluator: Evaluator) -> None:
        self._slots = slots
        self._evaluator = evaluator
        self._requirements = RequirementsTester(evaluator)
        self._preempts = config.boolean("NEGOTIATOR_CONSIDER_PREEMPTION", True)
        self._preempts_early = config.boolean("NEGOTIATOR_CONSIDER_EARLY_PREEMPTION", False)
        self._merges_slots = config.boolean("ALLOW_PSLOT_PREEMPTION", False)
        self._constraint = knob_expression(config, SLOT_CONSTRAINT)
        self._policy = knob_expression(config, PREEMPTION_REQUIREMENTS)
        self._exclusions = [self._excluded(slot) for slot in slots]
        self._children: dict[str, list[Slot]] = {}
        for slot in filter(_is_dynamic, slots):
            self._children.setdefault(re.sub("_[0-9]+@", "@", slot.name, count=1), []).append(slot)

    def verdicts(self, job: Ad, submitter: str) -> list[SlotVerdict]:
        self._requirements = RequirementsTester(self._evaluator)  # Its cache is of use for only one job.
        return [
            SlotVerdict(slot, None, objections) if objections else self._verdict(slot, job, submitter)
            for slot, objections in zip(self._slots, self._exclusions)
        ]

    def _excluded(self, slot: Slot) -> tuple[Objection, ...]:
        """Why the slot is offered to no job at all."""
        ad = slot.ad
        if self._constraint:
            unmet = tuple(
                knob_objections(self._evaluator, MatchObstacle.SLOT_CONSTRAINT, self._constraint, slot, None)
            )
            if unmet:
                return unmet
        if not self._preempts:
            if string_in(ad, "State") in ("Claimed", "Preempting") and not is_partitionable(ad):
                return (Objection(MatchObstacle.NO_PREEMPTION),)
        elif _is_retiring(ad) and not self._preempts_early:
            readings = readings_of(self._evaluator, ad, Ad(), "RetirementTimeRemaining")
            return (Objection(MatchObstacle.RETIRING, readings=readings),)
        if self._merges_slots and _is_dynamic(slot) and literal_in(ad, "PslotRollupInformation") is True:
            return (Objection(MatchObstacle.PART_OF_MACHINE),)
        return ()

    def _verdict(self, slot: Slot, job: Ad, submitter: str) -> SlotVerdict:
        if objections := self._mismatch(slot, job):
            merged = self._merged(slot, job, submitter) if self._merges_slots and self._preempts else None
            return merged or SlotVerdict(slot, None, objections)
        holder = holder_of(slot.ad) if self._preempts else None
        if holder is None:
            return SlotVerdict(slot, MatchKind.FREE)
        return self._preemption(slot, job, is_same_submitter(holder, submitter))

    def _mismatch(self, slot: Slot, job: Ad) -> tuple[Objection, ...]:
        request = (
            apply_consumption_policy(self._evaluator, slot.ad, job)
            if has_consumption_policy(slot.ad)
            else job
        )
        if isinstance(request, Objection):
            return (request,)
        return self._requirements.objections(slot, request)

    def _preemption(self, slot: Slot, job: Ad, is_own: bool) -> SlotVerdict:
        obstacle = MatchObstacle.SAME_SUBMITTER if is_own else MatchObstacle.EQUAL_RANK
        not_higher = self._rank_objection(obstacle, _HIGHER, slot, job)
        if not_higher is None:
            return SlotVerdict(slot, MatchKind.RANK)
        if is_own or isinstance(not_higher.value, Unknown):
            return SlotVerdict(slot, None, (not_higher,))
        if lower := self._rank_objection(MatchObstacle.LOWER_RANK, _AS_HIGH, slot, job):
            return SlotVerdict(slot, None, (lower,))
        if unmet := self._policy_objections(slot, job):
            return SlotVerdict(slot, None, (not_higher, *unmet))
        return SlotVerdict(slot, MatchKind.PRIORITY)

    def _rank_objection(self, obstacle: MatchObstacle, test: str, slot: Slot, job: Ad) -> Objection | None:
        value = self._evaluator.evaluate(parse(test, self._evaluator.version), slot.ad, job)
        if value is True:
            return None
        return Objection(
            obstacle, test, value, readings_of(self._evaluator, slot.ad, job, "Rank", "CurrentRank")
        )

    def _policy_objections(self, slot: Slot, job: Ad) -> tuple[Objection, ...]:
        """Return why PREEMPTION_REQUIREMENTS forbids preemption; nothing if it is empty or is true."""
        policy, obstacle = self._policy, MatchObstacle.PREEMPTION_REQUIREMENTS
        if policy is None:
            return ()
        value = policy.value(self._evaluator, slot.ad, job)
        if value is True:
            return ()
        unmet = tuple(knob_objections(self._evaluator, obstacle, policy, slot, job))
        return unmet or (Objection(obstacle, policy.text.text, value, (), policy.knob, policy.span),)

    def _merged(self, slot: Slot, job: Ad, submitter: str) -> SlotVerdict | None:
        """Return the verdict if a partitionable slot can fit the job by taking back its dynamic slots.

        It takes back those of the lowest rank first.
        """
        rank = self._evaluator.evaluate(my_reference("Rank"), slot.ad, job)
        rank = rank if isinstance(rank, (int, float)) else 0
        merged = slot._replace(ad=slot.ad.copy())
        kind = MatchKind.RANK
        evicted: list[str] = []
        for child in sorted(self._children.get(slot.name, ()), key=_current_rank):
            if (
                _current_rank(child) > rank
                or _is_retiring(child.ad)
                or string_in(child.ad, "State") == "Preempting"
            ):
                continue
            if _current_rank(child) == rank:
                is_own = is_same_submitter(holder_of(child.ad) or "", submitter)
                if is_own or self._policy is None or self._policy_objections(child, job):
                    continue
                kind = MatchKind.PRIORITY
            evicted.append(child.name)
            for name in resources_of(slot.ad):
                total = (number_in(merged.ad, name) or 0) + (number_in(child.ad, name) or 0)
                merged.ad.set(name, text_of_value(total, self._evaluator.version))
            if not self._requirements.objections(merged, job):
                return SlotVerdict(merged, kind, evicts=tuple(evicted))
        return None


def _is_dynamic(slot: Slot) -> bool:
    return literal_in(slot.ad, "DynamicSlot") is True


def _is_retiring(slot: Ad) -> bool:
    return (number_in(slot, "RetirementTimeRemaining") or 0) > 0


def _current_rank(slot: Slot) -> float:
    return number_in(slot.ad, "CurrentRank") or 0
