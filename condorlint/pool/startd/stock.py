"""The slots of an idle machine, from its configuration alone."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.tables import read_table
from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.config.numbers import read_boolean
from condorlint.config.watching import watching
from condorlint.pool.startd.policy import SlotPolicy
from condorlint.pool.startd.slots import Slot, SlotShape
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.holes import hole

MACHINE_FACT = hole("a fact of the machine")  # a constant, so it refers to nothing
_FAMILIES = ("MACHINE_RESOURCE_", "NUM_SLOTS_TYPE_", "SLOT")
_RESOURCE_KNOB = r"(?i)MACHINE_RESOURCE_(?:INVENTORY_)?(?!NAMES$)(\w+)"


class StockSlots(NamedTuple):
    slots: list[Slot]  # one of each kind; what only the machine knows, such as Memory, is `MACHINE_FACT`
    certainty: Certainty  # of which attributes they have


def stock_slots(config: Config) -> StockSlots:
    slots = []
    with watching(config) as reads:
        cron_jobs = config.value("STARTD_CRON_JOBLIST")
        for shape in _shapes(config):
            policy = SlotPolicy(config, shape)
            ad = _bare_ad(config, shape)
            for setting in policy.settings.values():
                ad.set(setting.name, setting.text.text)
            slots.append(Slot(f"slot{shape.slot_id}", ad, policy.settings))
    certainty = reads.certainty | Certainty.joined(map(config.doubts.of_family, _FAMILIES))
    if cron_jobs:
        remedy = "give the slots as they really are with --slots"
        certainty |= Certainty.of(
            [Doubt(DoubtKind.HOOK, "what startd cron jobs publish", cron_jobs.span(), remedy)]
        )
    return StockSlots(slots, certainty)


@cache
def _idle_names(kind: str) -> list[str]:
    return [name for name, only in read_table("idle_slot.tsv") if only in ("-", kind)]


def _bare_ad(config: Config, shape: SlotShape) -> Ad:
    names = list(_idle_names(shape.kind))
    names += (
        word.text + suffix for word in config.words("STARTD_LATCH_EXPRS") for suffix in ("Value", "Time")
    )
    if config.boolean(f"SLOT_TYPE_{shape.type_id}_BACKFILL", False):
        names.append("BackfillSlot")
    for resource in shape.custom_resources:
        names += [
            prefix + resource for prefix in ("", "Total", "TotalSlot", "Detected", "Assigned", "Available")
        ]
        if shape.kind == "partitionable":
            names.append(f"Child{resource}")
    if read_boolean(config.value("RUNBENCHMARKS").text or "false", config.version) is not False:
        names += ["KFlops", "Mips"]
    ad = Ad.of(dict.fromkeys(names, MACHINE_FACT))
    ad.set("SlotID", str(shape.slot_id))
    ad.set("SlotTypeID", str(shape.type_id))
    if shape.kind == "partitionable":
        if config.boolean(
            f"SLOT_TYPE_{shape.type_id}_CONSUMPTION_POLICY", config.boolean("CONSUMPTION_POLICY", False)
        ):
            ad.set("NumClaims", MACHINE_FACT)
        ad.set("PartitionableSlot", "true")
        ad.set("NumDynamicSlots", "0")
    return ad


def _matches(config: Config, pattern: str) -> Iterator[str]:
    """What the pattern's group matches in the name of each knob that is set."""
    fits = re.compile(pattern).fullmatch
    for key in config.keys():  # noqa: SIM118
        knob = key.rpartition(".")[2]
        definition = config.definition(knob) if fits(knob) and config.is_set(knob) else None
        if definition and (match := fits(definition.name.rpartition(".")[2])):
            yield match[1]


def _custom_resources(config: Config) -> tuple[str, ...]:
    names = list(_matches(config, _RESOURCE_KNOB))
    if config.value("STARTD_DETECT_GPUS").text:
        names.append("GPUs")
    by_key = {name.lower(): name for name in names}
    chosen = {word.text.lower() for word in config.words("MACHINE_RESOURCE_NAMES")}
    return tuple(by_key[key] for key in sorted(by_key) if not chosen or key in chosen)


def _count(config: Config, knob: str, default: int) -> int:
    """A count that depends on the machine casts no doubt, since only the kinds of slot matter here."""
    return default if config.is_unknown(knob) else config.integer(knob, default)


def _shapes(config: Config) -> Iterator[SlotShape]:
    """The first slot of each type, and each slot that has knobs of its own."""
    resources = _custom_resources(config)
    singled_out = set(map(int, _matches(config, r"(?i)SLOT([0-9]{1,6})_\w+")))
    types = sorted(set(map(int, _matches(config, r"(?i)NUM_SLOTS_TYPE_([1-9][0-9]{0,5})"))))
    partitionable_by_default = {
        each: False for each in types if _count(config, f"NUM_SLOTS_TYPE_{each}", 1) > 0
    }
    if not partitionable_by_default:
        partitionable_by_default[0] = behaves(config.version, "stock-slot-is-partitionable")
    first = 1
    for type_id, default in partitionable_by_default.items():
        partitionable = config.boolean(f"SLOT_TYPE_{type_id}_PARTITIONABLE", default)
        # A count that depends on the machine is taken to cover every slot that the configuration names.
        enough = 1 if partitionable else max(max(singled_out, default=0) - first + 2, 1)
        count = _count(config, f"NUM_SLOTS_TYPE_{type_id}" if type_id else "NUM_SLOTS", enough)
        ids = range(first, first + count)
        plain = next((each for each in ids if each not in singled_out), first)
        for slot_id in sorted({plain, *(each for each in singled_out if each in ids)}):
            yield SlotShape(slot_id, type_id, "partitionable" if partitionable else "static", resources)
        first += count
