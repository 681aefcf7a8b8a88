"""Where a site's lists of names and their definitions disagree."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.daemons import DAEMONS
from condorlint.catalog.knobs import without_slot
from condorlint.catalog.named_lists import NamedList, list_kind, memberships
from condorlint.catalog.scopes import listed_name
from condorlint.config.knobs import Definition, Provider
from condorlint.model.daemons import local_name_in
from condorlint.model.knobs.misspellings import misspellings
from condorlint.model.knobs.names import (
    is_declared,
    is_used_as_macro,
    is_written,
    items_in,
    knob_of,
    named_definitions,
    words_mentioned,
)
from condorlint.model.knobs.values import knob_values
from condorlint.model.lines.text import may_be_unfilled
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced

_MAX_COMPARISONS = 20_000  # of missing names with unlisted ones


class ListItem(NamedTuple):
    """One name in a list."""

    kind: NamedList
    word: Traced
    holder: Definition

    @property
    def name(self) -> str:
        return listed_name(self.word.text)


class ListMember(NamedTuple):
    """The definitions that belong to one name, the body first."""

    kind: NamedList
    name: str  # as spelt
    definitions: list[Definition]

    @property
    def has_body(self) -> bool:
        """Return whether there is more to it than a reason, a period or the like."""
        return not _is_extra(self.definitions[0], self.kind)


class UndefinedItem(NamedTuple):
    item: ListItem
    stray: Definition | None = None  # the body, under a name that nothing reads
    wanted: str = ""  # the name that `stray` should have
    meant: str | None = None  # an unlisted name that the item is close to

    @property
    def surely_runs(self) -> bool:
        return self.item.holder.surely_runs


class ListMismatches(NamedTuple):
    undefined: list[UndefinedItem]
    unlisted: list[ListMember]
    explained: set[str]  # knobs that one of `undefined` accounts for


@per_site
def disagreements(site: Site) -> ListMismatches:
    """Return the names that are listed but not defined, and those that are defined but not listed.

    This goes only as far as the site's own files tell: a fragment's other half may be elsewhere.
    """
    unlisted = list(_unlisted(site))
    missing = [item for item in items(site) if not _is_defined(site, item)]
    spare = _Spare(site, unlisted, len(missing)) if missing else None
    undefined = [spare.explain(item) for item in missing] if spare else []
    explained = spare.taken if spare else set()
    unlisted = [each for each in unlisted if not explained.intersection(d.knob for d in each.definitions)]
    return ListMismatches(undefined, unlisted, explained)


@per_site
def items(site: Site) -> list[ListItem]:
    """Return the names that the site's own text puts in lists, each once."""
    found: dict[tuple[str, str], ListItem] = {}
    for value in knob_values(site):
        kind = list_kind(value.definition.knob)
        if kind is None or "=" in value.text.text:  # Two settings have merged.
            continue
        for word in items_in(value.text):
            if is_written(word) and not _is_no_name(word.text):
                item = ListItem(kind, word, value.definition)
                found.setdefault((kind.thing, item.name.upper()), item)
    return [item for item in found.values() if item.name]


def _is_no_name(word: str) -> bool:
    return may_be_unfilled(word) or "\\" in word


def _is_defined(site: Site, item: ListItem) -> bool:
    name, config = item.name.upper(), site.config
    if item.kind.lists_daemons and name in DAEMONS:
        return True
    if item.kind.lists_attributes and (name in _per_slot_names(site) or _has_local_value(site, item)):
        return True
    for body in item.kind.bodies_of(name):
        provided = config.default(body)
        if (provided and provided.rope.size) or is_declared(site, body):
            return True
        if body in _with_values(site) or (item.kind.undefined != "fatal" and config.definitions_of(body)):
            return True  # An empty body is a way to switch it off.
    return False


@per_site
def _with_values(site: Site) -> set[str]:
    detected = (each for each in site.config.definitions if each.provider is Provider.DETECTED)
    return {each.knob for each in (*detected, *(v.definition for v in knob_values(site))) if each.rope.size}


@per_site
def _per_slot_names(site: Site) -> set[str]:
    return {name for each in site.config.definitions if (name := without_slot(each.knob)) != each.knob}


def _has_local_value(site: Site, item: ListItem) -> bool:
    return any(site.config.definitions_of(f"{prefix}_{item.name}") for prefix in _local_names(site))


@per_site
def _local_names(site: Site) -> set[str]:
    arguments = (each.raw.text for each in site.config.definitions if each.knob.endswith("_ARGS"))
    return set(filter(None, map(local_name_in, arguments)))


@per_site
def _ever_listed(site: Site) -> dict[NamedList, set[str]]:
    """Return the upper-case names in each kind of list, even in one that is overridden or misspelt."""
    meant = {each.definition: each.meant.replace("<SUBSYS>", "SCHEDD") for each in misspellings(site)}
    found: dict[NamedList, set[str]] = {}
    for definition in site.config.definitions:
        if not definition.is_extended and (kind := list_kind(meant.get(definition, definition.knob))):
            text = site.config.expansion_of(definition).value.text.upper()
            found.setdefault(kind, set()).update(re.split(r"[\s,#]+", text))
    return found


