"""Slots that can run nothing."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.slots import layout_of
from condorlint.pool.startd.faults import LayoutFault, LayoutFaultKind
from condorlint.pool.startd.layout import SlotLayout
from condorlint.pool.startd.slot_types import SlotType
from condorlint.pool.startd.too_small import SmallSlot, small_slots
from condorlint.project.site import Site

_UNITS = {
    "memory": "memory is counted in MiB, so 4 GiB is 4096",
    "disk": "give it a share such as `25%`; an amount of disk is counted in KiB",
}
# Each with the number of MiB from which KiB were surely meant.
_RESERVES = (("memory", "RESERVED_MEMORY", 500_000), ("disk", "RESERVED_DISK", 1_000_000))


@rule("unusable-slot", Severity.ERROR, over=whole_site)
def unusable_slot(_config: Config, site: Site) -> Iterator[Finding]:
    """A slot gets no cores, memory or disk, or too little for an ordinary job.

    What a slot type does not name is `auto`: an equal part of what the other slots leave. If they leave
    none, the slot is broken, and without a core the startd hangs. A wrong unit has the same effect:
    `MEMORY`, `RESERVED_MEMORY` and `RESERVED_DISK` are in MiB. With `machine` in the settings, amounts are
    held to that machine; otherwise only what fails on every machine is reported.

    Bad:
        SLOT_TYPE_1 = cpus=4, memory=100%
        NUM_SLOTS_TYPE_1 = 1
        SLOT_TYPE_2 = cpus=1
        NUM_SLOTS_TYPE_2 = 2

    Good:
        SLOT_TYPE_1 = cpus=4, memory=75%
        NUM_SLOTS_TYPE_1 = 1
        SLOT_TYPE_2 = cpus=1
        NUM_SLOTS_TYPE_2 = 2
    """
    if not site.is_ordered:
        return
    layout, config = layout_of(site), site.config_as("STARTD")
    yield from _huge_reserves(config, layout)
    if any(each.kind in (LayoutFaultKind.SHORTAGE, LayoutFaultKind.INVALID_TYPE) for each in layout.faults):
        return  # What is left depends on how those are mended.
    yield from filter(None, (_of_fault(config, layout, each) for each in layout.faults))
    yield from (_of_small_slot(each) for each in small_slots(layout) if _is_as_meant(config, each.slot_type))


def _is_as_meant(config: Config, slot_type: SlotType) -> bool:
    """Return whether a type's shares are all in view, and are read as they are written."""
    is_in_view = slot_type.definition is not None or config.is_complete
    takes_units = behaves(config.version, "slot-type-takes-sizes")
    return is_in_view and all(
        each.is_clean and (takes_units or not each.has_unit) for each in slot_type.shares
    )


def _huge_reserves(config: Config, layout: SlotLayout) -> Iterator[Finding]:
    for key, knob, implausible in _RESERVES:
        total, size = layout.totals[key], config.integer(knob, 0)
        definition = next((each for each in total.definitions if each.knob == knob), None)
        if definition and total.amount is None and size >= implausible:
            yield Finding(
                f"{definition.name} is in MiB, so it holds back {size / 1024**2:,.1f} TiB",
                Label(definition.written.span()),
                effect=f"on a machine with less {key} than that, no job runs",
                help=f"if these are KiB, write {size // 1024}",
                confidence=Confidence.MEDIUM,
            )


def _of_fault(config: Config, layout: SlotLayout, fault: LayoutFault) -> Finding | None:
    effect, slot_type = layout.effect_of(fault), fault.slot_type
    if fault.kind is LayoutFaultKind.NO_MEMORY:
        return Finding(fault.cause, Label(fault.span), effect=effect, help="lower it; it is counted in MiB")
    if fault.kind is LayoutFaultKind.RESERVED_NAME:
        return Finding(fault.cause, Label(fault.span), effect=effect, help="choose another name")
    if fault.kind is not LayoutFaultKind.NOTHING_LEFT or slot_type is None:
        return None
    is_plain_count = slot_type.number == 0 and fault.resource == "cpus" and config.is_set("NUM_SLOTS")
    is_undefined = slot_type.number != 0 and slot_type.definition is None and not slot_type.is_partitionable
    if is_plain_count or is_undefined or not all(_is_as_meant(config, each) for each in layout.types.made):
        return None  # slot-layout names the cause.
    takers = [
        each.share
        for each in layout.demands
        if each.resource == fault.resource and each.slot_type.is_backfill is slot_type.is_backfill
    ]
    return Finding(
        fault.cause,
        Label(fault.span),
        [Label(share.text.span(), "this comes first") for share in takers[-4:] if share],
        effect=effect,
        help="lower the other slots' shares, or make fewer slots" if takers else "leave the slots more of it",
    )


def _of_small_slot(small: SmallSlot) -> Finding:
    return Finding(
        small.cause,
        Label(small.span),
        effect="a job with the usual requests does not fit, and stays idle",
        help=_UNITS[small.resource],
        severity=Severity.WARNING,
        confidence=Confidence.HIGH if small.has_nothing else Confidence.MEDIUM,
    )
