"""The negotiator's expressions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import Unknown, truth
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.startd.slots import Slot

PRE_JOB_RANK = "NEGOTIATOR_PRE_JOB_RANK"
POST_JOB_RANK = "NEGOTIATOR_POST_JOB_RANK"
PREEMPTION_RANK = "PREEMPTION_RANK"
PREEMPTION_REQUIREMENTS = "PREEMPTION_REQUIREMENTS"
SLOT_CONSTRAINT = "NEGOTIATOR_SLOT_CONSTRAINT"
JOB_CONSTRAINT = "NEGOTIATOR_JOB_CONSTRAINT"
MATCH_KNOBS = (PREEMPTION_REQUIREMENTS, PREEMPTION_RANK, PRE_JOB_RANK, POST_JOB_RANK)


class DaemonConfigs(NamedTuple):
    """The configuration of each daemon that has a say in a match."""

    startd: Config
    negotiator: Config
    schedd: Config


def as_fetched(slot: Slot) -> Slot:
    """A copy of the slot with what the negotiator changes in every ad that it gets from the collector."""
    ad = slot.ad.copy()
    ad.set("MachineMatchCount", "0")
    if own := ad.text("NegotiatorRequirements"):
        ad.set("Requirements", own)
        return slot._replace(
            ad=ad, settings={key: each for key, each in slot.settings.items() if key != "requirements"}
        )
    return slot._replace(ad=ad)


def visible_slots(slots: Sequence[Slot], config: Config, evaluator: Evaluator) -> list[Slot]:
    """Return the slots for which NEGOTIATOR_SLOT_CONSTRAINT is true or unknown, after `as_fetched`."""
    constraint = knob_expression(config, SLOT_CONSTRAINT)
    if constraint is None:
        return list(map(as_fetched, slots))
    verdicts = (truth(constraint.value(evaluator, slot.ad)) for slot in slots)
    return [
        as_fetched(slot)
        for slot, verdict in zip(slots, verdicts)
        if verdict is True or isinstance(verdict, Unknown)
    ]
