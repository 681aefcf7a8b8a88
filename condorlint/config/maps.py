"""Loading the maps that a configuration names, with their includes."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.file_names import CERTIFICATE_MAP, USER_MAP_DATA, USER_MAP_FILE
from condorlint.catalog.switches import behaves
from condorlint.classad.map_files.parser import KeyMode, MapEntry, MapGap, MapInclude, MapProblem, ParsedMap
from condorlint.classad.map_files.table import MapTable
from condorlint.config.configuration import Config
from condorlint.config.local_sources import EXCLUDE_KNOB, exclusion_by
from condorlint.config.map_paths import MapPlace, Presence, find_included, find_map
from condorlint.config.templating.languages import deployed_name, template_language
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError, LimitError, limit_at
from condorlint.source.files import SourceFile, Span
from condorlint.source.limits import MAX_MAP_LINES
from condorlint.source.traced import Traced

HASH_KEYS = "CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS"
READ_THE_MAP = "put it beside the configuration, or say where it is with `paths` or --root"


class FollowedInclude(NamedTuple):
    include: MapInclude
    presence: Presence
    parts: list[ParsedMap]


class LoadedMap(NamedTuple):
    name: Traced  # the path that the knob gives; empty for a map that is written in a knob
    mode: KeyMode
    presence: Presence
    parts: list[ParsedMap]  # the main file, then those that it includes, each once
    includes: list[FollowedInclude]
    table: MapTable  # What could not be read is a gap in it.

    @property
    def files(self) -> list[SourceFile]:
        return [part.file for part in self.parts if part.file is not None]

    @property
    def problems(self) -> list[MapProblem]:
        return [problem for part in self.parts for problem in part.problems]


def certificate_map(config: Config, mode: KeyMode | None = None) -> LoadedMap | None:
    """Return the map of CERTIFICATE_MAPFILE, or None if that is not set. `mode` overrides the daemon's."""
    name = config.value(CERTIFICATE_MAP)
    if not name:
        return None
    loader = _Loader(
        config, mode or (KeyMode.HASH_KEYS if config.boolean(HASH_KEYS, False) else KeyMode.PATTERNS)
    )
    place = find_map(config, name)
    if place.presence is not Presence.FOUND and config.options.ce and name.text == ce.MAP_FILE:
        text = "".join(f"@include {folder}\n" for folder in ce.MAP_FOLDERS)
        packaged = SourceFile(f"<{ce.POSSESSIVE}condor_mapfile>", text, editable=False)
        return loader.of_text(Traced.of_file(packaged), name)
    return loader.of_file(name, place)


def user_map(config: Config, name: str) -> LoadedMap | None:
    """Return the map that `userMap` knows as `name`, or None if no knob gives it."""
    path = config.value(USER_MAP_FILE + name)
    text = Traced() if path else config.value(USER_MAP_DATA + name)
    if not path and not text:
        return None
    by_prefix = behaves(config.version, "user-maps-match-prefixes") and config.boolean(
        f"CLASSAD_USER_MAP_PREFIX_{name}", False
    )
    loader = _Loader(config, KeyMode.PREFIXES if by_prefix else KeyMode.HASH_KEYS)
    return loader.of_file(path, find_map(config, path)) if path else loader.of_text(text, path)


def map_named(config: Config, name: Traced, mode: KeyMode) -> LoadedMap:
    """Return the map at a path as a knob gives it."""
    return _Loader(config, mode).of_file(name, find_map(config, name))


def map_at(config: Config, path: str, mode: KeyMode) -> LoadedMap:
    """Return the map in a file of the tree, or in the files of a folder as an `@include` reads them."""
    loader = _Loader(config, mode)
    if config.sources.disk.is_folder(path):
        return loader.of_folder(path)
    return loader.of_file(Traced(path), MapPlace(Presence.FOUND, path))


def parsed_map(config: Config, file: SourceFile, mode: KeyMode, is_included: bool = False) -> ParsedMap:
    """Parse one file, once for all daemons. A template is filled as the configuration's own are."""
    sources = config.sources
    rendering = sources.document(file, config.options).rendering if template_language(file) else None
    key = (file, rendering, config.version, mode, is_included)
    if key not in sources.cache.maps:
        text = Traced.of_file(file) if rendering is None else rendering.text
        tags = None if rendering is None else rendering.branch_tags
        sources.cache.maps[key] = ParsedMap(
            text, config.version, mode, file=file, is_included=is_included, branch_tags=tags
        )
    return sources.cache.maps[key]


