"""Named differences in behaviour between versions, so that no other code compares version numbers.

Each file in `data/switches` has rows of a name, the version ranges where it is on, and its meaning.
"""

from __future__ import annotations

import os
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import DATA_FOLDER, read_table
from condorlint.catalog.version import Version


class Switch(NamedTuple):
    name: str
    ranges: str
    meaning: str


@cache
def switches() -> dict[str, Switch]:
    names = sorted(os.listdir(os.path.join(DATA_FOLDER, "switches")))
    return {row[0]: Switch(*row) for name in names for row in read_table(os.path.join("switches", name))}


@cache
def behaves(version: Version, switch: str) -> bool:
    """Whether `version` has the named behaviour. An unknown name is a KeyError."""
    return version.within(switches()[switch].ranges)
