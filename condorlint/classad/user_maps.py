"""The maps that `userMap` consults, from CLASSAD_USER_MAPFILE_<name> or CLASSAD_USER_MAPDATA_<name>."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from condorlint.classad.strings import lower
from condorlint.classad.values import Unknown
from condorlint.source.holes import HoleKind, hole_label, hole_labels

if TYPE_CHECKING:
    from condorlint.classad.map_files.table import MapTable
    from condorlint.classad.patterns import Spend


class UserMaps:
    """The maps that a daemon has, by name. None stands for one that is configured but could not be read.

    Unless `complete`, there may be others, so a name that is not here gives an unknown too.
    """

    def __init__(self, maps: Mapping[str, MapTable | None], complete: bool = True) -> None:
        self._maps = {lower(name): each for name, each in maps.items()}
        self._complete = complete

    def find(self, name: str, key: str, spend: Spend | None = None) -> str | Unknown | None:
        """What the map `name`, or `name.method`, makes of `key`."""
        name, dot, method = name.partition(".")
        table = self._maps.get(lower(name))
        if table is None:
            return None if self._complete and lower(name) not in self._maps else Unknown((map_label(name),))
        found = table.find(method if dot else "*", key, spend)
        if labels := [gap.label for gap in found.gaps[:1]] or hole_labels(found.result):
            return Unknown(tuple(labels))
        return None if found.entry is None else found.result


def map_label(name: str) -> str:
    """Return the label of what an unknown map gives."""
    return hole_label(f"user map {name}", HoleKind.USER_MAP)
