"""Whether a job that fits a claimed slot may take it from its holder."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial
from typing import NamedTuple

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.parser import parse
from condorlint.classad.values import truth
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import number_in, string_in
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.accounts import is_same_submitter
from condorlint.pool.negotiator.knobs import PREEMPTION_REQUIREMENTS, knob_sweep
from condorlint.pool.negotiator.objections import knob_objections, my_reference, readings_of
from condorlint.pool.negotiator.refusals import Explanations, SlotRefusal
from condorlint.pool.negotiator.slot_sets import SlotGroup, SlotSet, set_of
from condorlint.pool.negotiator.sweeps import MatchSide, Sweep, Sweeper
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection, SlotVerdict
from condorlint.pool.startd.slots import Slot, is_dynamic, parent_name, resource_names

_HIGHER = "MY.Rank > MY.CurrentRank"
_AS_HIGH = "MY.Rank >= MY.CurrentRank"


class Contest(NamedTuple):
    """What becomes of the claimed slots that fit a job."""

    by_rank: SlotSet
    by_priority: SlotSet
    refusals: list[SlotRefusal]
    asked: SlotSet  # those for which PREEMPTION_REQUIREMENTS was evaluated
    weighed: SlotSet  # those of them on which it read any attribute


class PreemptionJudge:
    def __init__(self, slots: Sequence[Slot], claimed: SlotGroup, config: Config, sweeper: Sweeper) -> None:
        self._slots = slots
        self._claimed = claimed
        self._sweeper = sweeper
        self._evaluator = sweeper.evaluator
        with watching(config) as reads:
            self._policy = knob_expression(config, PREEMPTION_REQUIREMENTS)
        self.of_policy = reads.certainty
        self._explanations = Explanations(slots)
        self._own: dict[str, SlotSet] = {}

    def contest(self, fitting: SlotSet, job: Ad, submitter: str) -> Contest:
        higher, as_high = (self._on_claimed(test, job) for test in (_HIGHER, _AS_HIGH))
        by_rank = fitting & higher.true
        own = fitting & ~by_rank & self._held_by(submitter)
        others = fitting & ~by_rank & ~own
        lower = others & ~higher.unknown & ~as_high.true
        asked = others & ~higher.unknown & ~lower
        tests = (
            (own, MatchObstacle.SAME_SUBMITTER, _HIGHER, higher),
            (others & higher.unknown, MatchObstacle.EQUAL_RANK, _HIGHER, higher),
            (lower, MatchObstacle.LOWER_RANK, _AS_HIGH, as_high),
        )
        refusals = [
            SlotRefusal(
                slots,
                self._explanations.shared(partial(self._of_rank, obstacle, test, job), obstacle, sweep),
                sweep,
            )
            for slots, obstacle, test, sweep in tests
            if slots
        ]
        forbidden = weighed = 0
        if asked and self._policy is not None:
            policy = knob_sweep(self._sweeper, self._policy, self._claimed, job)
            weighed = asked if policy.reads.of_slot or policy.reads.of_job else 0
            if forbidden := asked & ~policy.true:
                explain = self._explanations.shared(partial(self._of_policy, job), None, higher, policy)
                refusals.append(SlotRefusal(forbidden, explain, policy))
        return Contest(by_rank, asked & ~forbidden, refusals, asked, weighed)

    def _on_claimed(self, test: str, job: Ad) -> Sweep:
        return self._sweeper.sweep(parse(test, self._evaluator.version), MatchSide.SLOT, self._claimed, job)

    @cached_property
    def _by_holder(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for index in self._claimed.indices:
            found.setdefault(self._slots[index].holder or "", []).append(index)
        return found

    def _held_by(self, submitter: str) -> SlotSet:
        if submitter not in self._own:
            lists = (each for holder, each in self._by_holder.items() if is_same_submitter(holder, submitter))
            self._own[submitter] = set_of((index for each in lists for index in each), len(self._slots))
        return self._own[submitter]

    def _of_rank(self, obstacle: MatchObstacle, test: str, job: Ad, index: int) -> tuple[Objection, ...]:
        evaluator, ad = self._evaluator, self._slots[index].ad
        value = evaluator.evaluate(parse(test, evaluator.version), ad, job)
        return (Objection(obstacle, test, value, readings_of(evaluator, ad, job, "Rank", "CurrentRank")),)

    def _of_policy(self, job: Ad, index: int) -> tuple[Objection, ...]:
        policy, slot, obstacle = self._policy, self._slots[index], MatchObstacle.PREEMPTION_REQUIREMENTS
        assert policy is not None
        unmet = tuple(knob_objections(self._evaluator, obstacle, policy, slot, job))
        if not unmet:
            value = policy.value(self._evaluator, slot.ad, job)
            unmet = (Objection(obstacle, policy.text.text, value, (), policy.knob, policy.span),)
        return (*self._of_rank(MatchObstacle.EQUAL_RANK, _HIGHER, job, index), *unmet)

    @cached_property
    def children(self) -> dict[str, list[Slot]]:
        """The dynamic slots of each partitionable one, by its name, those of the lowest rank first."""
        found: dict[str, list[Slot]] = {}
        for slot in sorted((each for each in self._slots if is_dynamic(each.ad)), key=_current_rank):
            found.setdefault(parent_name(slot), []).append(slot)
        return found

    def merged(self, slot: Slot, job: Ad, submitter: str) -> SlotVerdict | None:
        """Return the verdict if a partitionable slot can fit the job by taking back its dynamic slots."""
        rank = self._evaluator.evaluate(my_reference("Rank"), slot.ad, job)
        rank = rank if isinstance(rank, (int, float)) else 0
        merged = slot._replace(ad=slot.ad.copy())
        kind = MatchKind.RANK
        evicted: list[str] = []
        for child in self.children.get(slot.name, ()):
            if (
                _current_rank(child) > rank
                or is_retiring(child.ad)
                or string_in(child.ad, "State") == "Preempting"
            ):
                continue
            if _current_rank(child) == rank:
                if is_same_submitter(child.holder or "", submitter) or not self._allows(child, job):
                    continue
                kind = MatchKind.PRIORITY
            evicted.append(child.name)
            for name in resource_names(slot.ad):
                total = (number_in(merged.ad, name) or 0) + (number_in(child.ad, name) or 0)
                merged.ad.set(name, text_of_value(total, self._evaluator.version))
            if self._accepts(merged.ad, job) and self._accepts(job, merged.ad):
                return SlotVerdict(merged, kind, evicts=tuple(evicted))
        return None

    def _allows(self, slot: Slot, job: Ad) -> bool:
        return self._policy is not None and self._policy.value(self._evaluator, slot.ad, job) is True

    def _accepts(self, my: Ad, target: Ad) -> bool:
        return truth(self._evaluator.evaluate(my_reference("Requirements"), my, target)) is True


def is_retiring(slot: Ad) -> bool:
    return (number_in(slot, "RetirementTimeRemaining") or 0) > 0


def _current_rank(slot: Slot) -> float:
    return number_in(slot.ad, "CurrentRank") or 0
