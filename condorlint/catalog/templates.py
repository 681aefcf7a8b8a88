"""The built-in templates that `use CATEGORY : Name` inserts."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import read_table, unescape
from condorlint.catalog.version import Version


class Template(NamedTuple):
    category: str
    name: str
    body: str
    """Statements, one to a line, with arguments such as `$(1)` still in place."""


def versions_with(category: str, name: str) -> str:
    """The ranges of versions that have the template, for `Version.within`; `never` if none does."""
    wanted = (category.lower(), name.lower())
    rows = (row for row in _rows() if (row[0].lower(), row[1].lower()) == wanted)
    return ",".join(row[2] for row in rows) or "never"


@cache
def templates(version: Version) -> Mapping[str, Mapping[str, Template]]:
    """Templates by lower-case category, then by lower-case name."""
    found: dict[str, dict[str, Template]] = {}
    for category, name, versions, body in _rows():
        if version.within(versions):
            found.setdefault(category.lower(), {})[name.lower()] = Template(category, name, unescape(body))
    return found


@cache
def _rows() -> list[list[str]]:
    return read_table("templates.tsv")
