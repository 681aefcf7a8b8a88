"""Finding the map file, or the folder of them, that a knob or an `@include` names."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.config.host_paths import components
from condorlint.config.sources import Sources
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_PACKAGES = "/usr/share/"  # A folder of the same name in a repository is the site's own, and not a package's.


class Presence(Enum):
    FOUND = "found"
    MISSING = "missing"  # Its place is known and it is not there, which HTCondor takes as an empty map.
    NOT_HERE = "not here"  # a relative name that is not in the tree; the host may have it
    UNREAD = "unread"  # It lies outside the tree, or cannot be read.


class MapPlace(NamedTuple):
    presence: Presence
    path: str | None = None  # the local path, if it was found


def find_map(config: Config, name: Traced) -> MapPlace:
    """Find the file that a knob names: through `paths` or --root, or else by its name beside the knob."""
    span = name.span().outermost
    is_own = span.file.real_path is not None and span.file not in config.base_files
    files = [span.file] if is_own else [each for each in config.files if each not in config.base_files]
    return _find(config.sources, name.text, _folders_of(files))


def find_included(config: Config, name: str, including: SourceFile | None) -> MapPlace:
    """Find what an `@include` names. `including` is None for a map that is no file of the tree."""
    sources = config.sources
    if including is None:
        return _find(
            sources, name, _folders_of(each for each in config.files if each not in config.base_files)
        )
    folder = os.path.dirname(including.path)
    if os.path.isabs(name) or has_hole(name):
        return _find(sources, name, [folder])
    path = os.path.join(folder, name)
    if found := sources.existing(path):
        return MapPlace(Presence.FOUND, found)
    is_missing = sources.may_read(path) and sources.disk.is_missing(path)
    return MapPlace(Presence.MISSING if is_missing else Presence.UNREAD)


def _find(sources: Sources, name: str, folders: list[str]) -> MapPlace:
    exact = None if has_hole(name) else sources.locate_exactly(name)
    if exact is not None:
        if found := sources.existing(exact):
            return MapPlace(Presence.FOUND, found)
        if os.path.isabs(name):
            return MapPlace(Presence.MISSING if sources.disk.is_missing(exact) else Presence.UNREAD)
    inferred = None if has_hole(name) else sources.infer(name)
    beside = (sources.existing(os.path.join(folder, tail)) for tail in _tails(name) for folder in folders)
    if found := inferred or next(filter(None, beside), None):
        return MapPlace(Presence.FOUND, found)
    return MapPlace(Presence.UNREAD if exact is None else Presence.NOT_HERE)


def _folders_of(files: Iterable[SourceFile]) -> list[str]:
    """Return the folder of each file, and the one above a folder of drop-ins."""
    own = sorted({os.path.dirname(file.path) for file in files if file.real_path})
    above = [os.path.join(each, os.pardir) for each in own if each.endswith(".d")]
    return [os.path.normpath(each) for each in (*own, *above)]


def _tails(name: str) -> Iterator[str]:
    """Yield `b/c` and `c` for `/a/b/c`, and so on, the longest first."""
    if not name.startswith(_PACKAGES):
        parts = components(name)
        for start in range(max(len(parts) - 4, 0), len(parts)):
            if not has_hole(tail := os.path.join(*parts[start:])) and parts[start] != os.pardir:
                yield tail
