"""Sets of slots that a job cannot have. The reason on any one slot is worked out only when it is shown."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from condorlint.pool.negotiator.slot_sets import SlotSet
from condorlint.pool.negotiator.sweeps import MatchSide, Sweep
from condorlint.pool.negotiator.verdicts import Objection
from condorlint.pool.startd.slots import Slot

Explainer = Callable[[int], tuple[Objection, ...]]  # gives the objections of the slot with an index

_MAX_EXPLAINED = 100_000


class SlotRefusal(NamedTuple):
    """Slots that a job cannot have, for one reason."""

    slots: SlotSet
    explain: Explainer
    sweep: Sweep | None = None  # of the condition that fails
    side: MatchSide | None = None  # whose Requirements have that condition
    resource: str | None = None  # what all these slots have too little of

    @property
    def unknown(self) -> SlotSet:
        """The slots on which the condition may hold after all."""
        return self.slots & self.sweep.unknown if self.sweep else 0


class Explanations:
    """Remembers objections, for the slots and the jobs that are alike in what a condition read."""

    def __init__(self, slots: Sequence[Slot]) -> None:
        self._slots = slots
        self._known: dict[tuple[object, ...], tuple[Objection, ...]] = {}

    def shared(
        self, explain: Explainer, label: Hashable, sweep: Sweep, other: Sweep | None = None
    ) -> Explainer:
        """Return `explain`, made to run once for each class of the sweeps. `label` is all else it reads."""
        known, slots = self._known, self._slots

        def recall(index: int) -> tuple[Objection, ...]:
            numbers = sweep.classes.number_of[index], other and other.classes.number_of[index]
            key = (sweep, other, numbers, label, id(slots[index].settings))
            found = known.get(key)
            if found is None:
                if len(known) >= _MAX_EXPLAINED:
                    known.clear()
                found = known[key] = explain(index)
            return found

        return recall


def refused_by(refusals: Iterable[SlotRefusal]) -> SlotSet:
    return reduce(or_, (each.slots for each in refusals), 0)


def open_questions(refusals: Sequence[SlotRefusal]) -> list[str]:
    """Return the labels of the unknown values without which a refused slot might do."""
    settled = reduce(or_, (each.slots & ~each.unknown for each in refusals), 0)
    return [
        label for each in refusals if each.sweep for label in each.sweep.unknowns_on(each.slots & ~settled)
    ]


def first_refusals(refusals: Sequence[SlotRefusal]) -> Iterator[SlotRefusal]:
    """Narrow each refusal to the slots where it decides its side: the first that is false, as `&&` stops."""
    for side in (None, MatchSide.SLOT, MatchSide.JOB):
        own = [(each, each.sweep.undefined if each.sweep else 0) for each in refusals if each.side is side]
        told = 0
        for each, undefined in own:
            if slots := each.slots & ~(undefined | each.unknown | told):
                told |= slots
                yield each._replace(slots=slots)
        refused = told
        for each, undefined in own:
            if slots := each.slots & undefined & ~refused:
                told |= slots
                yield each._replace(slots=slots)
        for each, _ in own:
            if slots := each.unknown & ~told:
                told |= slots
                yield each._replace(slots=slots)
