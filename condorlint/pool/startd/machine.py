"""The size of a machine, as its user describes it."""

from __future__ import annotations

import re
from typing import NamedTuple

_SIZE = r"(?i)\s*([0-9]{1,15}(?:\.[0-9]{1,9})?)\s*(?:([kmgtp])(?:i?b)?)?\s*"
_UNITS = "kmgtp"
NATIVE_UNITS = {"memory": "m", "disk": "k", "swap": "k"}
_LIMITS = {"cpus": (1, 100_000), "memory": (1, 2**31 - 1), "disk": (1, 2**50), "gpus": (0, 1_000)}
_EXAMPLES = {"memory": "256G", "disk": "2T"}


class Machine(NamedTuple):
    """What HTCondor would detect. A field is None if it was not given."""

    cpus: int | None = None
    memory: int | None = None  # in MiB
    disk: int | None = None  # in KiB: what is free in EXECUTE
    gpus: int | None = None

    @property
    def is_described(self) -> bool:
        return any(each is not None for each in self)

    @property
    def host_facts(self) -> tuple[tuple[str, str], ...]:
        """The knobs that HTCondor sets from the machine."""
        facts = {"DETECTED_CPUS": self.cpus, "DETECTED_CORES": self.cpus, "DETECTED_MEMORY": self.memory}
        return tuple((name, str(value)) for name, value in facts.items() if value is not None)

    def over(self, other: Machine) -> Machine:
        """Return this machine, with `other`'s values where it has none."""
        return Machine(*(theirs if mine is None else mine for mine, theirs in zip(self, other)))


def unit_steps(unit: str, native: str) -> int:
    """Return how many factors of 1024 a unit such as `G` is above the native one."""
    return _UNITS.index(unit.lower()) - _UNITS.index(native)


def read_amount(field: str, text: str) -> int:
    """Return the value of one field of a `Machine`. Raises `ValueError`, which says what it must be."""
    match, native = re.fullmatch(_SIZE, text), NATIVE_UNITS.get(field)
    unit = f"{native.upper()}iB" if native else ""
    if match is None or (native is None and not text.strip().isdigit()):
        what = f"{unit}, or a size such as {_EXAMPLES[field]}" if unit else field
        raise ValueError(f"must be a whole number of {what}")
    steps = unit_steps(match[2], native) if native and match[2] else 0
    amount = int(float(match[1]) * 1024.0**steps)
    lowest, highest = _LIMITS[field]
    if not lowest <= amount <= highest:
        raise ValueError(f"must be from {lowest} to {highest:,} {unit}".rstrip())
    return amount
