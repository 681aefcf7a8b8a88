"""What the packages of HTCondor-CE define, and what their transforms read and change.

A CE is taken to be the newest one in the series of its HTCondor.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from fnmatch import fnmatchcase
from functools import cache
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.tables import optional, read_table, words_in
from condorlint.catalog.version import Version, parse_version

POSSESSIVE = "HTCondor-CE's "
MAP_FILE = "/etc/condor-ce/condor_mapfile"  # As packaged, it only includes these folders.
MAP_FOLDERS = ("/etc/condor-ce/mapfiles.d/", "/usr/share/condor-ce/mapfiles.d/")
GENERATOR_NAME = "condor_ce_router_defaults"  # the program that runs after the site's files

# Parts of the package. The others are only data.
ROOT_PART, ROUTER_PART, GENERATOR_PART = "condor_config", "01-ce-router", "generator"

OLDEST_CE = parse_version("23.0")
GENERATED_DEFAULTS = "JOB_ROUTER_DEFAULTS_GENERATED"
WHOLE_NODE_REQUEST = "WantWholeNode"
WHOLE_NODE_VARIABLE = "test_want_whole_node"  # A site's own transforms can test it too.


class PackagedKnob(NamedTuple):
    part: str
    name: str
    value: str | None  # None if only a copy of the package can give it


class BackEnd(NamedTuple):
    """The package for one batch system."""

    system: str
    route: str
    entry: str  # the route's name in the old syntax
    grid_resource: str | None  # None for the local pool

    @property
    def part(self) -> str:
        return f"02-ce-{self.system}"


class StockTransform(NamedTuple):
    """A row of `ce/transforms.tsv`."""

    name: str
    part: str
    list_knob: str | None
    needs: str | None
    reads: tuple[str, ...]
    variables: tuple[str, ...]
    replaces: tuple[str, ...]
    sets: tuple[str, ...]
    purpose: str

    @property
    def knob(self) -> str:
        return f"JOB_ROUTER_TRANSFORM_{self.name}"

    @property
    def title(self) -> str:
        return f"{POSSESSIVE}transform {self.name}"


class SettingForm(Enum):
    COUNT = "count"
    MEGABYTES = "megabytes"
    MINUTES = "minutes"
    WORD = "word"  # text without quotes
    STRING = "string"  # an expression that gives a string


class CeSetting(NamedTuple):
    """A row of `ce/route_settings.tsv`."""

    name: str
    is_variable: bool
    form: SettingForm
    transform: str
    result: str
    requests: tuple[str, ...]
    fallback: str | None

    @property
    def attributes_read(self) -> tuple[str, ...]:
        return self.requests if self.is_variable else (self.name, *self.requests)


class AttributeFate(Enum):
    COPIED = "copied"
    RENAMED = "renamed"
    DELETED = "deleted"


class KeptAttribute(NamedTuple):
    """A row of `ce/kept_attributes.tsv`. Names that end in `*` stand for all that start so."""

    name: str
    kept_as: str
    fate: AttributeFate

    def new_name(self, attribute: str) -> str | None:
        """Return the name under which `attribute` is kept, if this row is about it."""
        return _translated(attribute, self.name, self.kept_as)

    def old_name(self, attribute: str) -> str | None:
        return _translated(attribute, self.kept_as, self.name)


def _translated(attribute: str, source: str, target: str) -> str | None:
    if not source.endswith("*"):
        return target if attribute.lower() == source.lower() else None
    start = source[:-1]
    return target[:-1] + attribute[len(start) :] if attribute.lower().startswith(start.lower()) else None


def file_of(part: str) -> str:
    """Return the name of the packaged file that holds a part."""
    return f"{part}-defaults.conf"


def is_packaged_file(name: str) -> bool:
    parts = (*core_parts(OLDEST_CE), *(each.part for each in back_ends()))
    return name in map(file_of, parts)


@cache
def packaged_knobs(version: Version) -> list[PackagedKnob]:
    return [
        PackagedKnob(part, name, None if value == "?" else value)
        for part, name, versions, value in read_table("ce/knobs.tsv")
        if version.within(versions)
    ]


@cache
def packaged_templates(version: Version) -> dict[str, tuple[str, str]]:
    """Return the category and name of the template that a part applies, for those that apply one."""
    rows = read_table("ce/templates.tsv")
    return {part: (category, name) for part, versions, category, name in rows if version.within(versions)}


@cache
def back_ends() -> list[BackEnd]:
    rows = read_table("ce/back_ends.tsv")
    return [BackEnd(system, route, entry, optional(resource)) for system, route, entry, resource in rows]


@cache
def core_parts(version: Version) -> list[str]:
    """Return the parts that every CE has, in load order."""
    optional_parts = {each.part for each in back_ends()}
    return list(
        dict.fromkeys(each.part for each in packaged_knobs(version) if each.part not in optional_parts)
    )


@cache
def stock_transforms(version: Version) -> Mapping[str, StockTransform]:
    """Return the package's transforms by lower-case name, in the order of their lists."""
    found = {}
    for name, versions, part, side, needs, *cells, purpose in read_table("ce/transforms.tsv"):
        if version.within(versions):
            listing = optional(side) and f"JOB_ROUTER_{side.upper()}_ROUTE_TRANSFORM_NAMES"
            reads, variables, replaces, sets = map(words_in, cells)
            found[name.lower()] = StockTransform(
                name, part, listing, optional(needs), reads, variables, replaces, sets, purpose
            )
    return found


