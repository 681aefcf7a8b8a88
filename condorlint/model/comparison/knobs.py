"""The knobs whose expanded values differ, for tools and for each daemon that reads something else."""

from __future__ import annotations

import re
from enum import Enum
from functools import cache, partial
from typing import NamedTuple

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.defaults import defaults
from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.version import Version
from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.config.layout_keys import Form, form_of
from condorlint.config.macros import names_mentioned
from condorlint.config.options import Purpose
from condorlint.model.comparison.causes import ChangeCause, ChangeCauses
from condorlint.model.comparison.readings import ComparableValue, ComparableValues, differ
from condorlint.model.comparison.sides import SitePair
from condorlint.model.knobs.readers import config_read_by, daemons_told_apart, prefixes_in
from condorlint.project.site import Site

_MAX_READERS = 40  # each costs a load of both sides
_TOOL = "TOOL"
_ANY_DAEMON = "DAEMON"  # reads the plain knobs, where tools have some of their own
_COMPUTED = "$"  # stands for the name in a macro that holds another
_NOT_THE_SITES = (Provider.DEFAULT, Provider.DETECTED, Provider.PACKAGE)


class KnobChangeKind(Enum):
    SITE = "site"  # The site sets it, on one side at least.
    DERIVED = "derived"  # a built-in default that uses something that the site changed
    DEFAULT = "default"  # a built-in default that differs between the versions


class KnobChange(NamedTuple):
    name: str  # with `reader` as its prefix
    reader: str | None  # the subsystem or local name for which it holds; None for any without its own
    old: ComparableValue
    new: ComparableValue
    causes: list[ChangeCause]
    kind: KnobChangeKind
    unaffected: tuple[str, ...] = ()  # the readers for which nothing changes

    @property
    def knob(self) -> str:
        return split_prefix(self.name.upper())[1]

    @property
    def form(self) -> Form:
        return form_of(self.knob)


class _View:
    """Both sides, as one reader sees them."""

    def __init__(self, pair: SitePair, read_as: str, is_general: bool = False) -> None:
        self.reader = None if is_general else read_as
        self.old, self.new = map(ComparableValues, pair.both(partial(_loadable_config, read_as)))
        self._causes = ChangeCauses(self.old, self.new)

    def names(self) -> set[str]:
        """Return the names that can differ: those either side sets, and the defaults that may change."""
        old, new = self.old.config, self.new.config
        revised = defaults(old.version).items() ^ defaults(new.version).items()
        users = _defaults_by_macro(new.version)
        found = {*old.keys(), *new.keys(), *(name for name, _ in revised), *users.get(_COMPUTED, ())}
        pending = list(found)
        while pending:
            key = pending.pop()
            for name in {key, split_prefix(key)[1]}:
                if name in users and self.old[name].text != self.new[name].text:
                    pending += users[name] - found
                    found |= users[name]
        return found

    def differs(self, name: str) -> bool:
        old, new = self.old[name], self.new[name]
        providers = {each.definition and each.definition.provider for each in (old, new)}
        is_new_fact = Provider.DETECTED in providers and providers <= {*_NOT_THE_SITES, None}
        if providers <= {Provider.PACKAGE, None} and self._guesses_another_back_end(name):
            return False
        return differ(name, old, new) and not (is_new_fact and not (old.text and new.text))

    def _guesses_another_back_end(self, name: str) -> bool:
        """Return whether HTCondor-CE's own text differs, which in one version only a guess can cause."""
        old, new = self.old.config, self.new.config
        are_alike = old.version == new.version and None not in (old.options.ce, new.options.ce)
        return are_alike and old.raw(name).text != new.raw(name).text

    def adds_to(self, general: _View, name: str) -> bool:
        """Return whether this reader sees a change other than the one that all readers see."""
        sides = ((self.old[name], general.old[name]), (self.new[name], general.new[name]))
        has_own = any(own.definition and own.definition.prefix for own, _ in sides)
        return has_own or any(differ(name, own, usual) for own, usual in sides)

    def change(self, name: str) -> KnobChange:
        old, new, causes = self.old[name], self.new[name], self._causes.of(name)
        written = [
            each
            for each in (new.definition, old.definition)
            if each is not None and each.provider not in _NOT_THE_SITES
        ]
        kind = (
            KnobChangeKind.SITE
            if written
            else KnobChangeKind.DEFAULT
            if all(each.is_built_in for each in causes)
            else KnobChangeKind.DERIVED
        )
        spelling = written[0].name[-len(name) :] if written else name
        return KnobChange(
            ".".join(filter(None, (self.reader, spelling))), self.reader, old, new, causes, kind
        )


def knob_changes(pair: SitePair) -> list[KnobChange]:
    """Return the knobs whose values differ between the two sites, in order of name."""
    general = _View(pair, _TOOL, is_general=True)
    readers = [] if pair.new.request.subsystem or pair.new.request.local_name else _readers(general)
    if _TOOL in readers:
        general = _View(pair, _ANY_DAEMON, is_general=True)
    views = [_View(pair, reader) for reader in readers]
    changes = []
    for name in filter(general.differs, _general_names(general, pair, readers)):
        unaffected = tuple(str(view.reader) for view in views if not view.differs(name))
        changes.append(general.change(name)._replace(unaffected=unaffected))
    for view in views:
        names = {knob for prefix, knob in map(split_prefix, view.names()) if prefix in ("", view.reader)}
        changes += [view.change(name) for name in names if view.differs(name) and view.adds_to(general, name)]
    return sorted(changes, key=lambda change: (change.knob, change.name.upper()))


def _general_names(view: _View, pair: SitePair, readers: list[str]) -> set[str]:
    """Return the names to compare in the general view.

    A prefixed name that has no view of its own is compared as it stands.
    """
    request = pair.new.request
    chosen = {name.upper() for name in (request.subsystem, request.local_name) if name}
    names = [(name, *split_prefix(name)) for name in view.names()]
    if chosen:
        return {knob for _, prefix, knob in names if not prefix or prefix in chosen}
    return {name for name, prefix, _ in names if prefix not in readers}


@cache
def _defaults_by_macro(version: Version) -> dict[str, set[str]]:
    """Return, for each macro, the built-in defaults that use it."""
    users: dict[str, set[str]] = {}
    for name, text in defaults(version).items():
        if "$" in text:
            for used in {_COMPUTED} if re.search(r"\$\w*\([^)]*\$", text) else names_mentioned(text):
                users.setdefault(used, set()).add(name)
    return users


def _loadable_config(reader: str, site: Site) -> Config:
    config = site.config_as(reader) if reader == _ANY_DAEMON else config_read_by(site, reader)
    if site.request.purpose is not Purpose.CHECK:  # A fix is also judged in a site that does not load yet.
        config.require_loadable()
    config.require_total_within_limit()
    return config


def _readers(view: _View) -> list[str]:
    configs = (view.old.config, view.new.config)
    found = {reader for each in configs for reader in (*prefixes_in(each), *daemons_told_apart(each))}
    return sorted(found, key=lambda name: (name not in SUBSYSTEMS, name))[:_MAX_READERS]
