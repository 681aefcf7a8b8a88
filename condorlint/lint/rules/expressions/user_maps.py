"""Calls of `userMap` that name a map which is never loaded."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.file_names import USER_MAP_DATA, USER_MAP_FILE
from condorlint.classad.tree import Call, string_of
from condorlint.lint.findings import Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.daemons import reader_of
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.knobs.named_lists import names_are_known
from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.transform.kinds import script_kind
from condorlint.transform.statements import STORING

_LIST = "_CLASSAD_USER_MAP_NAMES"
_SOLE_EVALUATORS = ("SCHEDD", "JOB_ROUTER", "NEGOTIATOR")


@rule("unknown-user-map", Severity.WARNING, over=sound_expressions, needs_every_site=True)
def unknown_user_map(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """`userMap` names a map that the daemon's `*_CLASSAD_USER_MAP_NAMES` does not list.

    Each daemon loads only the maps in its own list, so one that the schedd has is unknown to the job
    router. The call then finds nothing, and nothing is logged. In part of a configuration, the rule speaks
    only if a listed name is close.

    Bad:
        SCHEDD_CLASSAD_USER_MAP_NAMES = Groups
        CLASSAD_USER_MAPDATA_Groups = * alice physics
        SYSTEM_PERIODIC_HOLD = userMap("Group", Owner) is undefined

    Good:
        SCHEDD_CLASSAD_USER_MAP_NAMES = Groups
        CLASSAD_USER_MAPDATA_Groups = * alice physics
        SYSTEM_PERIODIC_HOLD = userMap("Groups", Owner) is undefined
    """
    for call in _lookups(expression):
        name, dot, method = (string_of(call.arguments[0]) or "").partition(".")
        daemon = _evaluator_of(expression)
        listed = _maps_of(site, daemon)
        if not name or any(map(has_hole, (name, *listed))) or name.upper() in map(str.upper, listed):
            continue
        meant = closest(name, listed)
        is_elsewhere = _is_listed_anywhere(site, name)
        if not (names_are_known(site) or (meant and not is_elsewhere and not _is_defined_nearby(site, name))):
            continue
        knob = f"{daemon or '<SUBSYS>'}{_LIST}"
        lack = f"{knob} does not list" if daemon else "no daemon lists"
        yield PartFinding(
            call.arguments[0],
            f"{expression.name} looks in the map `{shorten(name)}`, which {lack}",
            "listed only for another daemon" if is_elsewhere else "no such map",
            "the call finds nothing, so it gives its default or `undefined`; HTCondor logs nothing",
            f"did you mean `{meant}`?" if meant else f"add `{shorten(name)}` to {knob}",
            f'"{meant}{dot}{method}"' if meant else None,
        )


def _lookups(expression: SiteExpression) -> list[Call]:
    return [each for each in expression.calls if each.name.lower() == "usermap" and each.arguments]


def _maps_of(site: Site, daemon: str | None) -> list[str]:
    """Return the names that `daemon` lists, or for None those that any daemon does."""
    return [name for owner, names in _listed_maps(site).items() if daemon in (None, owner) for name in names]


def _is_listed_anywhere(site: Site, name: str) -> bool:
    return name.upper() in map(str.upper, _maps_of(site, None))


def _is_defined_nearby(site: Site, name: str) -> bool:
    return any(site.neighbours.defines(prefix + name) for prefix in (USER_MAP_FILE, USER_MAP_DATA))


def _evaluator_of(expression: SiteExpression) -> str | None:
    """Return the one daemon that evaluates the expression, or None if it may travel to others in an ad."""
    knob = expression.definition.knob
    if (kind := script_kind(knob)) is not None:
        if expression.keyword in STORING:
            return None
        return kind.subsystem
    return reader if (reader := reader_of(knob)) in _SOLE_EVALUATORS and not expression.listings else None


@per_site
def _listed_maps(site: Site) -> dict[str, list[str]]:
    """Return the names that each daemon lists on some site of the pool. A local name may be any daemon's."""
    found: dict[str, list[str]] = {}
    for value in (value for each in site.pool for value in knob_values(each)):
        if value.definition.knob.endswith(_LIST):
            own = value.definition.knob.removesuffix(_LIST)
            for daemon in [own] if own in SUBSYSTEMS else _SOLE_EVALUATORS:
                found.setdefault(daemon, []).extend(word.text for word in value.text.words())
    return found
