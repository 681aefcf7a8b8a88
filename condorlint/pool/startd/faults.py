"""What can be wrong with a slot layout."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.pool.startd.slot_types import SlotType
from condorlint.source.files import Span


class LayoutFaultKind(Enum):
    REFUSED_VALUE = "refused-value"
    RESERVED_NAME = "reserved-name"
    NO_MEMORY = "no-memory"
    TYPE_ZERO = "type-zero"
    INVALID_TYPE = "invalid-type"
    DIVISION_BY_ZERO = "division-by-zero"
    SHORTAGE = "shortage"  # A slot asks for more than is left.
    NOTHING_LEFT = "nothing-left"  # A slot's `auto` share is too small.


class LayoutFault(NamedTuple):
    kind: LayoutFaultKind
    cause: str
    span: Span
    slot_type: SlotType | None = None
    resource: str | None = None  # in lower case
    lost: int = 0  # how many slots are not made at all


_UNITS = {"memory": "MiB of memory", "disk": "KiB of disk", "swap": "KiB of swap"}


def figure(number: float) -> str:
    """Return a number with separators, and with at most two decimals."""
    return f"{number:,.2f}".rstrip("0").rstrip(".")


def quantity(amount: float, resource: str) -> str:
    """Return words such as `2 cores` or `512 MiB of memory`."""
    if resource.lower() == "cpus":
        return f"{figure(amount)} {'core' if amount == 1 else 'cores'}"
    return f"{figure(amount)} {_UNITS.get(resource.lower(), resource)}"
