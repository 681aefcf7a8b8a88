"""The units that knobs and attributes count sizes in."""

from __future__ import annotations

from functools import cache

from condorlint.catalog.tables import read_table

BYTES = "bytes"
BYTES_IN = {BYTES: 1, "KiB": 1024, "MiB": 1024**2}


def unit_of_knob(name: str) -> str | None:
    return _units().get(("knob", name.upper()))


def unit_of_attribute(name: str) -> str | None:
    return _units().get(("attribute", name.upper()))


@cache
def _units() -> dict[tuple[str, str], str]:
    rows = read_table("units.tsv")
    return {(kind, name.upper()): unit for kind, unit, names in rows for name in names.split()}
