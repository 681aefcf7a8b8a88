"""Which slots a job could have: free ones, or those whose holder it would preempt."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import literal_in, string_in
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.consumption import consuming_requests, has_consumption_policy
from condorlint.pool.negotiator.knobs import SLOT_CONSTRAINT, knob_sweep
from condorlint.pool.negotiator.objections import knob_objections, readings_of
from condorlint.pool.negotiator.preemption import Contest, PreemptionJudge, is_retiring
from condorlint.pool.negotiator.refusals import Explanations, SlotRefusal, first_refusals, refused_by
from condorlint.pool.negotiator.requirements import RequirementsJudge
from condorlint.pool.negotiator.slot_sets import SlotGroup, SlotSet, indices_in, set_of
from condorlint.pool.negotiator.sweeps import MatchSide, Sweeper
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection, SlotVerdict
from condorlint.pool.startd.slots import Slot, is_dynamic, is_partitionable
from condorlint.source.certainty import CERTAIN, Certainty

_NO_CONTEST = Contest(0, 0, [], 0, 0)


class Examination(NamedTuple):
    """What the negotiator makes of every slot for one job."""

    job: Ad
    kinds: dict[MatchKind, SlotSet]  # the slots that the job could have
    merged: dict[int, SlotVerdict]  # those of them that would first take back their dynamic slots
    mismatches: list[SlotRefusal]  # every condition that fails, so a slot can be in several
    other_refusals: list[SlotRefusal]  # by a slot's claim, a limit or a quota
    contested: SlotSet  # the claimed slots for which a submitter's priority can count
    certainty: Certainty  # of the knobs that were read
    hoped: Sequence[SlotRefusal] = ()  # conditions of unknown value that are taken as met

    @property
    def candidates(self) -> SlotSet:
        return self.kinds[MatchKind.FREE] | self.kinds[MatchKind.RANK] | self.kinds[MatchKind.PRIORITY]

    @property
    def hopes(self) -> list[str]:
        """The labels of the unknown values on which any candidate rests."""
        found = (each.sweep.unknowns_on(each.slots & self.candidates) for each in self.hoped if each.sweep)
        return [label for labels in found for label in labels]

    @property
    def has_sure_candidate(self) -> bool:
        return bool(self.candidates & ~refused_by(self.hoped))

    def without(self, refusals: Sequence[SlotRefusal], certainty: Certainty) -> Examination:
        """Return the examination with some candidates turned down."""
        refused = refused_by(refusals)
        return self._replace(
            kinds={kind: slots & ~refused for kind, slots in self.kinds.items()},
            merged={index: each for index, each in self.merged.items() if not refused >> index & 1},
            other_refusals=[*self.other_refusals, *refusals],
            certainty=self.certainty | certainty,
        )

    def verdicts(self, slots: Sequence[Slot]) -> list[SlotVerdict]:
        """Return the verdict on each slot, with its reasons."""
        kinds: list[MatchKind | None] = [None] * len(slots)
        for kind, members in self.kinds.items():
            for index in indices_in(members):
                kinds[index] = kind
        objections: list[tuple[Objection, ...]] = [()] * len(slots)
        for refusal in (*first_refusals(self.mismatches), *self.other_refusals):
            for index in indices_in(refusal.slots):
                objections[index] += refusal.explain(index)
        verdicts = list(map(SlotVerdict, slots, kinds, objections))
        for index, verdict in self.merged.items():
            verdicts[index] = verdict
        return verdicts


class SlotExaminer:
    """Decides which slots a job could have. The slots' ads must already describe their holders."""

    def __init__(
        self,
        slots: Sequence[Slot],
        config: Config,
        sweeper: Sweeper,
        is_hopeful: bool,
        drained: list[int] | None = None,
    ) -> None:
        """`is_hopeful` takes a requirement of unknown value as met.

        `drained` are the slots that remain of a drained pool. Hidden ones among them are judged too, to tell
        whether NEGOTIATOR_SLOT_CONSTRAINT is all that stands in the way.
        """
        self.is_hopeful = is_hopeful
        self.slots = slots
        self._sweeper = sweeper
        ads = [slot.ad for slot in slots]
        self.everyone = SlotGroup(ads, list(range(len(ads))) if drained is None else drained)
        with watching(config) as reads:
            self._preempts = config.boolean("NEGOTIATOR_CONSIDER_PREEMPTION", True)
            self._preempts_early = config.boolean("NEGOTIATOR_CONSIDER_EARLY_PREEMPTION", False)
            self._merges_slots = config.boolean("ALLOW_PSLOT_PREEMPTION", False)
        is_in_use = any(slot.holder or is_retiring(slot.ad) for slot in slots)
        self._certainty = reads.certainty if is_in_use else CERTAIN
        self._hidden = list(self._constrained(config))
        judged = self.everyone.slots & ~refused_by(self._hidden if drained is None else ())
        self._withdrawn = list(self._unavailable(judged))
        offered = indices_in(judged & ~refused_by(self._withdrawn))
        self.offered = SlotGroup(ads, offered)
        self.claimed = SlotGroup(ads, [index for index in offered if self._preempts and slots[index].holder])
        self._consuming = SlotGroup(ads, [index for index in offered if has_consumption_policy(ads[index])])
        self.requirements = RequirementsJudge(slots, self.offered, sweeper)
        self._preemption = PreemptionJudge(slots, self.claimed, config, sweeper)

    def examine(self, job: Ad, submitter: str) -> Examination:
        mismatches, hoped = self._all_mismatches(job)
        fitting = self.offered.slots & ~refused_by(mismatches)
        claimed = fitting & self.claimed.slots
        contest = self._preemption.contest(claimed, job, submitter) if claimed else _NO_CONTEST
        kinds = {
            MatchKind.FREE: fitting & ~claimed,
            MatchKind.RANK: contest.by_rank,
            MatchKind.PRIORITY: contest.by_priority,
        }
        merges = self._merges_slots and self._preempts
        merged = dict(self._merged(self.offered.slots & ~fitting, job, submitter)) if merges else {}
        for index, verdict in merged.items():
            kinds[verdict.kind or MatchKind.RANK] |= 1 << index
        if merged:
            taken = set_of(merged, len(self.slots))
            mismatches = [each._replace(slots=each.slots & ~taken) for each in mismatches]
        contested = kinds[MatchKind.RANK] | kinds[MatchKind.PRIORITY]
        certainty = self._certainty | (self._preemption.of_policy if contest.asked or merges else CERTAIN)
        others = [*self._withdrawn, *contest.refusals]
        return Examination(
            job, kinds, merged, mismatches, others, contested | contest.weighed, certainty, hoped
        )

    def _all_mismatches(self, job: Ad) -> tuple[list[SlotRefusal], list[SlotRefusal]]:
        """Return the conditions that fail, and those of unknown value that are taken as met."""
        failing, hoped = list(self._hidden), []
        hidden = refused_by(self._hidden)
        for each in self._mismatches(job):
            excused = each.unknown if self.is_hopeful and each.side else 0
            if excused:
                hoped.append(each._replace(slots=excused))
            if hidden and each.sweep and each.side is MatchSide.SLOT:
                excused |= hidden & each.sweep.undefined  # What only hidden slots read is not sent.
            failing.append(each._replace(slots=each.slots & ~excused) if excused else each)
        return failing, hoped

    def _mismatches(self, job: Ad) -> Iterator[SlotRefusal]:
        yield from self.requirements.refusals(job, self.offered.slots & ~self._consuming.slots)
        for found in consuming_requests(self._sweeper, self._consuming, job):
            if isinstance(found, SlotRefusal):
                yield from self.requirements.by_shortage(found, job)
            else:
                slots, request = found
                yield from self.requirements.refusals(request, slots)

    def _merged(self, unfit: SlotSet, job: Ad, submitter: str) -> Iterator[tuple[int, SlotVerdict]]:
        for index in indices_in(unfit):
            slot = self.slots[index]
            if slot.name in self._preemption.children and (
                verdict := self._preemption.merged(slot, job, submitter)
            ):
                yield index, verdict

    def _constrained(self, config: Config) -> Iterator[SlotRefusal]:
        """Yield the slots that NEGOTIATOR_SLOT_CONSTRAINT hides."""
        with watching(config) as reads:
            constraint = knob_expression(config, SLOT_CONSTRAINT)
        self._certainty |= reads.certainty
        if constraint is None or constraint.node is None:
            return
        evaluator, obstacle = self._sweeper.evaluator, MatchObstacle.SLOT_CONSTRAINT
        sweep = knob_sweep(self._sweeper, constraint, self.everyone, None)

        def explain(index: int) -> tuple[Objection, ...]:
            found = tuple(knob_objections(evaluator, obstacle, constraint, self.slots[index], None))
            return found or (Objection(obstacle, holder=constraint.knob, span=constraint.span),)

        if sweep.failing:
            yield SlotRefusal(sweep.failing, Explanations(self.slots).shared(explain, None, sweep), sweep)

    def _unavailable(self, visible: SlotSet) -> Iterator[SlotRefusal]:
        """Yield the slots that their claims keep from every job."""
        found: dict[MatchObstacle | None, list[int]] = {}
        for index in indices_in(visible):
            found.setdefault(self._claim_obstacle(self.slots[index].ad), []).append(index)
        for obstacle, indices in found.items():
            if obstacle is not None:
                explain = cache(partial(self._of_claim, obstacle))
                yield SlotRefusal(set_of(indices, len(self.slots)), explain)

    def _claim_obstacle(self, ad: Ad) -> MatchObstacle | None:
        if not self._preempts:
            if string_in(ad, "State") in ("Claimed", "Preempting") and not is_partitionable(ad):
                return MatchObstacle.NO_PREEMPTION
        elif is_retiring(ad) and not self._preempts_early:
            return MatchObstacle.RETIRING
        if self._merges_slots and is_dynamic(ad) and literal_in(ad, "PslotRollupInformation") is True:
            return MatchObstacle.PART_OF_MACHINE
        return None

    def _of_claim(self, obstacle: MatchObstacle, index: int) -> tuple[Objection, ...]:
        names = ["RetirementTimeRemaining"] if obstacle is MatchObstacle.RETIRING else []
        readings = readings_of(self._sweeper.evaluator, self.slots[index].ad, Ad(), *names)
        return (Objection(obstacle, readings=readings),)
