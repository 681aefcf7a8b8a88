"""The units that knobs and attributes count sizes in."""

from __future__ import annotations

from enum import Enum
from functools import cache

from condorlint.catalog.tables import read_table


class SizeUnit(Enum):
    """A unit of memory or disk, named as it is written, with its size in bytes."""

    bytes = 1
    KiB = 1024
    MiB = 1024**2


def knob_unit(name: str) -> SizeUnit | None:
    return _units().get(("knob", name.upper()))


def attribute_unit(name: str) -> SizeUnit | None:
    return _units().get(("attribute", name.upper()))


@cache
def _units() -> dict[tuple[str, str], SizeUnit]:
    rows = read_table("units.tsv")
    return {(kind, name.upper()): SizeUnit[unit] for kind, unit, names in rows for name in names.split()}
