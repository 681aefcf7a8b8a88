"""The site's access lists and `SEC_*` settings as subjects for rules. `pool.access` says what they do."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.daemons import DAEMONS
from condorlint.catalog.security import access_levels
from condorlint.config.configuration import Config
from condorlint.model.knobs.names import items_in
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced

if TYPE_CHECKING:
    from condorlint.pool.access.daemon import DaemonAccess
    from condorlint.pool.access.entries import ListEntry

_LEVEL = "|".join(access_levels())
_ACCESS_LIST = rf"(ALLOW|DENY)_({_LEVEL})(?:_(\w+))?"
_SETTING = rf"SEC_({_LEVEL})_(AUTHENTICATION|ENCRYPTION|INTEGRITY|NEGOTIATION|\w+_METHODS)"
_LOOPBACK = ("127.0.0.1", "localhost", "::1", "[::1]", "lo")


class AccessList(NamedTuple):
    value: KnobValue
    allows: bool
    level: str
    daemon: str  # from the name's suffix or prefix; empty for all
    entries: list[ListEntry]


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
            from condorlint.pool.access.entries import parse_entry

            entries = [parse_entry(word) for word in items_in(value.text)]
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


def daemon_access(site: Site, config: Config) -> DaemonAccess:
    """Return the access model of one of the site's daemons. One that may have a host certificate has one."""
    from condorlint.pool.access.daemon import DaemonAccess

    if (key := (daemon_access, config)) not in site.analyses:
        site.analyses[key] = DaemonAccess(config, supposes_certificate=True)
    daemon: DaemonAccess = site.analyses[key]
    return daemon


def readers_of(site: Site, access: AccessList) -> list[DaemonAccess]:
    """Return the models of the daemons that may use a list, one for each that has settings of its own."""
    if access.daemon:
        config = site.config_as(access.daemon) if access.daemon in DAEMONS else access.value.config
        return [daemon_access(site, config)]
    own = (site.config_as(name) for name in sorted(_daemons_with_own_settings(site)))
    return [daemon_access(site, config) for config in (access.value.config, *own)]


@per_site
def _daemons_with_own_settings(site: Site) -> set[str]:
    names = {each.value.definition.prefix for each in security_settings(site)}
    return (names | {each.daemon for each in access_lists(site) if not each.allows}) & DAEMONS


def security_config(site: Site, program: str) -> Config:
    """Return the configuration from which a daemon or tool takes its `SEC_*` settings."""
    has_prefixes = any(each.prefix and each.knob.startswith("SEC_") for each in site.config.definitions)
    return site.config_as(program) if has_prefixes else site.config


def is_one_machine(site: Site) -> bool:
    """Return whether the pool is on the loopback address, so that other hosts cannot join it."""
    knobs = ("CONDOR_HOST", "COLLECTOR_HOST", "NETWORK_INTERFACE")
    return any(is_loopback(site.config.value(knob).text) for knob in knobs)


def is_loopback(address: str) -> bool:
    """Return whether a host, a host with its port, or an interface is the machine's own loopback."""
    address = address.strip().lower()
    return address in _LOOPBACK or address.rpartition(":")[0] in _LOOPBACK
