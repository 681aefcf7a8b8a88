"""The slots that a startd makes of a machine, and what goes wrong on the way.

A total that is not known counts as so large that any amount fits, so a fault found then holds on every
machine. What a fault does depends on SLOT_CONFIG_FAILURE_MODE; before 24.2 the startd exits.
"""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.numbers import read_boolean
from condorlint.config.watching import watching
from condorlint.pool.knob_numbers import KnobNumbers
from condorlint.pool.startd.division import Division, LaidSlot, TypeDemand
from condorlint.pool.startd.faults import LayoutFault, LayoutFaultKind
from condorlint.pool.startd.machine import Machine
from condorlint.pool.startd.slot_types import KNOB_FAMILIES, SlotTypes, slot_types
from condorlint.pool.startd.supply import Portion, Supply
from condorlint.pool.startd.totals import (
    ResourceTotal,
    about_the_machine,
    misnamed_resources,
    resource_totals,
)
from condorlint.source.certainty import CERTAIN, Certainty

_TYPE_ZERO = ("SLOT_TYPE_0", "NUM_SLOTS_TYPE_0")
_ALWAYS_FATAL = (LayoutFaultKind.RESERVED_NAME, LayoutFaultKind.REFUSED_VALUE, LayoutFaultKind.NO_MEMORY)
_TOLERATED = (LayoutFaultKind.TYPE_ZERO, LayoutFaultKind.DIVISION_BY_ZERO)


class StartdState(Enum):
    STARTS = "starts"
    EXITS = "exits"
    HANGS = "hangs"  # It takes memory without end, and advertises nothing.


class FailureMode(Enum):
    """What the startd does about a layout that does not fit."""

    CONTINUE = "CONTINUE"
    CLEAR = "CLEAR"
    ABORT = "ABORT"


class SlotLayout(NamedTuple):
    state: StartdState
    mode: FailureMode
    totals: dict[str, ResourceTotal]  # by lower-case name, as all resources are here
    types: SlotTypes
    planned: list[LaidSlot]  # what it makes if it carries on past every fault
    unused: dict[str, Portion]  # what no slot gets; backfill slots aside
    faults: list[LayoutFault]
    demands: list[TypeDemand]
    certainty: Certainty

    @property
    def slots(self) -> list[LaidSlot]:
        """The slots that it advertises."""
        is_cleared = self.mode is FailureMode.CLEAR and any(
            each.kind not in _TOLERATED for each in self.faults
        )
        return self.planned if self.state is StartdState.STARTS and not is_cleared else []

    def effect_of(self, fault: LayoutFault) -> str:
        """Return what the startd does about one fault."""
        kind = fault.kind
        if kind in _ALWAYS_FATAL or self.mode is FailureMode.ABORT:
            return "the startd exits"
        if kind in _TOLERATED:
            return "the startd ignores it" if kind is LayoutFaultKind.TYPE_ZERO else "it counts as 0"
        if self.mode is FailureMode.CLEAR:
            return "the startd runs with no slots at all"
        if _hangs_at(fault):
            return "the startd hangs, taking memory without end, and advertises nothing"
        if kind is LayoutFaultKind.INVALID_TYPE:
            return "the startd makes no slot of this type"
        lost = (
            f"{fault.lost:,} {'slot is' if fault.lost == 1 else 'slots are'} not made" if fault.lost else ""
        )
        if kind is LayoutFaultKind.NOTHING_LEFT:
            return "each such slot is broken, and runs no job"
        is_broken = any(each.slot_type is fault.slot_type and each.broken for each in self.planned)
        return "; ".join(filter(None, ("one slot is broken, and runs no job" if is_broken else "", lost)))


