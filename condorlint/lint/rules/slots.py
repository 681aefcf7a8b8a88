"""How a machine is divided into slots."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.numbers import read_integer
from condorlint.lint.findings import Finding, Fix, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.misspellings import is_misspelt
from condorlint.model.knobs.named_lists import names_are_known
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.pool.startd.shares import ResourceShare, shares_of
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.edits import Edit
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest

_TYPE_KNOB = re.compile(r"(NUM_SLOTS_TYPE|SLOT_TYPE)_(\d{1,6})(_\w+)?")
_MISSING_COMMA = re.compile(r"=\s*[^\s=:]+(\s+)\w+\s*=")
_EXITS = "the startd exits"
_TOO_MANY = "the startd cannot make them all, and exits"
_RESOURCES = ("cpus", "memory", "disk", "swap")
_ROUNDING = 1.001
_RESTART = "; a new layout needs a restart of the startd"
_TOTALS = {"cpus": "NUM_CPUS", "memory": "MEMORY"}


class _SlotType(NamedTuple):
    number: int
    slots: int
    count_definition: Definition
    definition: Definition | None
    shares: list[ResourceShare]


@rule("slot-layout", Severity.ERROR, over=knob_values)
def slot_layout(value: KnobValue, site: Site) -> Iterator[Finding]:
    """Slot types are written wrongly, do not pair up with their counts, or need more than the machine has.

    The startd exits, or makes other slots than the ones written. A type exists only if
    `NUM_SLOTS_TYPE_<N>` gives it a count. From 25.4 a type that holds a comma is split only at commas;
    before, also at spaces, and units are ignored. A new layout needs a restart of the startd.

    Bad:
        SLOT_TYPE_1 = cpus=1, memory=40%
        NUM_SLOTS_TYPE_1 = 3

    Good:
        SLOT_TYPE_1 = cpus=1, memory=25%
        NUM_SLOTS_TYPE_1 = 3
    """
    match = _TYPE_KNOB.fullmatch(value.definition.knob)
    if match and match[1] == "SLOT_TYPE" and not match[3]:
        name = value.definition.name
        faults = (
            _badly_split(name, share)
            or _bad_amount(name, share, site.version)
            or _bad_resource(name, share, site)
            for share in shares_of(value.text, site.version)
        )
        yield from islice(filter(None, faults), 1)


@slot_layout.also(over=whole_site)
def _types_together(_config: Config, site: Site) -> Iterator[Finding]:
    matches = (_TYPE_KNOB.fullmatch(value.definition.knob) for value in knob_values(site))
    numbers = sorted({int(match[2]) for match in matches if match})
    if site.is_ordered and (numbers or site.config.definitions_of("NUM_SLOTS")):
        config = site.config_as("STARTD")
        counted = [each for number in numbers if (each := _counted(config, number))]
        uncounted = list(_uncounted(site, config, numbers))
        yield from uncounted
        yield from _unmade(site, config, counted, is_explained=bool(uncounted))
        yield from _plain_count(
            config, counted, is_total=not any(_count_is_unknown(config, n) for n in numbers)
        )
        yield from _oversubscribed(config, counted)


def _badly_split(knob: str, share: ResourceShare) -> Finding | None:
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
        return Finding(message, at, effect=_EXITS, help="write `name=amount` with no spaces")
    return None


def _bad_amount(knob: str, share: ResourceShare, version: Version) -> Finding | None:
    at, written = Label(share.text.span()), shorten(share.text.text)
    if share.name is None and ":" in written and written[0].isalpha():
        message, effect = f"`{written}` in {knob} has `:` for `=`", "it counts as a share of 0 of everything"
        return Finding(message, at, effect=effect, help="write `name=amount`", severity=Severity.WARNING)
    if share.name is None and (share.amount or (share.fraction or 0) > 1):
        advice = "write `cpus=4`, or a share of everything such as `25%`; compute sizes with `$INT()`"
        return Finding(f"`{written}` in {knob} names no resource", at, effect=_EXITS, help=advice)
    if share.name is not None and not share.is_clean:
        advice = "write a number, a percentage, a fraction or `auto`; compute sizes with `$INT()`"
        advice = "separate the items with commas" if ";" in written else advice
        message = f"the startd reads only the first number of `{written}` in {knob}"
        return Finding(message, at, help=advice, severity=Severity.WARNING)
    if behaves(version, "slot-type-takes-sizes"):
        return None
    if share.resource in ("disk", "swap") and share.amount:
        message = f"{knob} gives {share.resource} as an amount, which HTCondor {version} does not take"
        return Finding(message, at, effect=_EXITS, help="write a percentage, a fraction or `auto`")
    if share.has_unit and not written.lower().endswith(("m", "mb")):
        message = f"HTCondor {version} ignores the unit in `{written}` of {knob}"
        return Finding(message, at, effect=f"the slot gets {share.amount:g} MB", help="write megabytes")
    return None


def _bad_resource(knob: str, share: ResourceShare, site: Site) -> Finding | None:
    name = share.name
    if not name or share.resource or name.lower() == "gpus" or _is_declared(site, name):
        return None
    guess = "cpus" if name.lower() in ("cores", "core") else closest(name, (*_RESOURCES, "GPUs"))
    if guess is None and not (share.amount and names_are_known(site)):
        return None  # A share of what the host may not have is allowed, so that hosts can share a file.
    return Finding(
        f"`{name}` in {knob} is not a resource",
        Label(share.text.span()),
        effect=_EXITS if share.amount else "the share is ignored",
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


def _counted(config: Config, number: int) -> _SlotType | None:
    """Return the slot type with this number, if it is known to have slots."""
    count_definition = config.definition(f"NUM_SLOTS_TYPE_{number}")
    count = read_integer(config.value(f"NUM_SLOTS_TYPE_{number}").text or "0", config.version)
    if count_definition is None or not isinstance(count, int) or count <= 0:
        return None
    value = config.value(f"SLOT_TYPE_{number}")
    shares = [] if has_hole(value.text) else shares_of(value, config.version)
    return _SlotType(number, count, count_definition, config.definition(f"SLOT_TYPE_{number}"), shares)


def _count_is_unknown(config: Config, number: int) -> bool:
    return not isinstance(
        read_integer(config.value(f"NUM_SLOTS_TYPE_{number}").text or "0", config.version), int
    )


def _uncounted(site: Site, config: Config, numbers: list[int]) -> Iterator[Finding]:
    for number in numbers:
        shares, flag = (config.definition(f"SLOT_TYPE_{number}{end}") for end in ("", "_PARTITIONABLE"))
        first = next((each for each in (shares, flag) if each and each.provider is Provider.FILE), None)
        if number == 0:
            for zero in (
                each for each in (shares, config.definition("NUM_SLOTS_TYPE_0")) if each and each.statement
            ):
                message = f"{zero.name} is not allowed: slot types count from 1"
                yield Finding(message, Label(zero.name_span), effect=_EXITS, help="use another number")
        elif first is not None and _is_absent(site, f"NUM_SLOTS_TYPE_{number}"):
            yield Finding(
                f"slot type {number} has no count, so no such slot is made",
                Label(first.name_span),
                help=f"set NUM_SLOTS_TYPE_{number}{_RESTART}",
            )


def _unmade(site: Site, config: Config, types: list[_SlotType], *, is_explained: bool) -> Iterator[Finding]:
    """Report the counted slot types that are above MAX_SLOT_TYPES, or are not defined.

    `is_explained` says that another type lacks its count, so that one wrong number gives one finding.
    """
    for each in types:
        at = Label(each.count_definition.name_span)
        knobs = (f"SLOT_TYPE_{each.number}", f"SLOT_TYPE_{each.number}_PARTITIONABLE")
        if each.number > config.integer("MAX_SLOT_TYPES", 10):
            message = f"slot type {each.number} is above MAX_SLOT_TYPES, so no such slot is made"
            yield Finding(message, at, help="use a lower number")
        elif not is_explained and all(_is_absent(site, knob) for knob in knobs):
            yield Finding(
                f"{each.count_definition.name} counts a slot type that is not defined",
                at,
                effect="these slots evenly share whatever the other types leave",
                help=f"define SLOT_TYPE_{each.number}{_RESTART}",
                severity=Severity.WARNING,
            )


def _plain_count(config: Config, types: list[_SlotType], *, is_total: bool) -> Iterator[Finding]:
    """Report a NUM_SLOTS that cannot be met. Without `is_total`, some type has a count that is not known."""
    plain = config.definition("NUM_SLOTS")
    if plain is None or plain.provider is not Provider.FILE:
        return
    total = sum(each.slots for each in types)
    wanted, cores = config.integer("NUM_SLOTS", total), config.integer("NUM_CPUS", 0)
    if types and (wanted != total or not is_total):
        in_all = f"; they make {total:,} in all" if is_total else ""
        yield Finding(
            f"NUM_SLOTS is ignored, because slot types are counted{in_all}",
            Label(plain.name_span),
            [Label(types[0].count_definition.name_span, "this decides")],
            help="remove NUM_SLOTS",
            severity=Severity.WARNING,
        )
    elif not types and is_total and config.is_complete and 0 < cores < wanted:
        yield Finding(
            f"NUM_SLOTS asks for {wanted} slots, but each needs one of the {cores} cores of NUM_CPUS",
            Label(plain.name_span),
            effect=_TOO_MANY,
            help="lower NUM_SLOTS, or raise NUM_CPUS" + _RESTART,
            severity=Severity.WARNING,
        )


def _oversubscribed(config: Config, types: list[_SlotType]) -> Iterator[Finding]:
    """Report the first resource of which the slots ask for more than the machine has.

    Backfill slots share the machine a second time, so they are added up separately.
    """
    groups: dict[bool, list[_SlotType]] = {}
    for each in types:
        groups.setdefault(config.boolean(f"SLOT_TYPE_{each.number}_BACKFILL", False), []).append(each)
    for group in groups.values():
        named = {_resource_of(share): None for each in group for share in each.shares if share.name}
        findings = (_too_much(config, group, resource) for resource in {**dict.fromkeys(_RESOURCES), **named})
        yield from islice(filter(None, findings), 1)


def _too_much(config: Config, types: list[_SlotType], resource: str) -> Finding | None:
    total = _total(config, resource)
    needs = [(each, each.slots * _fraction(each, resource, total)) for each in types]
    needed = sum(fraction for _, fraction in needs)
    if needed <= _ROUNDING or not (total or resource in _RESOURCES):
        return None
    culprits = [each for each, fraction in needs if fraction]
    last = culprits[-1]
    return Finding(
        f"the slots need {needed:.0%} of the machine's {resource}",
        Label(last.count_definition.name_span, f"{last.slots} of type {last.number}"),
        [Label(each.definition.written.span()) for each in culprits[-4:] if each.definition],
        effect=_TOO_MANY,
        help="lower the counts or the shares" + _RESTART,
    )


def _total(config: Config, resource: str) -> int:
    """Return how much of a resource the machine has, or 0 if only the host knows."""
    text = config.value(_TOTALS.get(resource, f"MACHINE_RESOURCE_{resource}")).text
    total = read_integer(text or "0", config.version)
    return total if isinstance(total, int) else 0


def _resource_of(share: ResourceShare) -> str:
    return share.resource or (share.name or "").lower()


def _fraction(slot_type: _SlotType, resource: str, total: int) -> float:
    """Return the least fraction of the machine's resource that one slot takes."""
    named = [each for each in slot_type.shares if _resource_of(each) == resource]
    share = next(reversed(named or [each for each in slot_type.shares if each.name is None]), None)
    if share is None:
        return 0
    return share.fraction or ((share.amount or 0) / total if total > 0 else 0)
