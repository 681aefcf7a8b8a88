"""Random slot layouts, most of which fit their machine."""

from __future__ import annotations

from random import Random

_NAMES = {
    "cpus": ("cpus", "cpus", "Cpus", "c", "CPU"),
    "memory": ("memory", "memory", "mem", "ram", "m", "Memory"),
    "disk": ("disk", "d"),
    "swap": ("swap", "v"),
}
_FRACTIONS = ("10%", "12.5%", "20%", "25%", "29%", "35%", "1/8", "1/6", "1/4", "1/3", "50%")
_AMOUNTS = {
    "cpus": ("1", "1", "2", "2", "3", "4", "1.5", "0", "8-2", "2.95", "40"),
    "memory": ("512", "1000", "2048", "4G", "1.5GB", "2 GB", "900M", "0", "500K", "1T"),
    "disk": ("100000", "1G", "500M", "0", "0%", "100%"),
    "swap": ("1000", "0", "100%"),
}
_RESOURCES = (
    ("GPUs", "CUDA0, CUDA1, CUDA2"),
    ("GPUs", "GPU-aa GPU-bb GPU-cc GPU-dd"),
    ("Tapes", "6"),
    ("Tapes", "2 * 5"),
    ("Bandwidth", "7.5"),
    ("Tapes", "0"),
)
_SLIPS = ("2", "cpus=", "cores=2", "fpgas=0", "fpgas=50%", "cpus:2", "cpus=1/0", "150%", "min", "cpus = 1")
_EXTRAS = (
    "RESERVED_MEMORY = 1000",
    "RESERVED_MEMORY = 1024 * 3",
    "RESERVED_DISK = 500",
    "RESERVED_DISK = 8 * 1024 * 1024",
    "DISK = 5000000",
    "SLOT_CONFIG_FAILURE_MODE = ABORT",
    "SLOT_CONFIG_FAILURE_MODE = clear",
    "MAX_SLOT_TYPES = 2",
    "MAX_NUM_CPUS = 2",
    "NUM_SLOTS = 3",
    "MACHINE_RESOURCE_NAMES = Tapes",
    "OFFLINE_MACHINE_RESOURCE_GPUs = CUDA1",
    "OFFLINE_MACHINE_RESOURCE_Tapes = 1",
    "STARTD_DETECT_GPUS = false",
    "ENABLE_STARTD_DAEMON_AD = false",
)


def layout(chance: Random) -> str:
    lines = [
        f"NUM_CPUS = {chance.choice(('4', '8', '10', '12', '16', '24', '64', '7 * $(DETECTED_CPUS)'))}",
        f"MEMORY = {chance.choice(('8000', '16384', '30001', '100000', '$(DETECTED_MEMORY) * 0.9'))}",
    ]
    resources = dict(chance.sample(_RESOURCES, chance.choice((0, 0, 1, 1, 2))))
    lines += (f"MACHINE_RESOURCE_{name} = {value}" for name, value in resources.items())
    if chance.random() < 0.12:
        lines += _untyped(chance)
    else:
        for number in chance.sample(range(1, 5), chance.choice((1, 2, 2, 3))):
            lines += _typed(chance, number, list(resources))
    lines += chance.sample(_EXTRAS, chance.choice((0, 0, 1, 1, 2)))
    return "\n".join(lines) + "\n"


def _untyped(chance: Random) -> list[str]:
    choices = (
        f"NUM_SLOTS = {chance.choice((0, 1, 2, 3, 5, 9))}",
        "SLOT_TYPE_0_PARTITIONABLE = false",
        "use FEATURE : StaticSlots(1, 2)",
        "use FEATURE : PartitionableSlot(2, 75%)",
        "SLOT_TYPE_0 = cpus=1",
    )
    return chance.sample(choices, chance.choice((1, 2)))


def _typed(chance: Random, number: int, resources: list[str]) -> list[str]:
    items = [
        f"{chance.choice(spellings)}={_amount(chance, _AMOUNTS[name])}"
        for (name, spellings), odds in zip(_NAMES.items(), (0.8, 0.6, 0.25, 0.1))
        if chance.random() < odds
    ]
    items += (
        f"{name.lower()}={_amount(chance, ('0', '1', '2'))}" for name in resources if chance.random() < 0.5
    )
    if chance.random() < 0.3:
        items.append(chance.choice((*_FRACTIONS, "auto")))
    if chance.random() < 0.1:
        items.append(chance.choice(_SLIPS))
    chance.shuffle(items)
    knob, separator = f"SLOT_TYPE_{number}", chance.choice((", ", ", ", ",", " ", "\n"))
    value = separator.join(items)
    lines = [f"{knob} @=end\n{value}\n@end" if separator == "\n" else f"{knob} = {value}"]
    lines.append(f"NUM_SLOTS_TYPE_{number} = {chance.choice((1, 1, 1, 1, 2, 2, 3, 4, 0))}")
    if chance.random() < 0.4:
        lines.append(f"{knob}_PARTITIONABLE = true")
    if chance.random() < 0.1:
        lines.append(f"{knob}_BACKFILL = true")
    return lines


def _amount(chance: Random, amounts: tuple[str, ...]) -> str:
    return chance.choice(chance.choices((amounts, _FRACTIONS, ("auto",)), (6, 3, 1))[0])
