"""`slots`: the slots that a site's machine advertises."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.model.slots import layout_of
from condorlint.pool.startd.division import LaidSlot
from condorlint.pool.startd.layout import SlotLayout, slot_layout
from condorlint.pool.startd.machine import Machine
from condorlint.pool.startd.machine_ads import machine_slots
from condorlint.pool.startd.slots import STANDARD_RESOURCES, Slot, resource_names
from condorlint.pool.startd.too_small import small_slots
from condorlint.pool.submit.typical import HOST_FACTS
from condorlint.project.site import Site
from condorlint.source.certainty import Certainty
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.files import NOWHERE, Span
from condorlint.source.holes import has_hole, hole_labels

AMPLE_DISK = 1024**3  # in KiB: 1 TiB, for the ads of a machine whose disk is not given


class ListedSlot(NamedTuple):
    laid: LaidSlot
    slot: Slot
    known: dict[str, str]  # the attributes whose values do not depend on the host


class ShapingLine(NamedTuple):
    text: str
    span: Span


class SlotRun(NamedTuple):
    """Consecutive slots that are alike."""

    slots: list[ListedSlot]
    lines: list[ShapingLine]  # those of its type, on the type's last run


class LayoutNote(NamedTuple):
    text: str
    span: Span
    effect: str = ""
    is_fault: bool = False


class WrittenSlots(NamedTuple):
    path: str
    ad_count: int
    assumed: dict[str, str]  # what a job needs to find in a slot, and the user has not said
    left_out: list[str]  # the configuration's attributes that are not known


class SlotsResult(NamedTuple):
    basis: ConfigBasis
    site: str | None
    machine: Machine
    layout: SlotLayout
    total_lines: list[ShapingLine]
    runs: list[SlotRun]
    notes: list[LayoutNote]
    certainty: Certainty
    written: WrittenSlots | None = None

    @property
    def slots(self) -> list[ListedSlot]:
        return [slot for run in self.runs for slot in run.slots]


def list_slots(site: Site) -> SlotsResult:
    """Return the slots of `site`, or of a site of its pool if only that runs a startd."""
    site = site.host_of("STARTD")
    config, layout = site.config_as("STARTD"), layout_of(site)
    slots = machine_slots(layout, config, site.name or "machine")
    listed = [ListedSlot(laid, slot, _known(slot.ad)) for laid, slot in zip(layout.slots, slots)]
    definitions = (each for total in layout.totals.values() for each in total.definitions)
    return SlotsResult(
        config_basis(config),
        site.name,
        site.request.machine,
        layout,
        _lines(config, definitions),
        list(_runs(config, listed)),
        list(_notes(config, layout)),
        layout.certainty | Certainty.joined(slot.certainty for slot in slots),
    )


def _known(ad: Ad) -> dict[str, str]:
    return {name: text for name, text in ad.items() if not has_hole(text)}


def _lines(config: Config, definitions: Iterable[Definition]) -> list[ShapingLine]:
    return list(dict.fromkeys(_line(config, each) for each in definitions))


def _line(config: Config, definition: Definition) -> ShapingLine:
    """A line that a template gives is shown as its `use` line."""
    span = definition.span.outermost
    if definition.provider is Provider.TEMPLATE:
        return ShapingLine(" ".join(span.file.line_span(span.line).text.split()), span)
    value = " ".join(config.expansion_of(definition).value.text.split())
    return ShapingLine(f"{definition.name} = {shorten(value, 200)}", span)


def _runs(config: Config, listed: list[ListedSlot]) -> Iterator[SlotRun]:
    for _, of_type in groupby(listed, lambda each: each.laid.slot_type.number):
        *runs, last = (
            list(run) for _, run in groupby(of_type, lambda each: (each.laid.portions, each.laid.broken))
        )
        slot_type = last[0].laid.slot_type
        flags = (f"SLOT_TYPE_{slot_type.number}_{flag}" for flag in ("PARTITIONABLE", "BACKFILL"))
        own = [slot_type.definition, slot_type.wanted.definition, *map(config.definition, flags)]
        yield from (SlotRun(run, []) for run in runs)
        yield SlotRun(last, _lines(config, (each for each in own if each and config.is_set(each.knob))))


def _notes(config: Config, layout: SlotLayout) -> Iterator[LayoutNote]:
    for fault in layout.faults:
        yield LayoutNote(fault.cause, fault.span.outermost, layout.effect_of(fault), is_fault=True)
    for small in small_slots(layout):
        yield LayoutNote(small.cause, small.span.outermost, "a job with the usual requests does not fit")
    types = layout.types
    faulty = {fault.span for fault in layout.faults}
    for share in (share for each in types.made for share in each.shares):
        if not (share.is_clean or share.is_unknown or share.text.span() in faulty):
            text = f"the startd reads only the first number of `{shorten(share.text.text)}`"
            yield LayoutNote(text, share.text.span().outermost)
    for number, (first, *_) in types.uncounted.items():
        yield LayoutNote(f"slot type {number} has no count, so no such slot is made", first.span.outermost)
    for each in types.above_limit:
        span = each.wanted.definition.span.outermost if each.wanted.definition else NOWHERE
        yield LayoutNote(f"{each.title} is above MAX_SLOT_TYPES, so no such slot is made", span)
    plain = config.definition("NUM_SLOTS") if config.is_set("NUM_SLOTS") else None
    if plain and types.made[0].number and config.integer("NUM_SLOTS", 0) != len(layout.planned):
        yield LayoutNote("NUM_SLOTS is ignored, because slot types are counted", plain.span.outermost)


def write_slots(site: Site, result: SlotsResult, path: str) -> SlotsResult:
    """Write the ads for `--slots`. Raise `InputError` if there is none, or their sizes are not known."""
    site, machine = site.host_of("STARTD"), result.machine
    config, host = site.config_as("STARTD"), site.name or "machine"
    slots = machine_slots(slot_layout(config, machine.over(Machine(disk=AMPLE_DISK))), config, host)
    if not slots:
        raise InputError(
            f"{path} is not written, because the startd advertises no slot; see why without --output"
        )
    for name in STANDARD_RESOURCES:
        if labels := hole_labels("".join(slot.ad.text(name) or "" for slot in slots)):
            cause = f"{path} is not written, because {name} depends on {labels[0]}"
            raise InputError(f"{cause}; {config.unknowns.about(labels).doubts[0].remedy}")
    stand_ins = {
        "Arch": HOST_FACTS["ARCH"],
        "OpSys": HOST_FACTS["OPSYS"],
        "Machine": host,
        "FileSystemDomain": host,
    }
    assumed = {name: value for name, value in stand_ins.items() if has_hole(slots[0].ad.text(name) or "")}
    left_out: dict[str, None] = {}
    writer = AdWriter(config.version)
    with site.disk.write_output(path) as stream:
        for slot in slots:
            ad = Ad.of(_known(slot.ad))
            for name, value in assumed.items():
                ad.set(name, text_of_value(value, config.version))
            unknown = (name for name, _ in slot.ad.items() if name not in ad and _matters(slot, name))
            left_out.update(dict.fromkeys((*unknown, *writer.write(ad, stream))))
    if result.layout.totals["disk"].amount is None:
        assumed["Disk"] = "1 TiB"
    return result._replace(written=WrittenSlots(path, len(slots), assumed, list(left_out)))


def _matters(slot: Slot, name: str) -> bool:
    """Return whether an attribute is the configuration's own, or describes a resource."""
    return name.lower() in slot.settings or any(
        name in (each, f"Available{each}") for each in resource_names(slot.ad)
    )
