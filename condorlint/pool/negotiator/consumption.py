"""Consumption policies: a partitionable slot decides how much of itself a job takes."""

from __future__ import annotations

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.pool.negotiator.objections import readings_of
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.pool.startd.slots import is_partitionable, resources_of


def has_consumption_policy(slot: Ad) -> bool:
    return is_partitionable(slot) and all(f"Consumption{name}" in slot for name in resources_of(slot))


def apply_consumption_policy(evaluator: Evaluator, slot: Ad, job: Ad) -> Ad | Objection:
    """The job with its requests replaced by what it would consume, or why the slot cannot give that."""
    resources = resources_of(slot)
    asking = job.copy()
    for name in resources:
        asking.set(f"Request{name}", job.text(f"Request{name}") or "0")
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
