"""The slots that come nearest to taking a job, and what each lacks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.values import Value
from condorlint.pool.ad_values import number_in
from condorlint.pool.negotiator.candidates import Examination, SlotExaminer
from condorlint.pool.negotiator.refusals import SlotRefusal, refused_by
from condorlint.pool.negotiator.slot_sets import SlotSet, first_in, indices_in, size_of
from condorlint.pool.negotiator.sweeps import Sweep
from condorlint.pool.negotiator.verdicts import Objection
from condorlint.pool.startd.slots import Slot, is_partitionable

_MAX_MISSES = 3
_MAX_FAULTS = 4
_MAX_COMPARED = 40  # slots whose devices are looked at, to find the one that comes closest


class Shortage(NamedTuple):
    resource: str
    wanted: float
    had: float
    is_most: bool  # No slot of the pool has more.


class NearMiss(NamedTuple):
    """Slots that fail in the same few ways, with the values of the one that comes closest."""

    slot: str
    slots: int
    is_machine: bool  # The slot holds all that its machine has.
    shortages: tuple[Shortage, ...]
    objections: tuple[Objection, ...]  # those that are not about a shortage


class _Fault(NamedTuple):
    """One way to fail. A shortage is one fault, although both sides' Requirements test for it."""

    slots: SlotSet
    resource: str | None = None
    refusal: SlotRefusal | None = None


def nearest_misses(examiner: SlotExaminer, found: Examination, among: SlotSet) -> tuple[NearMiss, ...]:
    """Return the slots of `among` with the fewest faults, the largest set of them first."""
    faults = list(_faults(found.mismatches, among))
    weights = [each.slots for each in faults]
    for fault in faults:  # A slot with no GPU at all is further off than one whose GPU is too old.
        if fault.resource:
            _, had = examiner.requirements.amounts(fault.resource, found.job)
            weights.append(fault.slots & had.failing)
    nearest = _in_fewest(weights)
    misses: list[NearMiss] = []
    while nearest and len(misses) < _MAX_MISSES:
        slots, own = _commonest(faults, nearest)
        misses.append(_miss(examiner, found.job, slots, own))
        nearest &= ~slots
    return tuple(misses)


def _faults(refusals: Sequence[SlotRefusal], among: SlotSet) -> Iterator[_Fault]:
    by_resource: dict[str, list[SlotRefusal]] = {}
    for each in refusals:
        if each.resource and each.slots & among:
            by_resource.setdefault(each.resource.lower(), []).append(each)
    for own in by_resource.values():
        yield _Fault(refused_by(own) & among, own[0].resource)
    for each in refusals:
        if not each.resource and each.slots & among:
            yield _Fault(each.slots & among, refusal=each)


def _in_fewest(sets: Sequence[SlotSet]) -> SlotSet:
    """Return the slots that are in the fewest of the sets, but in at least one."""
    at_least = [0] * (_MAX_FAULTS + 2)  # at index n, the slots that are in more than n
    for slots in sets:
        for number in range(len(at_least) - 1, 0, -1):
            at_least[number] |= at_least[number - 1] & slots
        at_least[0] |= slots
    return next(filter(None, (some & ~more for some, more in zip(at_least, [*at_least[1:], 0]))), 0)


def _commonest(faults: Sequence[_Fault], slots: SlotSet) -> tuple[SlotSet, list[_Fault]]:
    """Narrow the slots to those that share their commonest faults, and return those faults in order."""
    left = list(range(len(faults)))
    taken: list[int] = []
    while len(taken) < _MAX_FAULTS and (left := [each for each in left if faults[each].slots & slots]):
        sizes = [size_of(faults[each].slots & slots) for each in left]
        taken.append(left.pop(sizes.index(max(sizes))))
        slots &= faults[taken[-1]].slots
    return slots, [faults[each] for each in sorted(taken)]


def _miss(examiner: SlotExaminer, job: Ad, slots: SlotSet, faults: Sequence[_Fault]) -> NearMiss:
    amounts = {
        each.resource: examiner.requirements.amounts(each.resource, job) for each in faults if each.resource
    }
    refusals = [each.refusal for each in faults if each.refusal]
    index = _roomiest(slots, list(amounts.values())) if amounts else _closest(slots, refusals[0])
    shortages = []
    for resource, (wanted, had) in amounts.items():
        own = _number(had.value_on(index))
        is_most = own >= max(map(_number, had.values))
        shortages.append(Shortage(resource, _number(wanted.value_on(index)), own, is_most))
    objections = tuple(objection for each in refusals for objection in each.explain(index))
    slot = examiner.slots[index]
    return NearMiss(slot.name, size_of(slots), _is_machine(slot, amounts), tuple(shortages), objections)


def _roomiest(slots: SlotSet, amounts: Sequence[tuple[Sweep, Sweep]]) -> int:
    """Return the slot that has the largest share of what it is short of."""
    first = first_in(slots)
    shares = []
    indices = indices_in(slots)
    for wanted, had in amounts:
        whole = _number(wanted.value_on(first)) or 1
        by_class = [_number(each) / whole for each in had.values]
        shares.append(map(by_class.__getitem__, map(had.classes.number_of.__getitem__, indices)))
    totals = list(map(sum, zip(*shares)))
    return indices[totals.index(max(totals))]


def _closest(slots: SlotSet, refusal: SlotRefusal) -> int:
    """Return the first slot; or if a test of devices fails, the one whose device misses by the least."""
    first = first_in(slots)
    if not any(each.devices for each in refusal.explain(first)):
        return first
    return min(indices_in(slots)[:_MAX_COMPARED], key=lambda index: _device_gap(refusal.explain(index)))


def _device_gap(objections: Sequence[Objection]) -> float:
    return min((miss.gap for each in objections for miss in each.devices), default=float("inf"))


def _is_machine(slot: Slot, resources: Iterable[str]) -> bool:
    amounts = (
        (number_in(slot.ad, f"Total{name}"), number_in(slot.ad, f"TotalSlot{name}")) for name in resources
    )
    return is_partitionable(slot.ad) and all((whole or 0) <= (own or 0) for whole, own in amounts)


def _number(value: Value) -> float:
    return value if isinstance(value, (int, float)) else 0
