"""A slot: its ad, and which parts of that come from the configuration."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.pool.ad_values import literal_in, number_in, string_in
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.traced import Traced

STANDARD_RESOURCES = ("Cpus", "Memory", "Disk")


class SlotSetting(NamedTuple):
    """An attribute that a startd derives from its configuration."""

    name: str
    text: Traced
    knob: str | None = None  # None for an expression that the startd writes itself
    listed_in: str | None = None  # the list, such as STARTD_ATTRS, that publishes the knob


class SlotShape(NamedTuple):
    """The facts about a slot that decide which knobs apply to it."""

    slot_id: int
    type_id: int
    kind: str  # static, partitionable or dynamic
    custom_resources: tuple[str, ...]

    def knob(self, config: Config, name: str) -> str:
        """Return the knob that a slot of this type reads for `name`."""
        own = f"SLOT_TYPE_{self.type_id}_{name}"
        return own if config.definition(own) else name

    def has_consumption_policy(self, config: Config) -> bool:
        return self.kind != "static" and config.boolean(self.knob(config, "CONSUMPTION_POLICY"), False)


class Slot(NamedTuple):
    name: str
    ad: Ad
    settings: Mapping[str, SlotSetting]  # by lower-case name; only those whose text is the one in `ad`
    place: str | None = None  # `path:line` of an ad that was read from a file
    holder: str | None = None  # the submitter who has claimed it; only the negotiator fills this in
    certainty: Certainty = CERTAIN  # of the policy that the configuration gave it


def is_partitionable(ad: Ad) -> bool:
    return literal_in(ad, "PartitionableSlot") is True


def is_dynamic(ad: Ad) -> bool:
    return literal_in(ad, "DynamicSlot") is True


def parent_name(slot: Slot) -> str:
    """Return the name of the partitionable slot from which a dynamic one was carved."""
    return re.sub("_[0-9]+@", "@", slot.name, count=1)


def resource_names(ad: Ad) -> list[str]:
    """What the slot hands out to jobs, custom resources included."""
    listed = (string_in(ad, "MachineResources") or "").replace(",", " ").split()
    return [word for word in listed if word.lower() != "swap"] or list(STANDARD_RESOURCES)


def shape_of(ad: Ad) -> SlotShape:
    return SlotShape(
        int(number_in(ad, "SlotID") or 1),
        abs(int(number_in(ad, "SlotTypeID") or 0)),  # A dynamic slot has its parent's, negated.
        "dynamic" if is_dynamic(ad) else "partitionable" if is_partitionable(ad) else "static",
        tuple(name for name in resource_names(ad) if name.capitalize() not in STANDARD_RESOURCES),
    )
