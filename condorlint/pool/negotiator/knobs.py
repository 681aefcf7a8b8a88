"""The negotiator's expressions."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import Unknown, truth
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import KnobExpression, knob_expression
from condorlint.pool.negotiator.slot_sets import SlotGroup
from condorlint.pool.negotiator.sweeps import NOTHING_READ, MatchSide, Sweep, Sweeper
from condorlint.pool.startd.slots import Slot

PRE_JOB_RANK = "NEGOTIATOR_PRE_JOB_RANK"
POST_JOB_RANK = "NEGOTIATOR_POST_JOB_RANK"
PREEMPTION_RANK = "PREEMPTION_RANK"
PREEMPTION_REQUIREMENTS = "PREEMPTION_REQUIREMENTS"
SLOT_CONSTRAINT = "NEGOTIATOR_SLOT_CONSTRAINT"
JOB_CONSTRAINT = "NEGOTIATOR_JOB_CONSTRAINT"
MATCH_KNOBS = (PREEMPTION_REQUIREMENTS, PREEMPTION_RANK, PRE_JOB_RANK, POST_JOB_RANK)

_PLAIN = r'"[ !#-\[\]-~]*"|-?[0-9]+(?:\.[0-9]+)?|true|false'
_ITEM = rf" *(?:{_PLAIN}|undefined) *"
# Besides plain constants, the forms of AddressV1 and of lists such as ChildCpus.
_CONSTANT = rf'{_PLAIN}|"\{{\[ p=[ -~]*\]\}}"|\{{(?:{_ITEM}(?:,{_ITEM})*| *)\}}'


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


def knob_sweep(sweeper: Sweeper, knob: KnobExpression, group: SlotGroup, job: Ad | None) -> Sweep:
    """Evaluate one of the negotiator's expressions, with each slot as MY."""
    if knob.node is not None:
        return sweeper.sweep(knob.node, MatchSide.SLOT, group, job)
    classes = group.alike_in(frozenset())
    return Sweep(classes, [knob.value(sweeper.evaluator, Ad())] * len(classes.members), NOTHING_READ)


def visible_slots(slots: Sequence[Slot], config: Config, evaluator: Evaluator) -> list[Slot]:
    """Return the slots for which NEGOTIATOR_SLOT_CONSTRAINT is true or unknown, after `as_fetched`.

    Of slots that differ only in constants, and so refer to the same names, only the first is returned.
    """
    constraint = knob_expression(config, SLOT_CONSTRAINT)
    if constraint is not None:
        verdicts = (truth(constraint.value(evaluator, slot.ad)) for slot in slots)
        slots = [slot for slot, each in zip(slots, verdicts) if each is True or isinstance(each, Unknown)]
    return list(map(as_fetched, _distinct(slots)))


def _distinct(slots: Sequence[Slot]) -> Iterable[Slot]:
    constants: set[Entry] = set()
    expressions: set[Entry] = set()
    first: dict[tuple[object, ...], Slot] = {}
    is_constant = re.compile(_CONSTANT).fullmatch
    for slot in slots:
        own = set(slot.ad.entries.values()) - constants
        for entry in own - expressions:
            (constants if is_constant(entry[1]) else expressions).add(entry)
        likeness = (tuple(slot.ad.entries), frozenset(own & expressions), id(slot.settings), slot.certainty)
        first.setdefault(likeness, slot)
    return first.values()
