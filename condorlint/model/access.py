"""The site's security settings: who is allowed at each level, and how they must authenticate."""

from __future__ import annotations

import re
from fnmatch import fnmatchcase
from typing import NamedTuple

from condorlint.catalog.security import access_levels
from condorlint.config.configuration import Config
from condorlint.model.knobs.names import items_in
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced

_LEVEL = "|".join(access_levels())
_ACCESS_LIST = rf"(ALLOW|DENY)_({_LEVEL})(?:_(\w+))?"
_SETTING = rf"SEC_({_LEVEL})_(AUTHENTICATION|ENCRYPTION|INTEGRITY|NEGOTIATION|\w+_METHODS)"
_EVERY_ADDRESS = ("0.0.0.0/0", "::/0", "*.*.*.*")
_LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]", "lo")


class AccessEntry(NamedTuple):
    """`user/host` in an access list. Either may be left out."""

    word: Traced
    user: str
    host: str

    @property
    def is_any_user(self) -> bool:
        return self.user in ("*", "*@*")

    @property
    def is_everyone(self) -> bool:
        return self.is_any_user and self.host == "*"

    def admits(self, identity: str) -> bool:
        return fnmatchcase(identity, self.user)


class AccessList(NamedTuple):
    value: KnobValue
    allows: bool
    level: str
    daemon: str  # from the name's suffix or prefix; empty for all
    entries: list[AccessEntry]


class SecuritySetting(NamedTuple):
    value: KnobValue
    level: str
    feature: str  # such as ENCRYPTION or AUTHENTICATION_METHODS
    words: list[Traced]

    @property
    def surely_runs(self) -> bool:
        return self.value.surely_runs


@per_site
def access_lists(site: Site) -> list[AccessList]:
    found = []
    for value in knob_values(site):
        definition = value.definition
        if definition.knob.startswith(("ALLOW_", "DENY_")) and (
            match := re.fullmatch(_ACCESS_LIST, definition.knob)
        ):
            entries = [_entry(word) for word in items_in(value.text)]
            found.append(
                AccessList(value, match[1] == "ALLOW", match[2], match[3] or definition.prefix, entries)
            )
    return found


@per_site
def security_settings(site: Site) -> list[SecuritySetting]:
    values = (value for value in knob_values(site) if value.definition.knob.startswith("SEC_"))
    matches = ((value, re.fullmatch(_SETTING, value.definition.knob)) for value in values)
    return [
        SecuritySetting(value, match[1], match[2], items_in(value.text)) for value, match in matches if match
    ]


def setting_for(config: Config, pattern: str, level: str) -> Traced:
    """Return the value that counts at `level` for a knob such as `SEC_{}_INTEGRITY`, or empty text."""
    levels = (level, *access_levels()[level].falls_back_on)
    values = (config.value(pattern.format(each)).strip() for each in levels)
    return next((value for value in values if value), Traced())


def is_one_machine(site: Site) -> bool:
    """Return whether the pool is on the loopback address, so that other hosts cannot join it."""
    knobs = ("CONDOR_HOST", "COLLECTOR_HOST", "NETWORK_INTERFACE")
    return any(is_loopback(site.config.value(knob).text) for knob in knobs)


def is_loopback(address: str) -> bool:
    """Return whether a host, a host with its port, or an interface is the machine's own loopback."""
    address = address.strip().lower()
    return address in _LOOPBACK or address.rpartition(":")[0] in _LOOPBACK


def _entry(word: Traced) -> AccessEntry:
    user, slash, host = word.text.partition("/")
    if "@" in user or (slash and user == "*"):
        return AccessEntry(word, user, host or "*")
    return AccessEntry(word, "*", "*" if word.text in _EVERY_ADDRESS else word.text)
