"""The commands that a submit file may use."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import optional, read_table
from condorlint.catalog.version import Version


class SubmitCommand(NamedTuple):
    """A row of `submit_commands.tsv`, whose header explains the columns."""

    name: str
    reading: str | None  # None for one that condorlint does not model
    other_names: tuple[str, ...]  # for one that is not modelled, the attributes that it would set
    universe: str | None


@cache
def submit_commands(version: Version) -> Mapping[str, SubmitCommand]:
    """The commands that `version` has, by lower-case name."""
    return {
        name: SubmitCommand(
            name, optional(reading), tuple(others.split(",")) if optional(others) else (), optional(universe)
        )
        for name, versions, reading, others, universe in read_table("submit_commands.tsv")
        if version.within(versions)
    }
