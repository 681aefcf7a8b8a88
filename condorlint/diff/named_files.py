"""Comparing the other files that a configuration names: map files, and those that transforms include."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from condorlint.catalog.file_names import CERTIFICATE_MAP, USER_MAP_FILE
from condorlint.classad.map_files.fields import FieldForm
from condorlint.classad.map_files.parser import KeyMode, ParsedMap
from condorlint.config.layout_keys import Form, key_of
from condorlint.config.lines import body_lines
from condorlint.config.map_paths import Presence
from condorlint.config.maps import LoadedMap, map_named
from condorlint.model.comparison.bodies import ComparableLine, keys_of
from condorlint.model.comparison.sides import SitePair
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.site import Site, per_site
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.files import LINE_PATTERN
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.statements import Include

_READ_IT = "make it readable with `paths` or --root, or say --complete if it has not changed"


class FileChange(NamedTuple):
    name: str  # as the configuration, or an `@include`, has it
    old: list[ComparableLine]
    new: list[ComparableLine]
    is_for_certificates: bool = False


class _Content(NamedTuple):
    rows: list[ComparableLine]
    is_for_certificates: bool = False
    included_by: str | None = None  # the name of the map


def file_changes(pair: SitePair) -> list[FileChange]:
    """Return the changes in files that both sides name and can read, and in those that such a map includes.

    If the name itself changes, that is reported as a change to a knob.
    """
    old, new = pair.both(_contents)
    found = []
    for name, content in {**old, **new}.items():
        if all((content.included_by or name) in side for side in (old, new)):
            before, after = (side[name].rows if name in side else [] for side in (old, new))
            if keys_of(before) != keys_of(after):
                found.append(FileChange(name, before, after, content.is_for_certificates))
    return found


def unread_files(site: Site) -> Certainty:
    """Return a doubt for each such file that the site itself names, and that cannot be read here."""
    read, base = _contents(site), site.config.base_files
    names = [
        name for name in (*(name for name, _, _ in _maps(site)), *_includes(site)) if name.text not in read
    ]
    includes = (each for _, loaded, _ in _maps(site) for each in loaded.includes)
    unread = (
        each.include.path for each in includes if each.presence not in (Presence.FOUND, Presence.MISSING)
    )
    places = [*((name.text, name.span()) for name in names), *((path.text, path.span) for path in unread)]
    return Certainty.of(
        Doubt(DoubtKind.UNREAD_SOURCE, f"the unread `{shorten(name, 200)}`", span, _READ_IT)
        for name, span in places
        if name and span.file.editable and span.file not in base
    )


@per_site
def _contents(site: Site) -> dict[str, _Content]:
    found = {}
    for written, loaded, is_for_certificates in _maps(site):
        name = written.text or "a map in a knob"
        if loaded.parts:  # The text of a knob is compared as a knob.
            found[name] = _Content(_map_rows(loaded.parts[0]) if written else [], is_for_certificates)
        for include, _, parts in loaded.includes:
            for part in parts:
                found[_name_of(include.path.text, part)] = _Content(
                    _map_rows(part), is_for_certificates, name
                )
    for name in (each.text for each in _includes(site)):
        path = site.sources.locate(name) if name and not has_hole(name) else None
        if path is not None:
            with suppress(InputError):  # `check` reports an unreadable file, where that matters.
                lines = (line.text.text for line in body_lines(Traced(site.sources.cache.file(path).text)))
                found[name] = _Content([ComparableLine(line, key_of(line, Form.TOKENS)) for line in lines])
    return found


def _name_of(included: str, part: ParsedMap) -> str:
    own = os.path.basename(part.file.path) if part.file else ""
    return (
        included
        if os.path.basename(included) in (own, os.path.splitext(own)[0])
        else os.path.join(included, own)
    )


def _map_rows(part: ParsedMap) -> list[ComparableLine]:
    """Return the lines that are no comments. Spacing counts only inside a field."""
    entries = {entry.line_end: entry for entry in part.entries}
    rows = []
    for line in re.finditer(LINE_PATTERN, part.text.text):
        text, entry = line[0].strip(), entries.get(line.end())
        if entry is not None:
            key, kind = entry.principal, "pattern" if entry.principal.form is FieldForm.SLASHED else ""
            rows.append(
                ComparableLine(
                    text, (entry.method.text.upper(), kind, key.text, key.options, entry.result.text)
                )
            )
        elif text and not text.startswith("#"):
            rows.append(ComparableLine(text, tuple(text.split())))
    return rows


@per_site
def _maps(site: Site) -> list[tuple[Traced, LoadedMap, bool]]:
    """Return each map with its name, and whether it is for certificates. Other hosts' branches count too."""
    found = [(each.readings[0].name, each.readings[0], each.is_for_certificates) for each in site.maps]
    in_force = {name.text for name, _, _ in found}
    for value in knob_values(site):
        knob = value.definition.knob
        if (knob.startswith(USER_MAP_FILE) or knob == CERTIFICATE_MAP) and value.text.text not in in_force:
            found.append(
                (value.text, map_named(value.config, value.text, KeyMode.HASH_KEYS), knob == CERTIFICATE_MAP)
            )
    return found


def _includes(site: Site) -> Iterator[Traced]:
    for body in defined_scripts(site):
        for statement, _ in body.transform.walk():
            if isinstance(statement, Include) and "command" not in statement.parts.between.text.lower():
                yield body.value.config.expander.expand(statement.parts.value).value
