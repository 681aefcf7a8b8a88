"""Comparing the other files that a configuration names: map files, and those that transforms include."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from condorlint.config.layout_keys import Form, key_of
from condorlint.config.lines import body_lines
from condorlint.model.comparison.bodies import ComparableLine, keys_of
from condorlint.model.comparison.sides import SitePair
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.site import Site, per_site
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.statements import Include

_READ_IT = "make it readable with `paths` or --root, or say --complete if it has not changed"


class FileChange(NamedTuple):
    name: str  # as the configuration has it
    old: list[ComparableLine]
    new: list[ComparableLine]


def file_changes(pair: SitePair) -> list[FileChange]:
    """Return the changes in files that both sides name and can read.

    If the name itself changes, that is reported as a change to a knob.
    """
    old, new = pair.both(_contents)
    return [
        FileChange(name, old[name], rows)
        for name, rows in new.items()
        if name in old and keys_of(old[name]) != keys_of(rows)
    ]


def unread_files(site: Site) -> Certainty:
    """Return a doubt for each such file that the site itself names, and that cannot be read here."""
    read, base = _contents(site), site.config.base_files
    return Certainty.of(
        Doubt(DoubtKind.UNREAD_SOURCE, f"the unread `{shorten(name.text, 200)}`", name.span(), _READ_IT)
        for name, _ in _names(site)
        if name and name.text not in read and name.span().file.editable and name.span().file not in base
    )


@per_site
def _contents(site: Site) -> dict[str, list[ComparableLine]]:
    found = {}
    for written, form in _names(site):
        name = written.text
        path = site.sources.locate(name) if name and not has_hole(name) else None
        if path is not None:
            with suppress(InputError):  # `check` reports an unreadable file, where that matters.
                lines = body_lines(Traced(site.sources.cache.file(path).text))
                found[name] = [ComparableLine(line.text.text, key_of(line.text.text, form)) for line in lines]
    return found


def _names(site: Site) -> Iterator[tuple[Traced, Form]]:
    for value in knob_values(site):
        knob = value.definition.knob
        if knob.startswith("CLASSAD_USER_MAPFILE_") or knob == "CERTIFICATE_MAPFILE":
            yield value.text, Form.ARGUMENTS
    for body in defined_scripts(site):
        for statement, _ in body.transform.walk():
            if isinstance(statement, Include) and "command" not in statement.parts.between.text.lower():
                yield body.value.config.expander.expand(statement.parts.value).value, Form.TOKENS
