"""How a machine is divided into slots."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.numbers import read_integer
from condorlint.lint.findings import Edit, Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.pool.slot_types import Share, shares_of
from condorlint.project.site import Site
from condorlint.project.statements import is_placeholder
from condorlint.project.values import knob_values
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.lazy_patterns import lazy_pattern
from condorlint.source.suggestions import closest
from condorlint.source.tuples import NamedTuple

_TYPE_KNOB = lazy_pattern(r"(NUM_SLOTS_TYPE|SLOT_TYPE)_(\d{1,6})(_\w+)?")
_EXITS = "the startd exits"
_RESTART = "; a new layout needs a restart of the startd"
_TOTALS = {"cpus": "NUM_CPUS", "memory": "MEMORY"}


class _SlotType(NamedTuple):
    number: int
    slots: int
    count_definition: Definition
    definition: Definition | None
    shares: list[Share]


@rule("slot-layout", Severity.ERROR)
def slot_layout(site: Site) -> Iterator[Finding]:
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
    values = [
        (each, match) for each in knob_values(site) if (match := _TYPE_KNOB.fullmatch(each.definition.knob))
    ]
    for value, match in values:
        text = value.text
        if (
            match[1] == "SLOT_TYPE"
            and not match[3]
            and not has_hole(text.text)
            and not is_placeholder(text.text)
        ):
            faults = _miswritten(site, value.definition, shares_of(text, site.version))
            for finding in list(faults)[:1]:
                yield finding if value.definition.taken else finding._replace(severity=Severity.WARNING)
    if values and site.is_ordered:
        config = site.config_as("STARTD")
        numbers = sorted({int(match[2]) for _, match in values})
        yield from _unpaired(site, config, numbers)
        yield from _oversubscribed(config, [each for number in numbers if (each := _counted(config, number))])


def _miswritten(site: Site, definition: Definition, shares: list[Share]) -> Iterator[Finding]:
    name = definition.name
    takes_sizes = behaves(site.version, "slot-type-takes-sizes")
    for share in shares:
        at, written = Label(share.text.span()), shorten(share.text.text)
        if gap := re.search(r"=\s*[^\s=:]+(\s+)\w+\s*=", share.text.text.partition(":")[0]):
            space = share.text.span(*gap.span(1))
            yield Finding(
                f"{name} mixes commas and spaces, so `{written}` is read as one item",
                at,
                effect="the first resource gets a wrong share, and the second share is lost",
                help="put a comma between all items" + _RESTART,
                fix=Fix("add the comma", [Edit(space, ", ")]),
            )
        elif share.name is not None and (not share.name or share.text.text.endswith("=")):
            message = f"{name} is split at spaces, so `{written}` is an item of its own"
            yield Finding(message, at, effect=_EXITS, help="write `name=amount` with no spaces")
        elif share.name is None and (share.amount or (share.fraction or 0) > 1):
            advice = "write `cpus=4`, or a share of everything such as `25%`; compute sizes with `$INT()`"
            yield Finding(f"`{written}` in {name} names no resource", at, effect=_EXITS, help=advice)
        elif share.name is not None and not share.is_clean:
            advice = "write a number, a percentage, a fraction or `auto`; compute sizes with `$INT()`"
            message = f"the startd reads only the first number of `{written}` in {name}"
            yield Finding(message, at, help=advice, severity=Severity.WARNING)
        elif share.resource in ("disk", "swap") and share.amount and not takes_sizes:
            message = (
                f"{name} gives {share.resource} as an amount, which HTCondor {site.version} does not take"
            )
            yield Finding(message, at, effect=_EXITS, help="write a percentage, a fraction or `auto`")
        elif share.has_unit and not takes_sizes and not share.text.text.lower().endswith(("m", "mb")):
            message = f"HTCondor {site.version} ignores the unit in `{written}` of {name}"
            yield Finding(message, at, effect=f"the slot gets {share.amount:g} MB", help="write megabytes")
        elif share.name and share.resource is None and (guess := _misspelt_resource(site, share.name)):
            effect = _EXITS if share.amount else "the share is ignored"
            message = f"`{share.name}` in {name} is not a resource"
            severity = None if share.amount else Severity.WARNING
            yield Finding(message, at, effect=effect, help=f"did you mean `{guess}`?", severity=severity)


def _misspelt_resource(site: Site, name: str) -> str | None:
    knobs = (f"MACHINE_RESOURCE_{name}", f"MACHINE_RESOURCE_INVENTORY_{name}")
    if name.lower() == "gpus" or any(
        site.config.definitions_of(each) or site.neighbours.defines(each) for each in knobs
    ):
        return None
    return (
        "cpus"
        if name.lower() in ("cores", "core")
        else closest(name, ("cpus", "memory", "disk", "swap", "GPUs"))
    )


def _counted(config: Config, number: int) -> _SlotType | None:
    """The type, if it is known to have slots."""
    count_definition = config.definition(f"NUM_SLOTS_TYPE_{number}")
    count = read_integer(config.value(f"NUM_SLOTS_TYPE_{number}").text or "0", config.version)
    if count_definition is None or not isinstance(count, int) or count <= 0:
        return None
    value = config.value(f"SLOT_TYPE_{number}")
    shares = [] if has_hole(value.text) else shares_of(value, config.version)
    return _SlotType(number, count, count_definition, config.definition(f"SLOT_TYPE_{number}"), shares)


def _unpaired(site: Site, config: Config, numbers: list[int]) -> Iterator[Finding]:
    def is_absent(knob: str) -> bool:
        return config.is_complete and not config.definitions_of(knob) and not site.neighbours.defines(knob)

    uncounted = []
    for number in numbers:
        own = [config.definition(f"SLOT_TYPE_{number}{suffix}") for suffix in ("", "_PARTITIONABLE")]
        first = next((each for each in own if each and each.provider is Provider.FILE), None)
        count = config.definition(f"NUM_SLOTS_TYPE_{number}")
        if number == 0:
            for zero in (each for each in (own[0], count) if each and each.statement):
                message = f"{zero.name} is not allowed: slot types count from 1"
                yield Finding(message, Label(zero.name_span), effect=_EXITS, help="use another number")
        elif first is not None and is_absent(f"NUM_SLOTS_TYPE_{number}"):
            uncounted.append(number)
            yield Finding(
                f"slot type {number} has no count, so no such slot is made",
                Label(first.name_span),
                help=f"set NUM_SLOTS_TYPE_{number}{_RESTART}",
            )
    counted = [each for number in numbers if (each := _counted(config, number))]
    for each in counted:
        if each.number > config.integer("MAX_SLOT_TYPES", 10):
            message = f"slot type {each.number} is above MAX_SLOT_TYPES, so no such slot is made"
            yield Finding(message, Label(each.count_definition.name_span), help="use a lower number")
        elif (
            is_absent(f"SLOT_TYPE_{each.number}")
            and not uncounted
            and is_absent(f"SLOT_TYPE_{each.number}_PARTITIONABLE")
        ):
            yield Finding(
                f"{each.count_definition.name} counts a slot type that is not defined",
                Label(each.count_definition.name_span),
                effect="these slots evenly share whatever the other types leave",
                help=f"define SLOT_TYPE_{each.number}{_RESTART}",
                severity=Severity.WARNING,
            )
    plain = config.definition("NUM_SLOTS")
    total = sum(each.slots for each in counted)
    if counted and plain and plain.provider is Provider.FILE and config.integer("NUM_SLOTS", total) != total:
        yield Finding(
            f"NUM_SLOTS is ignored, because slot types are counted; there are {total} slots",
            Label(plain.name_span),
            [Label(counted[0].count_definition.name_span, "this decides")],
            help="remove NUM_SLOTS",
            severity=Severity.WARNING,
        )


def _oversubscribed(config: Config, types: list[_SlotType]) -> Iterator[Finding]:
    """Backfill slots share the machine a second time, so they are added up apart."""
    for is_backfill in (False, True):
        group = [
            each
            for each in types
            if config.boolean(f"SLOT_TYPE_{each.number}_BACKFILL", False) is is_backfill
        ]
        for resource in ("cpus", "memory", "disk", "swap"):
            total = config.integer(_TOTALS[resource], 0) if resource in _TOTALS else 0
            needs = [(each, each.slots * _fraction(each, resource, total)) for each in group]
            needed = sum(fraction for _, fraction in needs)
            if needed > 1.001:
                culprits = [each for each, fraction in needs if fraction]
                last = culprits[-1]
                yield Finding(
                    f"the slots need {needed:.0%} of the machine's {resource}",
                    Label(last.count_definition.name_span, f"{last.slots} of type {last.number}"),
                    [Label(each.definition.written.span(), "") for each in culprits[-4:] if each.definition],
                    effect="the startd cannot make them all, and exits",
                    help="lower the counts or the shares" + _RESTART,
                )
                return


def _fraction(slot_type: _SlotType, resource: str, total: int) -> float:
    """How much of the machine one slot takes, at least. `total` is 0 when only the host knows it."""
    named = [each for each in slot_type.shares if each.resource == resource]
    share = next(reversed(named or [each for each in slot_type.shares if each.name is None]), None)
    if share is None:
        return 0
    return share.fraction or ((share.amount or 0) / total if total > 0 else 0)
