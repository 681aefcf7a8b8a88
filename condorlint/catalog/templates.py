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


@cache
def templates(version: Version) -> Mapping[str, Mapping[str, Template]]:
    """Templates by lower-case category, then by lower-case name."""
    found: dict[str, dict[str, Template]] = {}
    for category, name, versions, body in read_table("templates.tsv"):
        if version.within(versions):
            found.setdefault(category.lower(), {})[name.lower()] = Template(category, name, unescape(body))
    return found