@cache
def ce_settings(version: Version) -> Mapping[str, CeSetting]:
    """Return what a route can tell the stock transforms, by upper-case name."""
    return {
        name.upper(): CeSetting(
            name,
            kind == "variable",
            SettingForm(form),
            reader,
            result,
            words_in(requests),
            optional(fallback),
        )
        for name, versions, kind, form, reader, result, requests, fallback in read_table(
            "ce/route_settings.tsv"
        )
        if version.within(versions)
    }


def entry_settings() -> list[CeSetting]:
    """Return the settings as old entries have them. Later packages changed only the transforms."""
    return list(ce_settings(OLDEST_CE).values())


@cache
def former_names(version: Version) -> Mapping[str, CeSetting]:
    """Return each setting by the upper-case attributes that once went with it, and no longer do."""
    found = {}
    for old in entry_settings():
        new = ce_settings(version)[old.name.upper()]
        for name in {old.result, *old.requests} - {new.result, *new.requests}:
            found[name.upper()] = new
    return found


def setting_of(transform: str, version: Version) -> CeSetting:
    """Return the setting that a stock transform reads."""
    return next(each for each in ce_settings(version).values() if each.transform == transform)


@cache
def kept_attributes(of_entries: bool) -> list[KeptAttribute]:
    """Return what happens to a job before an old entry's edits, or else before a route's."""
    table = read_table("ce/kept_attributes.tsv")
    rows = ((name, kept_as, old if of_entries else new) for name, kept_as, new, old in table)
    return [KeptAttribute(name, kept_as, AttributeFate(fate)) for name, kept_as, fate in rows if fate != "-"]


@cache
def own_knobs(version: Version) -> Mapping[str, str]:
    """Return the names that the package reads and HTCondor does not, by their upper-case form.

    A variable of a route is one, since a knob of that name applies to every route.
    """
    found = {each.name: find_knob(each.name) for each in packaged_knobs(version) if "." not in each.name}
    names = [name for name, knob in found.items() if knob is None or knob.is_broad]
    names += [each.name for each in ce_settings(version).values() if each.is_variable]
    return {name.upper(): name for name in names}


@cache
def job_attributes(version: Version) -> list[str]:
    """Return the attributes that the package reads in a job or gives it."""
    settings = ce_settings(version).values()
    return [
        WHOLE_NODE_REQUEST,
        *(name for each in settings for name in each.attributes_read),
        *(name for each in stock_transforms(version).values() for name in (*each.replaces, *each.sets)),
        *(row.kept_as for row in kept_attributes(of_entries=True) if row.fate is AttributeFate.COPIED),
    ]


def is_tool_knob(name: str) -> bool:
    """Return whether a program or an optional package of a CE reads or defines a knob."""
    return any(fnmatchcase(name.upper(), pattern) for pattern in _tool_knobs())


@cache
def _tool_knobs() -> list[str]:
    return [pattern for (pattern,) in read_table("ce/tool_knobs.tsv")]
