"""Macros in a route or transform that expand to nothing."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.routing import route_setting, route_variables
from condorlint.config.expansion import MacroLookup
from condorlint.model.expressions.site_attributes import is_job_attribute
from condorlint.model.knobs.names import is_defined_elsewhere
from condorlint.model.knobs.values import knob_values
from condorlint.model.macros.empty import expression_broken_by, given_a_value
from condorlint.model.scripts.routed_job import why_absent
from condorlint.model.scripts.scripts import scripts, variables_set
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced
from condorlint.transform.statements import NAMING

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_MAX_CANDIDATES = 300  # for a suggestion, so that the work stays linear
_SUBMIT_MACROS = {"CLUSTER": "ClusterId", "PROCESS": "ProcId"}


class WhyEmpty(Enum):
    LACKS_MY = auto()  # it names an attribute of the job
    NOT_IN_THE_COPY = auto()  # the router has removed the attribute, or has not set it yet
    SET_LATER = auto()
    UNDEFINED = auto()


class EmptyMacro(NamedTuple):
    script: Script
    lookup: MacroLookup
    why: WhyEmpty
    detail: str  # the attribute meant, why the job lacks it, or a name that is close
    is_switch: bool  # it is the condition of an `if`
    breaks_the_line: bool
    repairs: list[Edit]

    @property
    def surely_runs(self) -> bool:
        return self.script.surely_runs


@per_site
def empty_script_macros(site: Site) -> list[EmptyMacro]:
    return [each for script in scripts(site) for each in _in_script(site, script)]


def attribute_tested_as_macro(site: Site, script: Script, name: str) -> str | None:
    """Return the attribute of the job that `if defined name` was meant to test."""
    attribute = _job_attribute(name)
    return attribute if attribute and _is_nowhere(site, script, name) else None


def _in_script(site: Site, script: Script) -> Iterator[EmptyMacro]:
    conditions = {arm.condition for arm in script.arms}
    faulty = {each.command.value: each.command.keyword for each in script.commands if each.problem}
    for part, lookup in _unguarded_lookups(script):
        if found := _why_empty(site, script, lookup, is_switch=part in conditions):
            takes_a_name = faulty.get(part) in NAMING
            breaks = part in faulty and (takes_a_name or expression_broken_by(site, lookup) is not None)
            repairs = given_a_value(site, lookup) if lookup.value is None else []
            yield EmptyMacro(script, lookup, *found, part in conditions, breaks, repairs)


def _unguarded_lookups(script: Script) -> Iterator[tuple[Traced, MacroLookup]]:
    """Yield each lookup that has no default and no `if defined`, with the text that makes it."""
    tested = {name.text.upper() for name in script.tested_names}
    # A route's settings are expanded after its last line, when all of its variables are set.
    settings = [
        each.value for each in script.assignments if script.is_route and route_setting(each.name.text)
    ]
    for part in (*script.expanded_parts(), *settings):
        for lookup in script.lookups_in(part):
            key = lookup.name.upper()
            is_guarded = lookup.macro.default_start is not None or key in tested
            if not (is_guarded or has_hole(key) or (key in script.variables and part in settings)):
                yield part, lookup


def _why_empty(
    site: Site, script: Script, lookup: MacroLookup, is_switch: bool
) -> tuple[WhyEmpty, str] | None:
    name, key = lookup.name, lookup.name.upper()
    if key.startswith("MY."):
        reason = why_absent(site, script, name[3:])
        return None if reason is None else (WhyEmpty.NOT_IN_THE_COPY, reason)
    if lookup.value is not None or _may_be_set_elsewhere(site, script, name):
        return None
    attribute = _job_attribute(name) or (name if key in script.attributes_set else None)
    if attribute and key not in script.variables:
        return WhyEmpty.LACKS_MY, attribute
    known = find_knob(name)
    if not site.config.is_complete or (known is not None and not known.is_pattern) or lookup.macro.function:
        return None
    if key in script.variables:
        return WhyEmpty.SET_LATER, ""
    meant = closest(name, islice(chain(script.variables.values(), _own_knobs(site)), _MAX_CANDIDATES))
    # A knob that is unset is a switch that is off.
    return None if is_switch and not meant else (WhyEmpty.UNDEFINED, meant or "")


def _may_be_set_elsewhere(site: Site, script: Script, name: str) -> bool:
    if script.hides_statements or name.upper() in route_variables():
        return True
    is_scoped = name.upper().startswith(("TARGET.", "JOB."))
    return not is_scoped and bool(script.config.definitions_of(name) or is_defined_elsewhere(site, name))


def _job_attribute(name: str) -> str | None:
    """Return the attribute of the job that a macro's name stands for, if it surely does."""
    scope, _, bare = name.rpartition(".")
    if scope:
        return bare if scope.upper() in ("TARGET", "JOB") else None
    is_the_jobs = is_job_attribute(name) and name.upper() not in route_variables()
    return name if is_the_jobs else _SUBMIT_MACROS.get(name.upper())


def _is_nowhere(site: Site, script: Script, name: str) -> bool:
    from_here = script.config.definitions_of(name) or script.config.definition(name)
    is_variable = name.upper() in variables_set(site)
    return not (from_here or is_variable or is_defined_elsewhere(site, name) or script.hides_statements)


@per_site
def _own_knobs(site: Site) -> list[str]:
    return [value.definition.name for value in knob_values(site) if not value.is_another_language]
