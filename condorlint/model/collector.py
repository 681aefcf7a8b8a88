"""Where a host's collector listens, and where COLLECTOR_HOST says that it does."""

from __future__ import annotations

import re
from enum import Enum, auto
from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.model.access import is_loopback
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_ADDRESS = r"([^:?\s,]+)(?::(\d{1,5}))?(?:\?sock=([\w.-]+))?"
_WELL_KNOWN_PORT = 9618
_KNOBS = (
    "COLLECTOR_ARGS", "COLLECTOR_PORT", "COLLECTOR_USES_SHARED_PORT", "SHARED_PORT_ARGS",
    "SHARED_PORT_DEFAULT_ID", "SHARED_PORT_PORT", "USE_SHARED_PORT",
)  # fmt: skip


class AddressFault(Enum):
    NO_FIXED_PORT = auto()  # With `?sock=` in the address, the master lets the shared port pick any port.
    OTHER_PORT = auto()
    OTHER_SOCKET = auto()
    NO_SHARED_PORT = auto()
    PORT_TAKEN = auto()  # by the shared port daemon


class UnreachableCollector(NamedTuple):
    fault: AddressFault
    address: Traced  # the value of COLLECTOR_HOST
    wanted: str  # the port or socket that the address stands for
    actual: Traced | None  # the text that decides otherwise; None if a default does
    knob: str  # the one that holds that text, or would


def unreachable_collectors(site: Site) -> list[UnreachableCollector]:
    """Return how the collector of this host differs from its address, if it does and that is known."""
    written = site.config.definitions_of("COLLECTOR_HOST")
    if not (
        any(map(site.config.definitions_of, _KNOBS)) or any("sock=" in each.raw.text for each in written)
    ):
        return []
    config = site.config_as("MASTER")
    address = config.value("COLLECTOR_HOST").strip()
    parts = re.fullmatch(_ADDRESS, address.text)
    if parts is None or not _is_same_everywhere(config) or not _is_central_manager(site, config, parts[1]):
        return []
    if has_hole(parts[1]) and not (parts[2] or config.is_set("CONDOR_HOST") or parts[3]):
        return []  # The unknown text may end in a port.
    port = parts[2] or str(config.integer("COLLECTOR_PORT", _WELL_KNOWN_PORT))
    found = _fault(config, address, port, parts[3]) if port != "0" else None
    return [] if found is None else [found]


def _fault(config: Config, address: Traced, port: str, socket: str | None) -> UnreachableCollector | None:
    has_shared_port = config.boolean("USE_SHARED_PORT", True)
    if has_shared_port and config.boolean("COLLECTOR_USES_SHARED_PORT", True):
        return _behind_shared_port(config, address, port, socket)
    if socket is not None:
        switch = config.value("USE_SHARED_PORT")
        fault = UnreachableCollector(AddressFault.NO_SHARED_PORT, address, socket, switch, "USE_SHARED_PORT")
        return None if has_shared_port else fault
    own = _option(config, "COLLECTOR_ARGS", "-p")
    if own is not None and own.text != port:
        return UnreachableCollector(AddressFault.OTHER_PORT, address, port, own, "COLLECTOR_ARGS")
    shared = _option(config, "SHARED_PORT_ARGS", "-p") or config.value("SHARED_PORT_PORT")
    if has_shared_port and shared.text.strip() == port:
        knob = "COLLECTOR_USES_SHARED_PORT"
        return UnreachableCollector(AddressFault.PORT_TAKEN, address, port, config.value(knob), knob)
    return None


def _behind_shared_port(
    config: Config, address: Traced, port: str, socket: str | None
) -> UnreachableCollector | None:
    fixed = _option(config, "SHARED_PORT_ARGS", "-p")
    if fixed is not None and fixed.text != port:
        return UnreachableCollector(AddressFault.OTHER_PORT, address, port, fixed, "SHARED_PORT_ARGS")
    usual = config.value("SHARED_PORT_DEFAULT_ID").text.strip() or "collector"
    own = _option(config, "COLLECTOR_ARGS", "-sock")
    if (usual if own is None else own.text) != (socket or usual):
        return UnreachableCollector(
            AddressFault.OTHER_SOCKET, address, socket or usual, own, "COLLECTOR_ARGS"
        )
    if socket is not None and fixed is None:
        return UnreachableCollector(AddressFault.NO_FIXED_PORT, address, port, None, "SHARED_PORT_ARGS")
    return None


def _option(config: Config, knob: str, option: str) -> Traced | None:
    """Return the argument after the last `option` in a daemon's arguments."""
    words = config.value(knob).strip('" ').words()
    return next((words[at + 1] for at in reversed(range(len(words) - 1)) if words[at].text == option), None)


def _is_same_everywhere(config: Config) -> bool:
    """Return whether every daemon of every host sees the same, known values of the knobs that matter."""
    every = (each for knob in (*_KNOBS, "COLLECTOR_HOST") for each in config.definitions_of(knob))
    return all(each.surely_runs and not each.prefix for each in every) and not any(
        map(config.is_unknown, _KNOBS)
    )


def _is_central_manager(site: Site, config: Config, host: str) -> bool:
    """Return whether the address is that of this host's own collector, and not another pool's."""
    if site.runs("COLLECTOR"):
        return site.runs("NEGOTIATOR") or is_loopback(host) or host == config.value("FULL_HOSTNAME").text
    return not config.is_complete and config.is_set("COLLECTOR_ARGS") and not config.is_set("DAEMON_LIST")
