"""Assignments in a route or transform that nothing reads, and what each was meant to be."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.routing import route_setting, route_variables
from condorlint.classad.references import references
from condorlint.lint.findings import Finding, Fix, Label, Severity
from condorlint.lint.script_findings import rewriting
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import all_scripts
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Assignment, Keyword

_OLD_COMMAND = r"(?i)(set|eval_?set|copy|delete|rename)_(\w+)"
_NOTHING = "the line sets a temporary variable, and the job is not changed"
_RUN_TOGETHER = {
    ScriptKind.ROUTE: (ScriptKind.ROUTER_TRANSFORM,),
    ScriptKind.ROUTER_TRANSFORM: (ScriptKind.ROUTE, ScriptKind.ROUTER_TRANSFORM),
    ScriptKind.JOB_TRANSFORM: (ScriptKind.JOB_TRANSFORM,),
}


class IdleLine(NamedTuple):
    """A line that does nothing."""

    finding: Finding
    meant: str = ""  # in upper case: the keyword or route setting that it fails to supply


class _Readers:
    """What some routes or transforms look up, in upper case."""

    def __init__(self, readers: list[Script]) -> None:
        self.names = {name for each in readers for name in each.names_read}
        self.are_known = not any(each.hides_statements for each in readers)
        texts = {each.definition.raw.text.upper() for each in readers}
        self._starts = tuple({start for text in texts for start in re.findall(r"\$\((\w*)\$\(", text)})

    def may_read(self, key: str) -> bool:
        """`$(limit_$(MY.Owner))` may read any name that starts so."""
        return key in self.names or key.startswith(self._starts)


@per_site
def _readers(site: Site) -> dict[ScriptKind, _Readers]:
    return {
        kind: _Readers([each for each in all_scripts(site) if each.kind in others])
        for kind, others in _RUN_TOGETHER.items()
    }


def unread_variables(site: Site, script: Script) -> Iterator[IdleLine]:
    if script.transform.is_bracketed:
        yield from _without_prefix(site, script)
        return
    if not script.assignments:
        return
    own, others = _Readers([script]), _readers(site)[script.kind]
    misused = _used_bare(script)
    shell_style = {
        (match[1] or match[2]).upper(): (reading, match)
        for reading in script.commands
        for match in re.finditer(r"\$(?:\{(\w+)\}|(\w+)\b(?!\())", reading.value.text)
    }
    for assignment in script.assignments:
        name = assignment.name.text
        key = name.upper()
        if "$" in name or has_hole(name) or own.may_read(key):
            continue
        if key.startswith("MY."):
            yield _as_command(script, assignment, f"SET {name[3:]}")
        elif key in shell_style:
            yield from _shell_style(script, name, *shell_style[key])
        elif not others.may_read(key) and (dud := _dud(site, script, assignment, key in misused)):
            yield dud


def _without_prefix(site: Site, script: Script) -> Iterator[IdleLine]:
    """In the bracketed syntax, a job attribute without `set_` is the ad's own, for other fields to read."""
    for name in (each.name for each in script.assignments if site.config.is_complete):
        own = own_attribute(name.text)
        if own is None or "job" not in own.ads or name.text.upper() in route_variables():
            continue
        if name.text.upper() not in _read_in_brackets(site):
            finding = Finding(
                f"in {script.title}, `{name.text} =` lacks `set_`, so it does not reach the job",
                Label(name.span(), "nothing reads it"),
                effect="the job is not changed",
                help=f"write `set_{name.text}`",
            )
            yield IdleLine(finding)


@per_site
def _read_in_brackets(site: Site) -> set[str]:
    """The words, in upper case, that stand anywhere but before a `=`. Conversion has replaced them."""
    texts = (each.text.text for each in knob_values(site) if each.definition.knob.startswith("JOB_"))
    return {word for text in texts for word in re.findall(r"\b\w+\b(?!\s*=[^=?!])", text.upper())}


def _used_bare(script: Script) -> set[str]:
    """In upper case. Other rules report a variable that is used so."""
    names = {use.name for each in script.commands if each.node for use in references(each.node)}
    if script.transform.condition is not None:
        names.update(use.name for use in references(script.transform.condition))
    names.update(arm.condition.text for arm in script.arms if arm.condition)
    return {name.upper() for name in names}


def _shell_style(
    script: Script, name: str, reading: ExpandedCommand, match: re.Match[str]
) -> Iterator[IdleLine]:
    """Outside a string it breaks the line, and is reported for that."""
    if reading.problem is None:
        finding = Finding(
            f"in {script.title}, `{match[0]}` does not read the variable {name}, and nothing else does",
            Label(reading.value.span(*match.span()), "stays as these characters"),
            effect=f"{reading.title} stores the variable's name, not its value",
            help=f"write `$({name})`",
            fix=rewriting(reading.value, *match.span(), f"$({name})"),
        )
        yield IdleLine(finding)