def _unlisted(site: Site) -> Iterator[ListMember]:
    listed = _ever_listed(site)
    misspelt = {each.definition for each in misspellings(site)}
    written = set(named_definitions(site))
    members: dict[tuple[NamedList, str], ListMember] = {}
    for definition in (value.definition for value in knob_values(site)):
        for kind, form, name in memberships(definition.knob):
            names = listed.get(kind, set())
            is_the_sites = definition in written or (kind.unlisted == "if-set" and bool(names))
            if not is_the_sites or definition in misspelt or not definition.rope.size or name in names:
                continue
            start = len(definition.name) - len(definition.knob) + form.index("*")
            member = ListMember(kind, definition.name[start : start + len(name)], [])
            definitions = members.setdefault((kind, name), member).definitions
            definitions.insert(0 if form in kind.bodies else len(definitions), definition)
    for (kind, name), member in members.items():
        is_macro = is_used_as_macro(site, member.definitions[0].knob)
        if not is_macro and not (kind.unlisted == "info" and name in words_mentioned(site)):
            yield member


@per_site
def open_lists(site: Site) -> set[NamedList]:
    """Return the lists to which unknown text or a placeholder could add any name."""
    return {kind for kind, names in _ever_listed(site).items() if any(map(_is_no_name, names))}


def list_is_set(site: Site, kind: NamedList) -> bool:
    return any(_ever_listed(site).get(kind, ()))


@per_site
def names_are_known(site: Site) -> bool:
    """Return whether every knob's name is in view, so that one which is missing is undefined."""
    config = site.config
    is_cut_short = any(problem.is_fatal for problem in config.problems)
    has_unknown_names = any(has_hole(step.statement.name.text) for step in config.steps)
    return config.is_complete and not is_cut_short and not has_unknown_names


class _Spare:
    """The definitions that nothing reads, among which a missing body may be."""

    def __init__(self, site: Site, unlisted: list[ListMember], missing: int) -> None:
        self.taken: set[str] = set()
        self._misspelt = {each.meant: each.definition for each in misspellings(site)}
        self._members = [each for each in unlisted if each.kind.unlisted]
        unknown = [
            each
            for each in named_definitions(site)
            if knob_of(site, each.knob) is None and not is_used_as_macro(site, each.knob)
        ]
        self._unknown = {each.name: each for each in unknown if each.knob not in words_mentioned(site)}
        self._compares = missing * (len(self._members) + len(self._unknown)) <= _MAX_COMPARISONS
        self._by_word: dict[str, list[Definition]] = {}
        for definition in (*(each for member in self._members for each in member.definitions), *unknown):
            for word in set(definition.knob.split("_")):
                self._by_word.setdefault(word, []).append(definition)

    def explain(self, item: ListItem) -> UndefinedItem:
        for wanted in item.kind.bodies_of(item.name):
            if stray := self._misspelt.get(wanted.upper()):
                self.taken.add(stray.knob)
                return UndefinedItem(item, stray, wanted)
        return self._misplaced(item) or self._close(item) or UndefinedItem(item)

    def _misplaced(self, item: ListItem) -> UndefinedItem | None:
        if item.kind.has_bare_bodies:
            return None
        name = item.name.upper()
        holders = min((self._by_word.get(word, []) for word in name.split("_")), key=len)
        holders = [each for each in holders if f"_{name}_" in f"_{each.knob}_"]
        for body in item.kind.bodies:
            ending = body.partition("*")[2].rpartition("_")[2]
            start = body.replace("*", name).removesuffix(ending).rstrip("_")
            for definition in holders:
                fits = definition.knob.endswith(ending) or definition.knob.startswith(start)
                if fits and not _is_extra(definition, item.kind):
                    self.taken.update(each.knob for each in holders)
                    return UndefinedItem(item, definition, body.replace("*", item.name))
        return None

    def _close(self, item: ListItem) -> UndefinedItem | None:
        if item.kind.lists_daemons and (daemon := _closest(item.name, sorted(DAEMONS))):
            return UndefinedItem(item, meant=daemon)
        if not self._compares:
            return None
        if item.kind.has_bare_bodies:
            choices = {name: [definition] for name, definition in self._unknown.items()}
        else:
            choices = {
                each.name: each.definitions for each in self._members if each.kind.thing == item.kind.thing
            }
        meant = _closest(item.name.strip("\"';"), list(choices))
        if meant is None:
            return None
        self.taken.update(each.knob for each in choices[meant])
        return UndefinedItem(item, meant=meant)


def _is_extra(definition: Definition, kind: NamedList) -> bool:
    return any(each.kind is kind and each.form in kind.extras for each in memberships(definition.knob))


def _closest(name: str, choices: list[str]) -> str | None:
    """Return the choice that `name` is probably a slip for, if there is one.

    Names that differ only in their numbers, such as SCHEDD and SCHEDD2, are different on purpose.
    """
    stem = re.sub("[0-9]", "", name.upper())
    others = (
        each for each in choices if each.upper() == name.upper() or re.sub("[0-9]", "", each.upper()) != stem
    )
    return closest(name, others)


def undefined_items(site: Site) -> list[UndefinedItem]:
    return disagreements(site).undefined


def unlisted_members(site: Site) -> list[ListMember]:
    """Return the definitions that no list names, if every list is in view."""
    return disagreements(site).unlisted if names_are_known(site) else []
