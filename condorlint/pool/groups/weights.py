"""The units in which quotas are counted: the size of a pool, and the demand of a job."""

from __future__ import annotations

import math
from collections.abc import Iterable

from condorlint.catalog.jobs import IDLE, RUNNING, SENDING_OUTPUT, WITHOUT_SLOT
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Reference
from condorlint.classad.values import Unknown, truth
from condorlint.config.configuration import Config
from condorlint.pool.ad_values import number_in
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.knob_numbers import KnobNumbers
from condorlint.pool.startd.slots import STANDARD_RESOURCES, is_partitionable
from condorlint.source.certainty import CERTAIN, Certainty

_SLOT_WEIGHT = Reference(0, 0, "SlotWeight")
_AS_REQUESTED = Ad.of({name: f"TARGET.Request{name}" for name in STANDARD_RESOURCES})


def slot_weight(slot: Ad, evaluator: Evaluator) -> float:
    weight = evaluator.evaluate(_SLOT_WEIGHT, slot)
    return weight if isinstance(weight, (int, float)) and math.isfinite(weight) else 1


def pool_size(slots: Iterable[Ad], config: Config, evaluator: Evaluator) -> tuple[float, Certainty]:
    """Return what the negotiator divides. Without weights, a slot counts 1, or its free cores."""
    tests = [
        knob_expression(config, "NEGOTIATOR_SLOT_CONSTRAINT"),
        knob_expression(config, "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT")
        or knob_expression(config, "GROUP_DYNAMIC_MACH_CONSTRAINT"),
    ]
    in_force = [each for each in tests if each is not None and (each.node is not None or each.is_unknown)]
    is_weighted = KnobNumbers(config).boolean("NEGOTIATOR_USE_SLOT_WEIGHTS", True)
    size, certainty = 0.0, CERTAIN
    for ad in slots:
        values = [each.value(evaluator, ad) for each in in_force]
        for value in (each for each in values if isinstance(each, Unknown)):
            certainty |= config.unknowns.about(value.reasons)
        if all(isinstance(each, Unknown) or truth(each) is True for each in values):
            unweighted = (number_in(ad, "Cpus") or 0) if is_partitionable(ad) else 1
            size += slot_weight(ad, evaluator) if is_weighted else unweighted
    return size, certainty


class JobWeigher:
    """How much a job adds to its group's demand, as the schedd reports it to the negotiator."""

    def __init__(self, schedd: Config, negotiator: Config, evaluator: Evaluator) -> None:
        self._config = schedd
        self._evaluator = evaluator
        self._is_weighted = negotiator.boolean("NEGOTIATOR_USE_WEIGHTED_DEMAND", True) and schedd.boolean(
            "SCHEDD_USE_SLOT_WEIGHT", True
        )
        self._own = knob_expression(schedd, "SCHEDD_SLOT_WEIGHT")
        self._of_slots = knob_expression(schedd, "SLOT_WEIGHT")
        self.certainty = CERTAIN  # of the weights so far

    def weight(self, job: Ad) -> float | None:
        """Return None for a job that neither holds a slot nor waits for one."""
        status, universe = number_in(job, "JobStatus") or IDLE, number_in(job, "JobUniverse")
        if status not in (IDLE, RUNNING, SENDING_OUTPUT) or universe in WITHOUT_SLOT:
            return None
        return max(number_in(job, "MaxHosts") or 1, 1) * (self._weighed(job) if self._is_weighted else 1)

    def _weighed(self, job: Ad) -> float:
        if self._own is not None:
            value = self._own.value(self._evaluator, job)
        elif self._of_slots is not None:
            value = self._of_slots.value(self._evaluator, _AS_REQUESTED, job)
        else:
            return 1
        if isinstance(value, Unknown):
            self.certainty |= self._config.unknowns.about(value.reasons)
        return max(value, 0) if isinstance(value, (int, float)) and math.isfinite(value) else 1
