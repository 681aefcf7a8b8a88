"""Slot types that are written wrongly, or do not fit."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator
from itertools import islice

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.misspellings import is_misspelt
from condorlint.model.knobs.named_lists import names_are_known
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.model.slots import layout_of
from condorlint.pool.startd.division import TypeDemand
from condorlint.pool.startd.faults import LayoutFault, LayoutFaultKind
from condorlint.pool.startd.layout import SlotLayout
from condorlint.pool.startd.shares import ResourceShare, shares_of
from condorlint.pool.startd.slot_types import SlotType
from condorlint.pool.startd.totals import STANDARD
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.edits import Edit
from condorlint.source.files import NOWHERE
from condorlint.source.suggestions import closest

_TYPE_KNOB = re.compile(r"SLOT_TYPE_\d{1,6}")
_MISSING_COMMA = re.compile(r"=\s*[^\s=:]+(\s+)\w+\s*=")
_ROUNDING = 1.005  # Less than this would be printed as 100%.
_IMPLAUSIBLE_MEMORY = 16_000_000  # in MiB
_RESTART = "; a new layout needs a restart of the startd"


@rule("slot-layout", Severity.ERROR, over=knob_values)
def slot_layout(value: KnobValue, site: Site) -> Iterator[Finding]:
    """Slot types are written wrongly, do not pair up with their counts, or need more than the machine has.

    The startd makes other slots than the ones written, or before 24.2 exits. A type exists
    only if `NUM_SLOTS_TYPE_<N>` gives it a count. From 25.4 a type that holds a comma is split only at
    commas; before, also at spaces, and units are ignored. A new layout needs a restart of the startd.
    `condorlint slots` shows what it makes.

    Bad:
        SLOT_TYPE_1 = cpus=1, memory=40%
        NUM_SLOTS_TYPE_1 = 3

    Good:
        SLOT_TYPE_1 = cpus=1, memory=25%
        NUM_SLOTS_TYPE_1 = 3
    """
    if _TYPE_KNOB.fullmatch(value.definition.knob):
        name = value.definition.name
        faults = (
            _badly_split(name, share, site)
            or _bad_amount(name, share, site)
            or _bad_resource(name, share, site)
            for share in shares_of(value.text, site.version)
        )
        yield from islice(filter(None, faults), 1)


def _badly_split(knob: str, share: ResourceShare, site: Site) -> Finding | None:
    text = share.text.text
    at, written = Label(share.text.span()), shorten(text)
    if gap := _MISSING_COMMA.search(text.partition(":")[0]):
        return Finding(
            f"{knob} mixes commas and spaces, so `{written}` is read as one item",
            at,
            effect="the first resource gets a wrong share, and the second share is lost",
            help="put a comma between all items" + _RESTART,
            fix=Fix("add the comma", [Edit(share.text.span(*gap.span(1)), ", ")]),
        )
    if share.name is not None and (not share.name or text.endswith("=")):
        message = f"{knob} is split at spaces, so `{written}` is an item of its own"
        return Finding(message, at, effect=_refused(site), help="write `name=amount` with no spaces")
    return None


def _bad_amount(knob: str, share: ResourceShare, site: Site) -> Finding | None:
    text, version = share.text.text, site.version
    at, written = Label(share.text.span()), shorten(text)
    if share.name is None and ":" in text and text[0].isalpha():
        message, effect = f"`{written}` in {knob} has `:` for `=`", "it counts as a share of 0 of everything"
        return Finding(message, at, effect=effect, help="write `name=amount`", severity=Severity.WARNING)
    if share.is_no_share:
        advice = "write `cpus=4`, or a share of everything such as `25%`; compute sizes with `$INT()`"
        return Finding(f"`{written}` in {knob} names no resource", at, effect=_refused(site), help=advice)
    if share.name is not None and not share.is_clean:
        advice = "write a number, a percentage, a fraction or `auto`; compute sizes with `$INT()`"
        advice = "separate the items with commas" if ";" in text else advice
        message = f"the startd reads only the first number of `{written}` in {knob}"
        return Finding(message, at, help=advice, severity=Severity.WARNING)
    if behaves(version, "slot-type-takes-sizes"):
        return None
    if share.resource in ("disk", "swap") and share.amount:
        message = f"{knob} gives {share.resource} as an amount, which HTCondor {version} does not take"
        return Finding(message, at, effect=_refused(site), help="write a percentage, a fraction or `auto`")
    if share.has_unit and not text.lower().endswith(("m", "mb")):
        message = f"HTCondor {version} ignores the unit in `{written}` of {knob}"
        return Finding(message, at, effect=f"the slot gets {share.amount:g} MB", help="write megabytes")
    return None


def _bad_resource(knob: str, share: ResourceShare, site: Site) -> Finding | None:
    name = share.name
    if not name or share.resource or name.lower() == "gpus" or _is_declared(site, name):
        return None
    guess = "cpus" if name.lower() in ("cores", "core") else closest(name, (*STANDARD, "GPUs"))
    if guess is None and not (share.amount and names_are_known(site)):
        return None  # A share of what the host may not have is allowed, so that hosts can share a file.
    return Finding(
        f"`{name}` in {knob} is not a resource",
        Label(share.text.span()),
        effect=_refused(site) if share.amount else "the share is ignored",
        help=f"did you mean `{guess}`?" if guess else f"declare it with MACHINE_RESOURCE_{name}",
        severity=None if share.amount else Severity.WARNING,
    )


def _is_declared(site: Site, resource: str) -> bool:
    return any(_is_in_view(site, f"MACHINE_RESOURCE_{how}{resource}") for how in ("", "INVENTORY_"))


def _is_in_view(site: Site, knob: str) -> bool:
    """Return whether the site or a neighbour defines the knob, even under a misspelt name."""
    return bool(site.config.definitions_of(knob)) or site.neighbours.defines(knob) or is_misspelt(site, knob)


def _is_absent(site: Site, knob: str) -> bool:
    return site.config.is_complete and not _is_in_view(site, knob)


def _refused(site: Site) -> str:
    return layout_of(site).effect_of(LayoutFault(LayoutFaultKind.INVALID_TYPE, "", NOWHERE))


@slot_layout.also(over=whole_site)
def _types_together(_config: Config, site: Site) -> Iterator[Finding]:
    if not site.is_ordered:
        return
    layout, config = layout_of(site), site.config_as("STARTD")
    uncounted = list(_uncounted(site, layout))
    yield from uncounted
    yield from _unmade(site, layout, is_explained=bool(uncounted))
    yield from _plain_count(config, layout)
    yield from _memory_in_kib(layout)
    for is_backfill in (False, True):
        demands = [each for each in layout.demands if each.slot_type.is_backfill is is_backfill]
        resources = dict.fromkeys((*STANDARD, *(each.resource for each in demands)))
        by_resource = [[each for each in demands if each.resource == key] for key in resources]
        by_resource.sort(key=lambda some: not _is_plainly_too_much(some))
        yield from islice(filter(None, (_too_much(layout, some) for some in by_resource)), 1)


def _counted(types: Iterable[SlotType]) -> list[tuple[SlotType, Definition]]:
    """Return the numbered types that are known to have slots, each with its count."""
    return [
        (each, each.wanted.definition)
        for each in types
        if each.number and each.wanted.value and each.wanted.definition
    ]


def _uncounted(site: Site, layout: SlotLayout) -> Iterator[Finding]:
    for fault in layout.faults:
        if fault.kind is LayoutFaultKind.TYPE_ZERO:
            yield Finding(
                fault.cause, Label(fault.span), effect=layout.effect_of(fault), help="use another number"
            )
    for number, definitions in layout.types.uncounted.items():
        first = next((each for each in definitions if each.provider is Provider.FILE), None)
        if first is not None and _is_absent(site, f"NUM_SLOTS_TYPE_{number}"):
            yield Finding(
                f"slot type {number} has no count, so no such slot is made",
                Label(first.name_span),
                help=f"set NUM_SLOTS_TYPE_{number}{_RESTART}",
            )


def _unmade(site: Site, layout: SlotLayout, *, is_explained: bool) -> Iterator[Finding]:
    """Report the counted slot types that are above MAX_SLOT_TYPES, or are not defined.

    `is_explained` says that another type lacks its count, so that one wrong number gives one finding.
    """
    for each, count in _counted(layout.types.above_limit):
        message = f"slot type {each.number} is above MAX_SLOT_TYPES, so no such slot is made"
        yield Finding(message, Label(count.name_span), help="use a lower number")
    for each, count in _counted(layout.types.made):
        knobs = (f"SLOT_TYPE_{each.number}", f"SLOT_TYPE_{each.number}_PARTITIONABLE")
        if not is_explained and all(_is_absent(site, knob) for knob in knobs):
            yield Finding(
                f"{count.name} counts a slot type that is not defined",
                Label(count.name_span),
                effect="these slots evenly share whatever the other types leave",
                help=f"define SLOT_TYPE_{each.number}{_RESTART}",
                severity=Severity.WARNING,
            )


def _plain_count(config: Config, layout: SlotLayout) -> Iterator[Finding]:
    """Report a NUM_SLOTS that cannot be met."""
    plain, types = config.definition("NUM_SLOTS"), _counted(layout.types.made)
    if plain is None or plain.provider is not Provider.FILE:
        return
    is_total = all(each.wanted.value is not None for each in layout.types.made)
    total = int(sum(each.wanted.value or 0 for each in layout.types.made))
    if types and (config.integer("NUM_SLOTS", total) != total or not is_total):
        in_all = f"; they make {total:,} in all" if is_total else ""
        yield Finding(
            f"NUM_SLOTS is ignored, because slot types are counted{in_all}",
            Label(plain.name_span),
            [Label(types[0][1].name_span, "this decides")],
            help="remove NUM_SLOTS",
            severity=Severity.WARNING,
        )
    fault = next((each for each in layout.faults if each.resource == "cpus"), None)
    cores = layout.totals["cpus"].amount
    if fault and cores and config.is_complete and layout.types.made[0].number == 0:
        yield Finding(
            f"NUM_SLOTS asks for {total} slots, but each needs one of the {cores:g} cores of NUM_CPUS",
            Label(plain.name_span),
            effect=layout.effect_of(fault),
            help="lower NUM_SLOTS, or raise NUM_CPUS" + _RESTART,
            severity=Severity.WARNING,
        )


def _too_much(layout: SlotLayout, demands: list[TypeDemand]) -> Finding | None:
    """Report one resource, if the slots that share a copy of the machine ask for more than it has."""
    if not demands:
        return None
    resource, needed = demands[0].resource, sum(each.fraction for each in demands)
    fault = _fault_of(layout, demands, is_excessive=needed > _ROUNDING)
    written = [each for each in demands if _asks_plainly(each.share)]
    culprits = _counted(each.slot_type for each in written or demands)
    if fault is None or not culprits:
        return None
    last, count = culprits[-1]
    message = f"the slots need {needed:.0%} of the machine's {resource}"
    return Finding(
        message if _ROUNDING < needed < math.inf else fault.cause,
        Label(count.name_span, f"{last.wanted.value:g} of type {last.number}"),
        [Label(each.definition.written.span()) for each, _ in culprits[-4:] if each.definition],
        effect=layout.effect_of(fault),
        help="lower the counts or the shares" + _RESTART,
    )


def _fault_of(layout: SlotLayout, demands: list[TypeDemand], *, is_excessive: bool) -> LayoutFault | None:
    """Return the shortage of this resource. Another fault of the same types may come first, and hide it."""
    numbers = {each.slot_type.number for each in demands}
    faults = [each for each in layout.faults if each.slot_type and each.slot_type.number in numbers]
    for fault in faults:
        if fault.kind is LayoutFaultKind.SHORTAGE and fault.resource == demands[0].resource:
            return fault
    return faults[0] if faults and is_excessive else None


def _memory_in_kib(layout: SlotLayout) -> Iterator[Finding]:
    amount, definitions = layout.totals["memory"].amount or 0, layout.totals["memory"].definitions
    if amount >= _IMPLAUSIBLE_MEMORY and definitions and definitions[0].knob == "MEMORY":
        yield Finding(
            f"{definitions[0].name} is in MiB, so the slots offer {amount / 1024**2:,.0f} TiB",
            Label(definitions[0].written.span()),
            effect="jobs are matched to memory that the machine probably lacks",
            help="if these are KiB, divide by 1024",
            confidence=Confidence.MEDIUM,
        )


def _is_plainly_too_much(demands: list[TypeDemand]) -> bool:
    """Return whether the items add up to too much even without those that are misread."""
    return sum(each.fraction for each in demands if _asks_plainly(each.share)) > _ROUNDING


def _asks_plainly(share: ResourceShare | None) -> bool:
    return share is not None and share.is_clean and bool(share.amount or share.fraction)