def _dud(site: Site, script: Script, assignment: Assignment, is_misused: bool) -> IdleLine | None:
    name = assignment.name.text
    key = name.upper()
    if key in Keyword.__members__:
        return _keyword(script, assignment)
    if old := re.fullmatch(_OLD_COMMAND, name):
        return _as_command(script, assignment, f"{old[1].upper().replace('_', '')} {old[2]}")
    if key in route_variables():
        return _misplaced_setting(script, assignment)
    known = find_attribute(name)
    if known is not None and not known.is_pattern and "job" in known.ads:
        is_read_next_door = site.neighbours.mentions(name) and not site.config.is_complete
        return None if is_read_next_door else _as_command(script, assignment, f"SET {name}")
    if is_misused or site.neighbours.mentions(name):
        return None
    others = _readers(site)[script.kind]
    settings = [each.name for each in route_variables().values()] if script.is_route else []
    if guess := closest(name, [*settings, "Requirements", "Universe"]):
        return _misspelt(script, assignment, guess)
    if not site.config.is_complete or script.hides_statements or not others.are_known:
        return None
    advice = f"use it as `$({name})`, or write `SET {name} ...` to give the job an attribute"
    message = f"in {script.title}, nothing reads the variable {name}"
    return IdleLine(
        Finding(message, Label(assignment.name.span(), "never read"), effect=_NOTHING, help=advice)
    )


def _with_head(assignment: Assignment, head: str) -> Fix | None:
    """Replace all that comes before the value of a one-line assignment."""
    line, value = assignment.line, assignment.value.text
    if not value or not line.text.endswith(value) or value.endswith(";") or assignment.appended:
        return None
    return rewriting(line, 0, len(line) - len(value), head + " ")


def _as_command(script: Script, assignment: Assignment, command: str) -> IdleLine:
    written = re.split(r"[\s=]", assignment.line.text, maxsplit=1)[0]
    takes_expression = command.startswith(("SET", "EVALSET")) and not written.startswith("-")
    finding = Finding(
        f"in {script.title}, `{written} =` sets a variable, not an attribute of the job",
        Label(assignment.name.span(), "a variable that nothing reads"),
        effect=_NOTHING,
        help=f"write `{command}{'' if command.startswith('DELETE') else ' ...'}`",
        fix=_with_head(assignment, command) if takes_expression else None,
    )
    return IdleLine(finding, command.partition(" ")[2].upper())


def _keyword(script: Script, assignment: Assignment) -> IdleLine:
    name = assignment.name.text
    key, effect, advice = name.upper(), _NOTHING, "remove the `=`"
    if key == "REQUIREMENTS" and script.transform.requirements is not None:
        return _as_command(script, assignment, "SET Requirements")
    if key == "REQUIREMENTS":
        effect = f"{script.title} has no requirements, so it applies to every job"
        if script.is_route and not script.config.is_set("JOB_ROUTER_SOURCE_JOB_CONSTRAINT"):
            effect = "the route has no requirements, so it is dropped unless a source constraint is set"
        advice += "; to change the job's own, write `SET Requirements ...`"
    elif key == "UNIVERSE" and script.is_route:
        effect = "the route keeps its universe, which by default is grid"
    elif key == "NAME":
        effect, advice = "the name comes from the knob, so nothing is lost", "remove the line"
    finding = Finding(
        f"in {script.title}, `{name} =` sets a variable, and is not the {key} statement",
        Label(assignment.name.span(), "a variable that nothing reads"),
        effect=effect,
        help=advice,
        fix=_with_head(assignment, key)
        if key == "REQUIREMENTS" or (key == "UNIVERSE" and script.is_route)
        else None,
        severity=Severity.INFO if key == "NAME" else None,
    )
    return IdleLine(finding, key)


def _misplaced_setting(script: Script, assignment: Assignment) -> IdleLine | None:
    setting = route_setting(assignment.name.text)
    if setting is None or script.is_route:
        return None
    advice = "move it into each route"
    if script.kind is ScriptKind.JOB_TRANSFORM:
        advice = "remove it, or use SET for an attribute of the job"
    finding = Finding(
        f"{setting.name} is a setting of a route, and does nothing in {script.title}",
        Label(assignment.name.span(), "read only from a route's own body"),
        effect=f"no route's {setting.name} changes",
        help=advice,
    )
    return IdleLine(finding)


def _misspelt(script: Script, assignment: Assignment, guess: str) -> IdleLine:
    name, is_keyword = assignment.name, guess.upper() in Keyword.__members__
    finding = Finding(
        f"in {script.title}, nothing reads the variable {name.text}, which is close to {guess}",
        Label(name.span(), "never read"),
        effect=f"{guess} stays as it is without this line",
        help=f"did you mean `{guess.upper()} ...`, without `=`?"
        if is_keyword
        else f"did you mean `{guess}`?",
        fix=None if is_keyword else rewriting(name, 0, len(name), guess),
    )
    return IdleLine(finding, guess.upper())
