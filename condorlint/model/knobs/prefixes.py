"""Prefixed names that override nothing."""

from __future__ import annotations

from enum import Enum, auto
from typing import NamedTuple

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.spelling import are_alike
from condorlint.config.knobs import Definition
from condorlint.model.knobs.named_lists import names_are_known
from condorlint.model.knobs.names import is_used, named_definitions, site_daemons
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest


class PrefixFault(Enum):
    TWO_PREFIXES = auto()
    REVERSED = auto()  # `MAX_FILE_DESCRIPTORS.SCHEDD`
    DOT_FOR_UNDERSCORE = auto()
    UNKNOWN_DAEMON = auto()


class IneffectivePrefix(NamedTuple):
    definition: Definition
    fault: PrefixFault
    meant: str | None  # the whole name


@per_site
def ineffective_prefixes(site: Site) -> list[IneffectivePrefix]:
    prefixed = (each for each in named_definitions(site) if each.prefix and not _is_dotted_knob(each))
    return [found for each in prefixed if (found := _fault(site, each))]


def _is_dotted_knob(definition: Definition) -> bool:
    """Return whether the dot is part of the name, as in a concurrency limit or SUBMIT_ATTRS's `MY.x`."""
    return definition.prefix == "MY" or definition.knob.endswith("_LIMIT")


def _fault(site: Site, definition: Definition) -> IneffectivePrefix | None:
    prefix, knob = definition.prefix, definition.knob
    spelt = definition.name[len(prefix) + 1 :]
    parts = prefix.split(".")
    if is_used(site, definition.key):
        return None
    if len(parts) == 2 and SUBSYSTEMS.intersection(parts):
        local = next((part for part in parts if part not in SUBSYSTEMS), parts[0])
        return IneffectivePrefix(definition, PrefixFault.TWO_PREFIXES, f"{local}.{spelt}")
    if (
        knob in SUBSYSTEMS
        and prefix not in SUBSYSTEMS
        and _is_knob(prefix)
        and prefix not in site_daemons(site)
    ):
        return IneffectivePrefix(definition, PrefixFault.REVERSED, f"{knob}.{prefix}")
    if find_knob(knob) is None and _is_knob(f"{prefix}_{knob}") and not is_used(site, knob):
        return IneffectivePrefix(definition, PrefixFault.DOT_FOR_UNDERSCORE, f"{prefix}_{spelt}")
    if prefix in SUBSYSTEMS or prefix in site_daemons(site) or len(parts) > 1:
        return None
    return _unknown_daemon(site, definition, spelt)


def _unknown_daemon(site: Site, definition: Definition, spelt: str) -> IneffectivePrefix | None:
    prefix = definition.prefix
    meant = _daemon_meant(site, prefix)
    if meant is not None and (prefix == "START" or not is_used(site, prefix)):
        return IneffectivePrefix(definition, PrefixFault.UNKNOWN_DAEMON, f"{meant}.{spelt}")
    is_unknown = names_are_known(site) and not is_used(site, prefix)
    return IneffectivePrefix(definition, PrefixFault.UNKNOWN_DAEMON, None) if is_unknown else None


def _is_knob(name: str) -> bool:
    knob = find_knob(name)
    return knob is not None and not knob.is_broad


def _daemon_meant(site: Site, prefix: str) -> str | None:
    if prefix[-1].isdigit():  # SCHEDD2 is a local name.
        return None
    names = sorted(SUBSYSTEMS | site_daemons(site))
    plain = prefix.removeprefix("CONDOR_")
    # A subsystem with something added, such as COLLECTORFE, is a local name too.
    names = [name for name in names if not (plain.startswith(name) and len(plain) > len(name) + 1)]
    if f"JOB_{plain}" in names:
        return f"JOB_{plain}"
    return closest(plain, names) or next((name for name in names if are_alike(plain, name)), None)