def slot_layout(config: Config, machine: Machine) -> SlotLayout:
    """Divide a machine. `config` is the startd's, and must have been loaded with the machine's host facts."""
    with watching(config) as reads:
        numbers = KnobNumbers(config)
        totals = resource_totals(numbers, machine)
        types = slot_types(numbers)
        mode = _failure_mode(config)
        faults = [
            *(LayoutFault(LayoutFaultKind.REFUSED_VALUE, each.cause, each.span) for each in numbers.refusals),
            *_lack_of_memory(totals["memory"]),
            *_forbidden_names(config),
        ]
        division = Division(totals, types.made)
    is_stopped = any(each.kind in _ALWAYS_FATAL for each in faults)
    certainty = reads.certainty | Certainty.joined(map(config.doubts.of_family, KNOB_FAMILIES))
    if totals["memory"].amount != 0:
        faults += division.faults
    if not is_stopped:
        certainty |= Certainty.joined(each.wanted.certainty | each.certainty for each in types.made)
        certainty |= division.certainty
        certainty |= Certainty.joined(_of_supply(each, totals) for each in division.supplies)
    return SlotLayout(
        StartdState.EXITS if is_stopped else _state(faults, mode),
        mode,
        totals,
        types,
        [] if is_stopped else division.slots,
        division.unused,
        faults,
        division.demands,
        about_the_machine(certainty),
    )


def _failure_mode(config: Config) -> FailureMode:
    if not behaves(config.version, "slots-may-be-broken"):
        return FailureMode.ABORT
    text = config.value("SLOT_CONFIG_FAILURE_MODE").text
    if config.reads is not None:
        config.reads.own |= config.unknowns.within(text)
    if text.upper() in FailureMode.__members__:
        return FailureMode[text.upper()]
    can_report = read_boolean(config.value("ENABLE_STARTD_DAEMON_AD").text, config.version) is not False
    return FailureMode.CONTINUE if can_report else FailureMode.ABORT


def _state(faults: list[LayoutFault], mode: FailureMode) -> StartdState:
    if faults and mode is FailureMode.ABORT:
        return StartdState.EXITS
    hangs = mode is FailureMode.CONTINUE and any(map(_hangs_at, faults))
    return StartdState.HANGS if hangs else StartdState.STARTS


def _hangs_at(fault: LayoutFault) -> bool:
    return fault.kind is LayoutFaultKind.NOTHING_LEFT and fault.resource == "cpus"


def _lack_of_memory(memory: ResourceTotal) -> Iterator[LayoutFault]:
    if memory.amount == 0 and memory.definitions:
        last = memory.definitions[-1]
        cause = f"{last.name} leaves the machine no memory"
        yield LayoutFault(LayoutFaultKind.NO_MEMORY, cause, last.written.span(), resource="memory")


def _forbidden_names(config: Config) -> Iterator[LayoutFault]:
    for each in misnamed_resources(config):
        cause = f"{each.name} takes the name of a built-in resource"
        yield LayoutFault(LayoutFaultKind.RESERVED_NAME, cause, each.name_span)
    for each in filter(None, (config.definition(knob) for knob in _TYPE_ZERO if config.is_set(knob))):
        cause = f"{each.name} is not allowed: slot types count from 1"
        yield LayoutFault(LayoutFaultKind.TYPE_ZERO, cause, each.name_span)


def _of_supply(supply: Supply, totals: dict[str, ResourceTotal]) -> Certainty:
    """Return the doubt about a total, as a mark if no slot's being made or broken can hang on it."""
    total = supply.total
    if supply.key == "swap":  # It includes the memory, and nothing that a job asks for depends on it.
        matters = supply.fixed > (totals["memory"].amount or 0) * 1024
        return total.certainty if matters else CERTAIN
    # Rounding may leave crumbs of a total that several fractions use up.
    hangs_on_crumbs = supply.takers > 1 and supply.sharers > 0 and supply.left < 1
    is_wanted = supply.key != "disk" and bool(supply.asked or total.definitions)
    if supply.key in ("cpus", "memory") or supply.fixed or hangs_on_crumbs or is_wanted:
        return total.certainty
    return total.certainty.as_marks()
