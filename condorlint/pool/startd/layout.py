"""The slots that a startd makes of a machine, and what goes wrong on the way."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.numbers import read_boolean
from condorlint.config.watching import watching
from condorlint.pool.knob_numbers import KnobNumbers
from condorlint.pool.startd.division import Division, LaidSlot
from condorlint.pool.startd.faults import LayoutFault, LayoutFaultKind
from condorlint.pool.startd.machine import Machine
from condorlint.pool.startd.slot_types import KNOB_FAMILIES, SlotTypes, slot_types
from condorlint.pool.startd.supply import Portion, Supply
from condorlint.pool.startd.totals import ResourceTotal, about_the_machine, resource_totals
from condorlint.source.certainty import CERTAIN, Certainty

_ALWAYS_FATAL = (LayoutFaultKind.REFUSED_VALUE, LayoutFaultKind.NO_MEMORY)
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
    certainty: Certainty

    @property
    def slots(self) -> list[LaidSlot]:
        """The slots that it advertises."""
        is_cleared = self.mode is FailureMode.CLEAR and any(
            each.kind not in _TOLERATED for each in self.faults
        )
        return self.planned if self.state is StartdState.STARTS and not is_cleared else []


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
            *_type_zero(config),
        ]
        division = Division(totals, [] if numbers.refusals else types.made)
    is_stopped = any(each.kind in _ALWAYS_FATAL for each in faults)
    certainty = reads.certainty | Certainty.joined(map(config.doubts.of_family, KNOB_FAMILIES))
    if not is_stopped:
        faults += division.faults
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
    lacks_a_core = any(
        each.kind is LayoutFaultKind.NOTHING_LEFT and each.resource == "cpus" for each in faults
    )
    return StartdState.HANGS if lacks_a_core and mode is FailureMode.CONTINUE else StartdState.STARTS


def _lack_of_memory(memory: ResourceTotal) -> Iterator[LayoutFault]:
    if memory.amount == 0 and memory.definitions:
        last = memory.definitions[-1]
        cause = f"{last.name} leaves the machine no memory"
        yield LayoutFault(LayoutFaultKind.NO_MEMORY, cause, last.written.span(), resource="memory")


def type_zero_definitions(config: Config) -> list[Definition]:
    knobs = ("SLOT_TYPE_0", "NUM_SLOTS_TYPE_0")
    return list(filter(None, (config.definition(knob) for knob in knobs if config.is_set(knob))))


def _type_zero(config: Config) -> Iterator[LayoutFault]:
    for each in type_zero_definitions(config):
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
