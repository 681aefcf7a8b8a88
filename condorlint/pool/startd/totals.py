"""How much of each resource a startd has to divide."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.numbers import read_integer, read_real
from condorlint.config.options import Purpose
from condorlint.pool.knob_numbers import KnobNumber, KnobNumbers
from condorlint.pool.startd.machine import Machine
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.traced import Traced

STANDARD = ("cpus", "memory", "swap", "disk")  # in the order in which `auto` shares are worked out
_RESOURCE_KNOB = r"(?i)MACHINE_RESOURCE_(?:INVENTORY_)?(?!NAMES$)(\w+)"
_BUILT_IN_NAMES = ("cpu", "cpus", "disk", "swap", "mem", "memory", "ram")
_DETECTED = {"$(DETECTED_CPUS)": "cpus", "$(DETECTED_CORES)": "cpus", "$(DETECTED_MEMORY)": "memory"}


class ResourceTotal(NamedTuple):
    name: str  # as in a slot's ad
    amount: float | None  # None if only the host knows
    definitions: tuple[Definition, ...] = ()  # the site's own that shaped it
    certainty: Certainty = CERTAIN  # why the amount is unknown, or is a guess
    ids: tuple[str, ...] | None = ()  # of its devices; None if only the host knows them
    is_fractional: bool = False  # It is handed out as fractions, so that nothing is lost to rounding.
    is_pooled: bool = True  # False if each slot may have a supply of its own


def machine_doubt(field: str) -> Certainty:
    what = {"cpus": "cores", "gpus": "GPUs"}.get(field, field)
    remedy = "describe the machine with `machine`, or with the options of `slots`"
    return Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, f"the machine's {what}", None, remedy)])


def about_the_machine(certainty: Certainty) -> Certainty:
    """Return the same doubts, with those about detected knobs put as doubts about the machine."""
    return Certainty.joined(
        machine_doubt(_DETECTED[each.text]) if each.text in _DETECTED else Certainty((each,))
        for each in certainty.doubts
    )


def knobs_matching(config: Config, pattern: str) -> Iterator[str]:
    """Yield what the pattern's group matches in the name of each knob that is set."""
    fits = re.compile(pattern).fullmatch
    for key in config.keys():  # noqa: SIM118
        knob = key.rpartition(".")[2]
        definition = config.definition(knob) if fits(knob) and config.is_set(knob) else None
        if definition and (match := fits(definition.name.rpartition(".")[2])):
            yield match[1]


def custom_resources(config: Config) -> tuple[str, ...]:
    names = list(knobs_matching(config, _RESOURCE_KNOB))
    if config.value("STARTD_DETECT_GPUS").text.lower() not in ("", "false", "0", "true", "1"):
        names.insert(0, "GPUs")
    by_key = {name.lower(): name for name in names}
    chosen = {word.text.lower() for word in config.words("MACHINE_RESOURCE_NAMES")}
    return tuple(by_key[key] for key in sorted(by_key) if not chosen or key in chosen)


def resource_totals(numbers: KnobNumbers, machine: Machine) -> dict[str, ResourceTotal]:
    """Return the totals by lower-case name, the standard ones first."""
    config = numbers.config
    cpus = numbers.integer("NUM_CPUS", 0)
    is_fractional = not behaves(config.version, "slot-type-takes-sizes")
    totals = {
        "cpus": ResourceTotal("Cpus", cpus.value, _own(config, "NUM_CPUS"), cpus.certainty),
        "memory": _memory(numbers),
        "swap": ResourceTotal("Swap", None, (), _swap_doubt(), is_fractional=is_fractional),
        "disk": _disk(numbers, machine)._replace(is_fractional=is_fractional),
    }
    custom = (name for name in custom_resources(config) if name.lower() not in _BUILT_IN_NAMES)
    return totals | {name.lower(): _custom(config, name, machine) for name in custom}


def misnamed_resources(config: Config) -> tuple[Definition, ...]:
    """Return the knobs that give a custom resource the name of a built-in one."""
    names = [name for name in custom_resources(config) if name.lower() in _BUILT_IN_NAMES]
    return _own(config, *(f"MACHINE_RESOURCE_{how}{name}" for name in names for how in ("", "INVENTORY_")))


def _own(config: Config, *knobs: str) -> tuple[Definition, ...]:
    return tuple(filter(None, (config.definition(knob) for knob in knobs if config.is_set(knob))))


def _swap_doubt() -> Certainty:
    remedy = "give swap as a fraction, or try it on the machine"
    return Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, "the machine's swap space", None, remedy)])


