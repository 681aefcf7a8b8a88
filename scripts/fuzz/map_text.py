"""A map that is given as text, with no configuration around it."""

from __future__ import annotations

from condorlint.catalog.version import Version
from condorlint.classad.map_files.parser import KeyMode, MapGap, MapInclude, ParsedMap
from condorlint.classad.map_files.table import MapTable
from condorlint.source.traced import Traced


def table_of(text: str, version: Version, mode: KeyMode = KeyMode.HASH_KEYS) -> MapTable:
    """Return the map that `text` holds by itself. Each `@include` is a gap."""
    items = ParsedMap(Traced(text), version, mode).items
    return MapTable(
        MapGap(f"@include {each.path.text}", each.path.span) if isinstance(each, MapInclude) else each
        for each in items
    )