class _Loader:
    def __init__(self, config: Config, mode: KeyMode) -> None:
        self._config = config
        self._sources = config.sources
        self._mode = mode

    def of_file(self, name: Traced, place: MapPlace) -> LoadedMap:
        file = None if place.path is None else self._read(place.path)
        if file is not None:
            return self._whole(parsed_map(self._config, file, self._mode), name)
        presence = Presence.UNREAD if place.presence is Presence.FOUND else place.presence
        gaps = [] if presence is Presence.MISSING else [self._gap(name.text, name.span())]
        return LoadedMap(name, self._mode, presence, [], [], MapTable(gaps))

    def of_text(self, text: Traced, name: Traced) -> LoadedMap:
        return self._whole(ParsedMap(text, self._config.version, self._mode), name)

    def of_folder(self, path: str) -> LoadedMap:
        files = (file for _, file in self._files_at(path) if file is not None)
        parts = [parsed_map(self._config, file, self._mode, is_included=True) for file in files]
        lines = (item for part in parts for item in part.items if not isinstance(item, MapInclude))
        return LoadedMap(Traced(path), self._mode, Presence.FOUND, parts, [], MapTable(lines))

    def _whole(self, main: ParsedMap, name: Traced) -> LoadedMap:
        lines: list[MapEntry | MapGap] = []
        includes: list[FollowedInclude] = []
        for item in main.items:
            if isinstance(item, MapInclude):
                includes.append(followed := self._follow(item, main.file, lines))
                if len(lines) > MAX_MAP_LINES:
                    cause = f"the map has more lines than the limit of {MAX_MAP_LINES:,}"
                    raise limit_at(followed.include.path.span, cause)
            else:
                lines.append(item)
        parts = dict.fromkeys([main, *(part for each in includes for part in each.parts)])
        return LoadedMap(name, self._mode, Presence.FOUND, list(parts), includes, MapTable(lines))

    def _follow(
        self, include: MapInclude, including: SourceFile | None, lines: list[MapEntry | MapGap]
    ) -> FollowedInclude:
        """Add the lines that `include` brings in."""
        name, span = include.path.text, include.path.span
        presence, path = find_included(self._config, name, including)
        if presence in (Presence.UNREAD, Presence.NOT_HERE):
            lines.append(self._gap(name, span))
        mode = KeyMode.HASH_KEYS if self._mode is KeyMode.PREFIXES else self._mode
        parts = []
        for each, file in () if path is None else self._files_at(path):
            if file is None:
                lines.append(self._gap(os.path.normpath(each), span))
                continue
            parts.append(part := parsed_map(self._config, file, mode, is_included=True))
            for item in part.items:
                if isinstance(item, MapEntry) and include.condition is not None:
                    lines.append(item._replace(condition=item.condition or include.condition))
                elif not isinstance(item, MapInclude):
                    lines.append(item)
        return FollowedInclude(include, presence, parts)

    def _files_at(self, path: str) -> Iterator[tuple[str, SourceFile | None]]:
        """Yield a file, or each one that HTCondor reads in a folder. None is one that cannot be read."""
        disk = self._sources.disk
        if not disk.is_folder(path):
            yield path, self._read(path)
            return
        try:
            entries = disk.entries(path)
        except OSError:
            yield path, None
            return
        is_excluded = exclusion_by(self._config.value(EXCLUDE_KNOB), self._config.version)
        for entry in entries:
            if not is_excluded(deployed_name(entry.name)) and not disk.is_folder(entry.path):
                yield entry.path, self._read(entry.path)

    def _read(self, path: str) -> SourceFile | None:
        try:
            return self._sources.cache.file(path) if self._sources.may_read(path) else None
        except LimitError:
            raise
        except InputError:
            return None

    def _gap(self, name: str, span: Span) -> MapGap:
        label = f"the unread map `{shorten(name, 200)}`"
        self._config.unknowns.describe(Doubt(DoubtKind.UNREAD_SOURCE, label, span, READ_THE_MAP))
        return MapGap(label, span)
