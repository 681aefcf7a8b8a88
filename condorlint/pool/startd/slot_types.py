"""The slot types that a startd is told to make, whatever the machine."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.knobs import Definition
from condorlint.config.watching import watching
from condorlint.pool.knob_numbers import KnobNumber, KnobNumbers
from condorlint.pool.startd.shares import ResourceShare, shares_of
from condorlint.pool.startd.totals import knobs_matching
from condorlint.source.certainty import CERTAIN, Certainty

KNOB_FAMILIES = ("MACHINE_RESOURCE_", "NUM_SLOTS_TYPE_", "SLOT")


class SlotType(NamedTuple):
    number: int  # 0 for the equal slots of a machine with no types
    wanted: KnobNumber  # how many; its value is None if that is unknown
    definition: Definition | None  # of its shares
    shares: list[ResourceShare]
    is_partitionable: bool
    is_backfill: bool
    certainty: Certainty = CERTAIN  # of its shares

    @property
    def title(self) -> str:
        return f"slot type {self.number}" if self.number else "the default slot type"


class SlotTypes(NamedTuple):
    made: list[SlotType]  # in the order of their slots
    above_limit: list[SlotType]  # counted, but above MAX_SLOT_TYPES
    uncounted: dict[int, list[Definition]]  # those that are described, but have no count at all


def slot_types(numbers: KnobNumbers) -> SlotTypes:
    config = numbers.config
    named = knobs_matching(config, r"(?i)(?:NUM_SLOTS|SLOT)_TYPE_([1-9][0-9]{0,5})(?:_PARTITIONABLE)?")
    limit = numbers.integer("MAX_SLOT_TYPES", 10).value
    found = SlotTypes([], [], {})
    for number in sorted(set(map(int, named))):
        is_read = limit is None or number <= limit
        reader = numbers if is_read else KnobNumbers(config)
        wanted = reader.integer(f"NUM_SLOTS_TYPE_{number}", 0)
        if wanted.value != 0:
            (found.made if is_read else found.above_limit).append(_typed(reader, number, wanted))
        elif wanted.definition is None:
            knobs = (f"SLOT_TYPE_{number}", f"SLOT_TYPE_{number}_PARTITIONABLE")
            found.uncounted[number] = list(filter(None, map(config.definition, knobs)))
    return found._replace(made=list(_within_their_sum(numbers, found.made)) or [_equal_slots(numbers)])


def _typed(numbers: KnobNumbers, number: int, wanted: KnobNumber) -> SlotType:
    config, knob = numbers.config, f"SLOT_TYPE_{number}"
    with watching(config) as reads:
        value = config.value(knob)
        definition = config.definition(knob)
    return SlotType(
        number,
        wanted,
        definition,
        shares_of(value, config.version),
        KnobNumbers(config).boolean(f"{knob}_PARTITIONABLE", False),  # A bad value is not refused.
        numbers.boolean(f"{knob}_BACKFILL", False),
        reads.own | config.unknowns.within(value.text),
    )


def _equal_slots(numbers: KnobNumbers) -> SlotType:
    by_default = behaves(numbers.config.version, "stock-slot-is-partitionable")
    is_partitionable = numbers.boolean("SLOT_TYPE_0_PARTITIONABLE", by_default)
    wanted = numbers.integer("NUM_SLOTS", 1, lowest=0)
    if wanted.definition is None and not is_partitionable:
        wanted = numbers.integer("NUM_CPUS", 0)
    return SlotType(0, wanted, None, [], is_partitionable, numbers.boolean("SLOT_TYPE_0_BACKFILL", False))


def _within_their_sum(numbers: KnobNumbers, types: list[SlotType]) -> Iterator[SlotType]:
    """The startd makes no more slots than the counts add up to, so a negative count costs other slots."""
    counts = [each.wanted.value for each in types]
    room = math.inf if None in counts else sum(filter(None, counts))
    for each in types:
        count, definition = each.wanted.value, each.wanted.definition
        if count is not None and count < 0 and room < 0 and definition is not None:
            numbers.refuse(definition.knob, f"{definition.name} is negative", definition.written.span())
        kept = None if count is None else max(min(count, room), 0)
        room -= kept or 0
        yield each._replace(wanted=each.wanted._replace(value=kept))
