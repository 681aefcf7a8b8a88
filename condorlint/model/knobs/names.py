"""What gives a name a purpose, other than being one of HTCondor's knobs."""

from __future__ import annotations

import re
from functools import cache

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knobs import Knob, find_knob, split_prefix
from condorlint.catalog.templates import templates
from condorlint.catalog.version import Version
from condorlint.config.knobs import Definition
from condorlint.config.macros import names_mentioned
from condorlint.model.knobs.values import macros_used, written_definitions
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced

WORD = re.compile(r"\w+", re.ASCII)
_MAX_ADDED_DAEMONS = 500  # each name is searched for all of them
_PLAIN_NAME = re.compile(r"[\w.]+", re.ASCII)


@per_site
def named_definitions(site: Site) -> list[Definition]:
    """Return the written definitions whose names are wholly known, and mean what they seem to."""
    return [
        each
        for each in written_definitions(site)
        if _PLAIN_NAME.fullmatch(each.key) and each.knob and not (each.statement and each.statement.between)
    ]


@per_site
def words_mentioned(site: Site) -> set[str]:
    """Return each word of a value or condition, in upper case, except a knob's mention of itself."""
    found: set[str] = set()
    for step in site.as_written.config.steps:
        statement = step.statement
        words = set(WORD.findall(f"{statement.between.text} {statement.value.text}".upper()))
        found |= words.difference(statement.name.text.upper().split("."))
    return found


@per_site
def site_daemons(site: Site) -> frozenset[str]:
    """Return the upper-case names that any DAEMON_LIST in view may hold."""
    config = site.config
    own = [
        config.expansion_of(each).value.text
        for each in config.definitions_of("DAEMON_LIST")
        if not each.is_extended
    ]
    return frozenset(WORD.findall(" ".join([*own, *site.neighbours.values("DAEMON_LIST")]).upper()))


def daemons_in(site: Site, name: str) -> frozenset[str]:
    """Return the daemons that the site adds, and whose names are words of `name`."""
    return frozenset(each for each in _added_daemons(site) if f"_{each}_" in f"_{name}_")


@per_site
def _added_daemons(site: Site) -> list[str]:
    return sorted(site_daemons(site) - SUBSYSTEMS)[:_MAX_ADDED_DAEMONS]


def knob_of(site: Site, name: str) -> Knob | None:
    """Look a knob up as `find_knob` does, but also knowing the daemons that the site adds."""
    knob = find_knob(name)
    if knob is None or knob.is_broad:
        daemons = daemons_in(site, name)
        return find_knob(name, daemons) if daemons else knob
    return knob


def is_written(text: Traced) -> bool:
    """Return whether the text is the site's own, and not a template's or a default."""
    origin = text.origin()
    return origin is not None and origin.span.file.editable


def items_in(value: Traced) -> list[Traced]:
    """Return the items of a list, up to a trailing comment, which is a mistake of its own."""
    return value.slice(0, (value.text + "#").index("#")).words()


def is_declared(site: Site, name: str) -> bool:
    """Return whether the settings declare a knob, or it belongs to the programs of the site's HTCondor-CE."""
    if site.is_ce:
        from condorlint.catalog.ce import is_tool_knob

        return site.settings.knows_knob(name) or is_tool_knob(name)
    return site.settings.knows_knob(name)


def is_defined_elsewhere(site: Site, name: str) -> bool:
    """Return whether the settings declare a knob, or a file beside the site's own defines it."""
    return is_declared(site, name) or site.neighbours.defines(split_prefix(name.upper())[1])


def is_used_as_macro(site: Site, name: str) -> bool:
    """Return whether the site refers to `$(name)`, or says that something else reads it."""
    if site.is_ce:
        from condorlint.catalog.ce import own_knobs

        if name in own_knobs(site.version):
            return True
    return name in macros_used(site) or is_declared(site, name)


def is_used(site: Site, name: str) -> bool:
    """Return whether anything in view names the upper-case `name`, or its daemon and attribute."""
    mentioned = words_mentioned(site)
    first, _, rest = name.partition("_")
    return (
        name in mentioned
        or is_used_as_macro(site, name)
        or (rest in mentioned and first in mentioned and find_knob(first) is None)  # LOCALNAME_Attribute
        or name in built_in_macros(site.version)
        or site.neighbours.mentions(name)
    )


@cache
def built_in_macros(version: Version) -> frozenset[str]:
    """Return the names that HTCondor detects, or that its own defaults and templates refer to."""
    bodies = (each.body for category in templates(version).values() for each in category.values())
    text = "\n".join((*bodies, *(value for value in defaults(version).values() if "$" in value)))
    return detected_names(version).union(names_mentioned(text))


def is_own_text(text: Traced, definition: Definition) -> bool:
    """Return whether text is in a knob's own value or an earlier one, and no other macro brings it in."""
    origin = text.origin()
    return origin is not None and all(
        split_prefix(step.name.upper())[1] == definition.knob for step in origin.via
    )
