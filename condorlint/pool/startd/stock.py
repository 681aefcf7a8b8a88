"""The slots of an idle machine, from its configuration alone."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from condorlint.catalog.attributes import RESOURCE_PREFIXES
from condorlint.catalog.tables import read_table
from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.config.numbers import read_boolean
from condorlint.config.options import Purpose
from condorlint.config.watching import watching
from condorlint.pool.knob_numbers import KnobNumbers
from condorlint.pool.startd.policy import SlotPolicy
from condorlint.pool.startd.slot_types import KNOB_FAMILIES, slot_types
from condorlint.pool.startd.slots import Slot, SlotShape
from condorlint.pool.startd.totals import custom_resources, knobs_matching
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.holes import hole

MACHINE_FACT = hole("a fact of the machine")  # a constant, so it refers to nothing


class StockSlots(NamedTuple):
    slots: list[Slot]  # one of each kind; what only the machine knows, such as Memory, is `MACHINE_FACT`
    certainty: Certainty  # of which attributes they have


def stock_slots(config: Config) -> StockSlots:
    slots = []
    with watching(config) as reads:
        cron_jobs = config.value("STARTD_CRON_JOBLIST")
        for shape in _shapes(config):
            policy = SlotPolicy(config, shape)
            ad = bare_ad(config, shape)
            for setting in policy.settings.values():
                ad.set(setting.name, setting.text.text)
            slots.append(Slot(f"slot{shape.slot_id}", ad, policy.settings))
    certainty = reads.certainty | Certainty.joined(map(config.doubts.of_family, KNOB_FAMILIES))
    if cron_jobs:
        remedy = "give the slots as they really are with --slots"
        certainty |= Certainty.of(
            [Doubt(DoubtKind.HOOK, "what startd cron jobs publish", cron_jobs.span(), remedy)]
        )
    return StockSlots(slots, certainty)


@cache
def _idle_names(kind: str) -> list[str]:
    return [name for name, only in read_table("idle_slot.tsv") if only in ("-", kind)]


def bare_ad(config: Config, shape: SlotShape) -> Ad:
    """Return the attributes that a slot has whatever its policy. Most are `MACHINE_FACT`."""
    names = list(_idle_names(shape.kind))
    names += (
        word.text + suffix for word in config.words("STARTD_LATCH_EXPRS") for suffix in ("Value", "Time")
    )
    if config.boolean(f"SLOT_TYPE_{shape.type_id}_BACKFILL", False):
        names.append("BackfillSlot")
    for resource in shape.custom_resources:
        names += [prefix + resource for prefix in RESOURCE_PREFIXES]
        if shape.kind == "partitionable":
            names.append(f"Child{resource}")
    if read_boolean(config.value("RUNBENCHMARKS").text or "false", config.version) is not False:
        names += ["KFlops", "Mips"]
    ad = Ad.of(dict.fromkeys(names, MACHINE_FACT))
    ad.set("SlotID", str(shape.slot_id))
    ad.set("SlotTypeID", str(shape.type_id))
    if shape.kind == "partitionable":
        if shape.has_consumption_policy(config):
            ad.set("NumClaims", MACHINE_FACT)
        ad.set("PartitionableSlot", "true")
        ad.set("NumDynamicSlots", "0")
    return ad


def _shapes(config: Config) -> Iterator[SlotShape]:
    """The first slot of each type, and each slot that has knobs of its own."""
    resources = custom_resources(config)
    singled_out = set(map(int, knobs_matching(config, r"(?i)SLOT([0-9]{1,6})_\w+")))
    numbers = KnobNumbers(config)
    types = slot_types(numbers).made
    if numbers.refusals and config.options.purpose is not Purpose.CHECK:
        raise numbers.refusals[0].as_error(config)
    first = 1
    for each in types:
        # A count that depends on the machine casts no doubt. It covers every slot that is named.
        enough = 1 if each.is_partitionable else max(max(singled_out, default=0) - first + 2, 1)
        ids = range(first, first + (enough if each.wanted.value is None else int(each.wanted.value)))
        plain = next((slot_id for slot_id in ids if slot_id not in singled_out), first)
        for slot_id in sorted({plain, *(slot_id for slot_id in singled_out if slot_id in ids)}):
            yield SlotShape(
                slot_id, each.number, "partitionable" if each.is_partitionable else "static", resources
            )
        first += len(ids)