def _less(whole: KnobNumber, reserved: KnobNumber, scale: int = 1) -> float | None:
    return (
        None
        if whole.value is None or reserved.value is None
        else max(whole.value - reserved.value * scale, 0)
    )


def _memory(numbers: KnobNumbers) -> ResourceTotal:
    whole = numbers.integer("MEMORY", 0, lowest=0)
    if whole.value == 0:
        whole = numbers.integer("DETECTED_MEMORY", None)
    reserved = numbers.integer("RESERVED_MEMORY", 0)
    definitions = _own(numbers.config, "MEMORY", "RESERVED_MEMORY")
    return ResourceTotal("Memory", _less(whole, reserved), definitions, whole.certainty | reserved.certainty)


def _disk(numbers: KnobNumbers, machine: Machine) -> ResourceTotal:
    config = numbers.config
    reserved = numbers.integer("RESERVED_DISK", 0)
    text = config.value("DISK").text
    if isinstance(stated := read_integer(text, config.version) if text else None, int):
        return ResourceTotal("Disk", stated, _own(config, "DISK"))
    if own := _own(config, *knobs_matching(config, r"(?i)(SLOT[0-9]+_EXECUTE)")):
        what, remedy = "the disks under the slots' own EXECUTE folders", "try it on the machine"
        doubt = Doubt(DoubtKind.NOT_MODELLED, what, own[0].span, remedy)
        return ResourceTotal("Disk", None, own, Certainty.of([doubt]), is_pooled=False)
    if not (unknown := config.unknowns.within(text)).is_certain:
        return ResourceTotal("Disk", None, _own(config, "DISK"), unknown)
    certainty = reserved.certainty | (machine_doubt("disk") if machine.disk is None else CERTAIN)
    amount = _less(KnobNumber(machine.disk), reserved, 1024)
    return ResourceTotal("Disk", amount, _own(config, "RESERVED_DISK"), certainty)


def _custom(config: Config, name: str, machine: Machine) -> ResourceTotal:
    knob = f"MACHINE_RESOURCE_{name}"
    text, offline = config.value(knob), config.value(f"OFFLINE_{knob}")
    if not text.text or "\n" in text.text:
        return _discovered(config, name, machine, offline)
    definitions = _own(config, knob, f"OFFLINE_{knob}")
    if not (unknown := config.unknowns.within(text.text + offline.text)).is_certain:
        return ResourceTotal(name, None, definitions, unknown, None)
    (amount, ids), (lost, lost_ids) = _inventory(config, text), _inventory(config, offline)
    if ids:
        online = tuple(each for each in ids if each not in lost_ids)
        return ResourceTotal(name, len(online), definitions, ids=online)
    if lost > max(amount, 0):  # The startd counts on with a negative total, and drops slots.
        what, remedy = f"more {name} being offline than exist", f"lower OFFLINE_{knob}"
        doubt = Doubt(DoubtKind.NOT_MODELLED, what, offline.span(), remedy)
        return ResourceTotal(name, 0, definitions, Certainty.of([doubt]))
    return ResourceTotal(name, max(amount - lost, 0), definitions)


def _inventory(config: Config, text: Traced) -> tuple[float, list[str]]:
    """Read a number, an expression, or else a list of ids."""
    number = read_real(text.text, config.version) if text.text else 0.0
    if isinstance(number, float) and abs(number) < 2**63:
        return number, []
    ids = [word.text for word in text.words()]
    return len(ids), ids


def _discovered(config: Config, name: str, machine: Machine, offline: Traced) -> ResourceTotal:
    """Return a resource that a program or an ad describes."""
    definitions = _own(config, f"MACHINE_RESOURCE_{name}", f"MACHINE_RESOURCE_INVENTORY_{name}")[:1]
    if name.lower() != "gpus":
        span = definitions[0].span if definitions else None
        remedy = f"give its count with -D MACHINE_RESOURCE_{name}=N"
        doubt = Doubt(DoubtKind.HOOK, f"the inventory of {name}", span, remedy)
        return ResourceTotal(name, None, definitions, Certainty.of([doubt]), None)
    if machine.gpus is not None:
        amount = max(machine.gpus - _inventory(config, offline)[0], 0)
        return ResourceTotal(name, amount, definitions, ids=None if amount else ())
    # A machine that is described without GPUs probably has none, but no finding may rest on that.
    if machine.is_described and config.options.purpose is not Purpose.CHECK:
        return ResourceTotal(name, 0, definitions, machine_doubt("gpus"))
    return ResourceTotal(name, None, definitions, machine_doubt("gpus"), None)
