"""Assignments in a route or transform that nothing reads, and what each was meant to be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from condorlint.catalog.routing import route_setting, route_variables
from condorlint.classad.references import references
from condorlint.model.expressions.site_attributes import is_job_attribute
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import all_scripts, scripts
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Assignment, Keyword

_OLD_COMMAND = r"(?i)(set|eval_?set|copy|delete|rename)_(\w+)"
_RUN_TOGETHER = {
    ScriptKind.ROUTE: (ScriptKind.ROUTER_TRANSFORM,),
    ScriptKind.ROUTER_TRANSFORM: (ScriptKind.ROUTE, ScriptKind.ROUTER_TRANSFORM),
    ScriptKind.JOB_TRANSFORM: (ScriptKind.JOB_TRANSFORM,),
}


class VariableMeaning(Enum):
    COMMAND = auto()  # `+A = 1`, `MY.A = 1`, `set_A = 1`
    KEYWORD = auto()  # `REQUIREMENTS = ...`
    SETTING_OUT_OF_PLACE = auto()  # `MaxJobs = 10` in a transform
    MISSPELT = auto()
    READ_AS_IN_A_SHELL = auto()  # a command has `$name`
    LACKS_PREFIX = auto()  # in the bracketed syntax
    UNKNOWN = auto()


class UnreadVariable(NamedTuple):
    script: Script
    assignment: Assignment
    meaning: VariableMeaning
    meant: str = ""  # the attribute, keyword or setting
    keyword: str = ""  # of the command that was meant
    use: tuple[ExpandedCommand, re.Match[str]] | None = None  # the `$name`


class _Readers:
    """What some routes or transforms look up, in upper case."""

    def __init__(self, readers: list[Script]) -> None:
        self.names = {name for each in readers for name in each.names_read}
        self.are_known = not any(each.hides_statements for each in readers)
        texts = {each.definition.raw.text.upper() for each in readers}
        self._starts = tuple({start for text in texts for start in re.findall(r"\$\((\w*)\$\(", text)})

    def may_read(self, key: str) -> bool:
        """Return whether `key` may be read. `$(limit_$(MY.Owner))` may read any name that starts so."""
        return key in self.names or key.startswith(self._starts)


@per_site
def _readers(site: Site) -> dict[ScriptKind, _Readers]:
    return {
        kind: _Readers([each for each in all_scripts(site) if each.kind in others])
        for kind, others in _RUN_TOGETHER.items()
    }


@per_site
def unread_variables(site: Site) -> list[UnreadVariable]:
    return [
        each
        for script in scripts(site)
        if script.assignments
        for each in (_without_prefix if script.transform.is_bracketed else _unread_in)(site, script)
    ]


def _unread_in(site: Site, script: Script) -> Iterator[UnreadVariable]:
    own, others = _Readers([script]), _readers(site)[script.kind]
    misused = _used_bare(script)
    shell_style = {
        (match[1] or match[2]).upper(): (command, match)
        for command in script.commands
        for match in re.finditer(r"\$(?:\{(\w+)\}|(\w+)\b(?!\())", command.value.text)
    }
    for assignment in script.assignments:
        name = assignment.name.text
        key, unread = name.upper(), partial(UnreadVariable, script, assignment)
        if "$" in name or has_hole(name) or own.may_read(key):
            continue
        if key.startswith("MY."):
            yield unread(VariableMeaning.COMMAND, name[3:], "SET")
        elif key in shell_style:
            if shell_style[key][0].problem is None:  # Outside a string it breaks the line.
                yield unread(VariableMeaning.READ_AS_IN_A_SHELL, use=shell_style[key])
        elif not others.may_read(key) and (meaning := _meaning(site, script, name, key in misused)):
            yield unread(*meaning)


def _meaning(
    site: Site, script: Script, name: str, is_misused: bool
) -> tuple[VariableMeaning, str, str] | None:
    key = name.upper()
    if key == "REQUIREMENTS" and script.transform.requirements is not None:
        return VariableMeaning.COMMAND, "Requirements", "SET"
    if key in Keyword.__members__:
        return VariableMeaning.KEYWORD, key, ""
    if old := re.fullmatch(_OLD_COMMAND, name):
        return VariableMeaning.COMMAND, old[2], old[1].upper().replace("_", "")
    if key in route_variables():
        is_out_of_place = route_setting(name) is not None and not script.is_route
        return (
            (VariableMeaning.SETTING_OUT_OF_PLACE, route_variables()[key].name, "")
            if is_out_of_place
            else None
        )
    if is_job_attribute(name):
        is_read_next_door = site.neighbours.mentions(name) and not site.config.is_complete
        return None if is_read_next_door else (VariableMeaning.COMMAND, name, "SET")
    return None if is_misused or site.neighbours.mentions(name) else _of_own_name(site, script, name)


def _of_own_name(site: Site, script: Script, name: str) -> tuple[VariableMeaning, str, str] | None:
    settings = [each.name for each in route_variables().values()] if script.is_route else []
    if guess := closest(name, [*settings, "Requirements", "Universe"]):
        return VariableMeaning.MISSPELT, guess, ""
    is_all_in_view = (
        site.config.is_complete and not script.hides_statements and _readers(site)[script.kind].are_known
    )
    return (VariableMeaning.UNKNOWN, "", "") if is_all_in_view else None


def _without_prefix(site: Site, script: Script) -> Iterator[UnreadVariable]:
    """Yield the job attributes that a bracketed script assigns without `set_`, and that nothing reads.

    Such an attribute is the ad's own, for its other fields to read.
    """
    if not site.config.is_complete:
        return
    for assignment in script.assignments:
        key = assignment.name.text.upper()
        if is_job_attribute(key) and key not in route_variables() and key not in _read_in_brackets(site):
            yield UnreadVariable(script, assignment, VariableMeaning.LACKS_PREFIX)


@per_site
def _read_in_brackets(site: Site) -> set[str]:
    """Return the upper-case words of the `JOB_` knobs that stand anywhere but before a `=`.

    The knobs' text is searched, because conversion has replaced these words in the scripts.
    """
    texts = (each.text.text for each in knob_values(site) if each.definition.knob.startswith("JOB_"))
    return {word for text in texts for word in re.findall(r"\b\w+\b(?!\s*=[^=?!])", text.upper())}


def _used_bare(script: Script) -> set[str]:
    """Return the upper-case names that the script uses without `$( )`, which other rules report."""
    names = {use.name for each in script.commands if each.node for use in references(each.node)}
    if script.transform.condition is not None:
        names.update(use.name for use in references(script.transform.condition))
    names.update(arm.condition.text for arm in script.arms if arm.condition)
    return {name.upper() for name in names}
