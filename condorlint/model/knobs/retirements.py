"""The site's definitions of knobs that some version of HTCondor has dropped."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.knobs import find_knob, without_slot
from condorlint.catalog.retirements import Retirement, retirement
from condorlint.catalog.routing import ENTRIES_SWITCH, OLD_ROUTE_KNOBS
from condorlint.catalog.switches import behaves
from condorlint.config.knobs import Definition
from condorlint.model.knobs.names import is_used, is_used_as_macro, named_definitions
from condorlint.project.site import Site, per_site
from condorlint.source.files import SourceFile

_OLD_SPELLINGS = ("STARTD_EXPRS", "STARTD_JOB_EXPRS", "STARTD_SLOT_EXPRS", "SUBMIT_EXPRS", "<SUBSYS>_EXPRS")


class RetiredDefinition(NamedTuple):
    definition: Definition
    retirement: Retirement
    is_gone: bool  # in the site's version


@per_site
def retired_definitions(site: Site) -> list[RetiredDefinition]:
    found = ((each, retirement(each.knob)) for each in named_definitions(site))
    return [
        RetiredDefinition(each, fate, _is_gone(site, each.knob, fate))
        for each, fate in found
        if fate is not None
    ]


def _is_gone(site: Site, name: str, fate: Retirement) -> bool:
    if name in OLD_ROUTE_KNOBS and behaves(site.version, "bracketed-routes"):
        is_kept = site.config.boolean(ENTRIES_SWITCH, False) or site.neighbours.defines(ENTRIES_SWITCH)
        return site.version.within(fate.gone) and not is_kept
    return site.version.within(fate.gone)


def is_under_version_test(definition: Definition) -> bool:
    """Return whether the definition is under an `if version`, whose author has thought about versions."""
    return definition.branch is not None and definition.branch.tests_version


def removed_families(site: Site) -> list[list[RetiredDefinition]]:
    """Return the settings that the site's version ignores, by file and family, the most harmful first."""
    return _families(site, gone=True)


def families_to_be_removed(site: Site) -> list[list[RetiredDefinition]]:
    """Return the settings that a version after the chosen one ignores, by file and family."""
    return _families(site, gone=False) if site.version_is_chosen else []


def _families(site: Site, *, gone: bool) -> list[list[RetiredDefinition]]:
    found: dict[tuple[SourceFile, str], list[RetiredDefinition]] = {}
    for each in retired_definitions(site):
        definition = each.definition
        if each.is_gone is gone and definition.written.text and not _is_deliberate(site, each):
            found.setdefault((definition.span.outermost.file, each.retirement.family), []).append(each)
    return [sorted(family, key=lambda each: each.retirement.harm == "info") for family in found.values()]


def _is_deliberate(site: Site, retired: RetiredDefinition) -> bool:
    definition = retired.definition
    is_own_name = find_knob(definition.knob) is None and is_used(site, definition.knob)
    if retired.retirement.harm == "packaged":
        return True
    return is_own_name or is_under_version_test(definition) or is_used_as_macro(site, definition.knob)


def newer_spelling(name: str) -> str | None:
    """Return the `*_ATTRS` name of a list such as STARTD_EXPRS, or None for any other knob."""
    knob = find_knob(name) if name.endswith("_EXPRS") else None
    return name.removesuffix("EXPRS") + "ATTRS" if knob is not None and knob.name in _OLD_SPELLINGS else None


def is_plain_alias(site: Site, old: str) -> bool:
    """Return whether the site could give the list `old` under its newer name to the same effect."""
    config, new = site.config, newer_spelling(old)
    has_slot_values = old == "STARTD_EXPRS" and any(
        without_slot(each.knob) != each.knob for each in config.definitions
    )
    if new is None or has_slot_values or not config.is_complete:
        return False
    return not (config.definitions_of(new) or is_used_as_macro(site, new) or is_used_as_macro(site, old))


def old_spellings(site: Site) -> list[list[Definition]]:
    """Return the definitions of lists such as STARTD_EXPRS, by file and knob."""
    groups: dict[tuple[SourceFile, str], list[Definition]] = {}
    for definition in named_definitions(site):
        if newer_spelling(definition.knob) and not is_under_version_test(definition):
            groups.setdefault((definition.span.outermost.file, definition.knob), []).append(definition)
    return list(groups.values())
