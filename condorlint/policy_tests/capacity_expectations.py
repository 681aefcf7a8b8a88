"""Reading `expect.slots` and `expect.quota`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator
from typing import NamedTuple, Union

from condorlint.project.toml_tables import Table
from condorlint.source.limits import MAX_SLOTS

Scalar = Union[str, int, float, bool]
SlotValues = dict[str, Scalar]
_SLOTS_FORM = "a number of slots, or a list such as `[{ Cpus = 48 }, { count = 3, Cpus = 4 }]`"


class ExpectedQuota(NamedTuple):
    group: str
    number: float
    is_percentage: bool
    line: int


def expected_layout(expect: Table) -> list[SlotValues] | None:
    """Return what each slot must have, in order."""
    value = expect.values.get("slots")
    if value is None:
        return None
    entries = [{"count": value}] if type(value) is int else value
    if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        advice = (
            "; for the slot that a job gets, write `expect.slot`"
            if isinstance(value, (str, list, bool))
            else ""
        )
        raise expect.error("slots", f"`expect.slots` must be {_SLOTS_FORM}{advice}")
    slots: list[SlotValues] = []
    for entry in entries:
        values = {name: each for name, each in entry.items() if name != "count"}
        count = entry.get("count", 1)
        if type(count) is not int or not 0 <= count <= MAX_SLOTS - len(slots):
            raise expect.error("slots", f"`expect.slots` must count from 0 to {MAX_SLOTS:,} slots")
        if not all(isinstance(each, (str, int, float)) for each in values.values()):
            raise expect.error("slots", "an attribute in `expect.slots` must be text, a number or a boolean")
        slots += [values] * count
    return slots


def expected_quotas(table: Table, prefix: str = "") -> Iterator[ExpectedQuota]:
    """Yield the expected quotas. TOML reads `a.b = 1` as a table, so such names are joined again."""
    for key, value in table.values.items():
        if isinstance(value, dict):
            yield from expected_quotas(table.table(key), f"{prefix}{key}.")
        elif type(value) in (int, float) and 0 <= value < math.inf:
            yield ExpectedQuota(prefix + key, value, False, table.line_of(key))
        elif isinstance(value, str) and re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)? ?%", value):
            yield ExpectedQuota(prefix + key, float(value[:-1]), True, table.line_of(key))
        else:
            raise table.error(key, f'`{table.name}{key}` must be a number of cores, or a share such as "25%"')
