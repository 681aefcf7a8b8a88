"""The maps of a site: those that its knobs name, and those that no configuration in view names."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.file_names import CERTIFICATE_MAP, USER_MAP_DATA, USER_MAP_FILE
from condorlint.classad.map_files.parser import KeyMode, ParsedMap
from condorlint.config.configuration import Config
from condorlint.config.documents import Document, DocumentKind
from condorlint.config.maps import HASH_KEYS, LoadedMap, certificate_map, map_at, user_map
from condorlint.config.templating.languages import template_language
from condorlint.project.map_recognition import LooseMap

if TYPE_CHECKING:
    from condorlint.project.site import Site

# Hash keys come first: of a line that is wrong in both modes, that reading is the likelier one.
_BOTH_MODES = (KeyMode.HASH_KEYS, KeyMode.PATTERNS)
_USER_MAP = rf"(?:{USER_MAP_FILE}|{USER_MAP_DATA})(\w+)"


class SiteMap(NamedTuple):
    """One map with its includes."""

    config: Config  # as the daemon that uses it reads it
    readings: list[LoadedMap]  # one for each mode that it may be read in
    is_for_certificates: bool
    name: str = ""  # by which `userMap` knows it
    is_loose: bool = False  # No configuration in view names it.

    @property
    def parts(self) -> list[ParsedMap]:
        return self.readings[0].parts


def maps_of(site: Site) -> list[SiteMap]:
    if site.loose_map is not None:
        return [_loose(site, site.loose_map)]
    return [*_certificate_maps(site), *_user_maps(site)]


def documents_of(site: Site) -> list[Document]:
    """Return a document for each file of the site's maps. It has no statements; its lines are in the map."""
    files = (part.file for each in site.maps for part in each.parts if part.file is not None)
    found = []
    for file in dict.fromkeys(files):
        template = site.sources.document(file, site.config.options) if template_language(file) else None
        found.append(Document(file, DocumentKind.MAP, [], [], template and template.rendering))
    return found


def _loose(site: Site, loose: LooseMap) -> SiteMap:
    modes: tuple[KeyMode, ...] = (KeyMode.HASH_KEYS,)
    if loose.is_for_certificates and site.config.is_set(HASH_KEYS):  # by `--define`, or in the base
        modes = _possible_modes(site, site.config)
    elif loose.is_for_certificates and not loose.is_for_a_ce:
        modes = _BOTH_MODES
    readings = [map_at(site.config, loose.path, mode) for mode in modes]
    return SiteMap(site.config, readings, loose.is_for_certificates, is_loose=True)


def _certificate_maps(site: Site) -> Iterator[SiteMap]:
    """Yield each daemon's map. One that daemons read in different modes has both readings."""
    definitions = site.config.definitions_of(CERTIFICATE_MAP)
    if not definitions:
        return
    prefixes = {each.prefix for each in (*definitions, *site.config.definitions_of(HASH_KEYS))}
    readers: dict[str, tuple[Config, set[KeyMode]]] = {}
    for config in (_config_for(site, prefix) for prefix in sorted(prefixes & {"", *SUBSYSTEMS})):
        if name := config.value(CERTIFICATE_MAP).text:
            readers.setdefault(name, (config, set()))[1].update(_possible_modes(site, config))
    for config, modes in readers.values():
        readings = (certificate_map(config, mode) for mode in _BOTH_MODES if mode in modes)
        yield SiteMap(config, [each for each in readings if each is not None], True)


def _possible_modes(site: Site, config: Config) -> tuple[KeyMode, ...]:
    is_unsaid = not config.is_set(HASH_KEYS) and not config.is_complete
    has_rivals = not site.is_ordered and len(config.definitions_of(HASH_KEYS)) > 1
    differs_by_host = not all(each.surely_runs for each in config.definitions_of(HASH_KEYS))
    has_hash_keys = config.boolean(HASH_KEYS, False)
    is_unknown = bool(config.value(HASH_KEYS)) and has_hash_keys != config.boolean(HASH_KEYS, True)
    if is_unsaid or has_rivals or differs_by_host or is_unknown:
        return _BOTH_MODES
    return (KeyMode.HASH_KEYS if has_hash_keys else KeyMode.PATTERNS,)


def _user_maps(site: Site) -> Iterator[SiteMap]:
    seen = set()
    for definition in site.config.definitions:
        match = re.fullmatch(_USER_MAP, definition.knob)
        if match is None or (key := (definition.prefix, match[1])) in seen:
            continue
        seen.add(key)
        config = _config_for(site, definition.prefix)
        if (loaded := user_map(config, match[1])) is not None:
            yield SiteMap(config, [loaded], False, definition.name[-len(match[1]) :])


def _config_for(site: Site, prefix: str) -> Config:
    return site.config_as(prefix) if prefix in SUBSYSTEMS else site.config
