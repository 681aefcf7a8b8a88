"""Consumption policies: a partitionable slot decides how much of itself a job takes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Chain, Node
from condorlint.pool.negotiator.objections import my_reference, readings_of
from condorlint.pool.negotiator.refusals import SlotRefusal
from condorlint.pool.negotiator.slot_sets import SlotGroup, SlotSet, first_in, set_of
from condorlint.pool.negotiator.sweeps import MatchSide, Sweeper
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.pool.startd.slots import is_partitionable, resource_names


def has_consumption_policy(slot: Ad) -> bool:
    return is_partitionable(slot) and all(f"Consumption{name}" in slot for name in resource_names(slot))


def consuming_requests(
    sweeper: Sweeper, group: SlotGroup, job: Ad
) -> Iterator[tuple[SlotSet, Ad] | SlotRefusal]:
    """Divide slots that have a consumption policy by what the job would consume, or by why it cannot."""
    evaluator = sweeper.evaluator
    for part in group.alike_in(frozenset(["machineresources"])).subgroups:
        ads, left = part.ads, part.slots
        resources = resource_names(ads[part.indices[0]])
        asking, explain = _asking(job, resources), partial(_objections, evaluator, ads, job)
        taken = [
            sweeper.sweep(my_reference(f"Consumption{name}"), MatchSide.SLOT, part, asking)
            for name in resources
        ]
        for name in resources:
            fits = sweeper.sweep(_fit_test(name), MatchSide.SLOT, part, asking)
            if slots := left & fits.failing:
                left &= ~slots
                yield SlotRefusal(slots, explain, fits, resource=name if name.isidentifier() else None)
        variants: dict[str, list[int]] = {}
        for members in part.alike_in(frozenset().union(*(each.reads.of_slot for each in taken))).members:
            variants.setdefault(repr([each.value_on(members[0]) for each in taken]), []).extend(members)
        for members in variants.values():
            if slots := left & set_of(members, len(ads)):
                request = _apply_policy(evaluator, ads[first_in(slots)], job)
                yield SlotRefusal(slots, explain) if isinstance(request, Objection) else (slots, request)


@lru_cache(maxsize=64)
def _fit_test(resource: str) -> Node:
    return Chain(0, 0, (my_reference(f"Consumption{resource}"), my_reference(resource)), ("<=",))


def _asking(job: Ad, resources: Sequence[str]) -> Ad:
    asking = job.copy()
    for name in resources:
        asking.set(f"Request{name}", job.text(f"Request{name}") or "0")
    return asking


def _objections(evaluator: Evaluator, ads: Sequence[Ad], job: Ad, index: int) -> tuple[Objection, ...]:
    found = _apply_policy(evaluator, ads[index], job)
    return (found if isinstance(found, Objection) else Objection(MatchObstacle.CONSUMPTION),)


def _apply_policy(evaluator: Evaluator, slot: Ad, job: Ad) -> Ad | Objection:
    """The job with its requests replaced by what it would consume, or why the slot cannot give that."""
    resources = resource_names(slot)
    asking = _asking(job, resources)
    request = job.copy()
    takes_something = False
    for name in resources:
        readings = readings_of(evaluator, slot, asking, f"Consumption{name}", name)
        wanted, available = (reading.value for reading in readings)
        if not isinstance(wanted, (int, float)) or not isinstance(available, (int, float)):
            return Objection(MatchObstacle.CONSUMPTION, f"Consumption{name} <= {name}", wanted, readings)
        if not 0 <= wanted <= available:
            return Objection(MatchObstacle.CONSUMPTION, f"Consumption{name} <= {name}", False, readings)
        takes_something |= wanted > 0
        if given := job.text(f"Request{name}"):
            request.set(f"_cp_orig_Request{name}", given)
        request.set(f"Request{name}", text_of_value(wanted, evaluator.version))
    if not takes_something:
        return Objection(
            MatchObstacle.CONSUMPTION, " || ".join(f"Consumption{name} > 0" for name in resources)
        )
    return request
