"""Lines that HTCondor accepts, and that do nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from condorlint.catalog.routing import RouteVariable, route_setting
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import Literal, Reference
from condorlint.config.numbers import read_integer, read_real
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.lint.rules.transforms.variables import IdleLine, unread_variables
from condorlint.lint.script_findings import has_placeholder, in_each_script, rewriting
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import all_scripts, scripts
from condorlint.pool.router.table import GRID, Route
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.statements import Assignment, HeaderLine, Keyword

_NOT_BOOLEANS = ("yes", "no", "on", "off", "t", "f")
_WANTED = {"boolean": "a boolean expression", "integer": "an integer", "number": "a number"}


@rule("ineffective-statement", Severity.WARNING)
def ineffective_statement(site: Site) -> Iterator[Finding]:
    """A line of a route or transform is accepted and does nothing.

    Any `name = value` only sets a temporary variable. So `REQUIREMENTS = ...` leaves a route without
    requirements, `UNIVERSE = vanilla` leaves it a grid route, and `+A = 1`, `MY.A = 1` and `set_A = 1`
    never reach the job. The reverse holds for a route's settings: `MaxJobs = 10` is right and
    `SET MaxJobs 10` is not, and they do nothing when misspelt, unreadable or in a transform.

    Also reported are a variable that nothing reads, REQUIREMENTS that are repeated or under an `if`,
    the condition of `else if`, and lines after `TRANSFORM`.

    Bad:
        JOB_TRANSFORM_NAMES = Wide
        JOB_TRANSFORM_Wide @=end
          REQUIREMENTS = RequestCpus > 8
          +IsWide = true
        @end

    Good:
        JOB_TRANSFORM_NAMES = Wide
        JOB_TRANSFORM_Wide @=end
          REQUIREMENTS RequestCpus > 8
          SET IsWide true
        @end
    """
    return in_each_script(site, lambda script: (dud.finding for dud in _duds(site)[script]))


def fails_to_supply(site: Site, script: Script, *parts: str) -> bool:
    """Whether a line that this rule reports was meant to supply one of these keywords or settings."""
    return any(dud.meant in parts for dud in _duds(site).get(script, ()))


@per_site
def _duds(site: Site) -> dict[Script, list[IdleLine]]:
    return {
        script: [
            *unread_variables(site, script),
            *_settings_as_attributes(site, script),
            *_unreadable_settings(script),
            *_unused_grid_resource(script),
            *_lifted(script),
            *_never_run(script),
        ]
        for script in scripts(site)
    }


@per_site
def _attributes_read(site: Site) -> set[str]:
    readings = (reading for script in all_scripts(site) for reading in script.commands)
    names = {use.name.upper() for each in readings if each.node for use in references(each.node)}
    return names | {name[3:] for each in all_scripts(site) for name in each.names_read if name[:3] == "MY."}


def _settings_as_attributes(site: Site, script: Script) -> Iterator[IdleLine]:
    for reading in script.commands if script.is_route else ():
        setting = route_setting(reading.attribute)
        if (
            setting is None
            or setting.name == "GridResource"
            or setting.name.upper() in _attributes_read(site)
        ):
            continue
        command = reading.command
        head = len(command.line) - len(command.value)
        is_plain = command.keyword is Keyword.SET and not script.transform.is_bracketed
        finding = Finding(
            f"in {script.title}, {reading.title} gives the job an attribute, and does not set up the route",
            Label(command.target.span(), "an attribute that nothing reads"),
            effect=f"the route's {setting.name} stays as it is without this line",
            help=f"write `{setting.name} = {shorten(command.value.text)}`",
            fix=rewriting(command.line, 0, head, f"{setting.name} = ") if is_plain else None,
        )
        yield IdleLine(finding, setting.name.upper())


def _unreadable_settings(script: Script) -> Iterator[IdleLine]:
    for assignment in script.assignments if script.is_route else ():
        setting = route_setting(assignment.name.text)
        value = script.expanded(assignment.value)
        # A variable in it may get its value further down.
        is_settled = all(used.value is not None for used in script.lookups_in(assignment.value))
        is_known = is_settled and not has_hole(value.text) and not has_placeholder(value.text)
        if setting and value and is_known and not _fits(setting, value, script):
            yield IdleLine(_unreadable(script, assignment, setting, value), setting.name.upper())


def _fits(setting: RouteVariable, value: Traced, script: Script) -> bool:
    version = script.config.version
    if setting.type != "boolean":
        read = read_integer if setting.type == "integer" else read_real
        return setting.type == "text" or read(value.text, version) is not None
    try:
        node = parse(value.text, version)
    except ParseError:
        return False
    if isinstance(node, Reference):
        return node.name.lower() not in _NOT_BOOLEANS
    return not (isinstance(node, Literal) and isinstance(node.value, str))


def _unreadable(script: Script, assignment: Assignment, setting: RouteVariable, value: Traced) -> Finding:
    wanted = _WANTED[setting.type]
    advice = f"write {wanted}, with no quotes, `;` or comment"
    if setting.name == "TargetUniverse":
        advice = "write its number, or a line such as `UNIVERSE vanilla`"
    return Finding(
        f"in {script.title}, {setting.name} is ignored: `{shorten(value.text)}` is not {wanted}",
        Label(assignment.value.span(), "ignored"),
        effect=f"the route gets the default {setting.name}",
        help=advice,
    )


def _unused_grid_resource(script: Script) -> Iterator[IdleLine]:
    for assignment in script.assignments if "GRIDRESOURCE" not in script.names_read else ():
        route = script.loaded if assignment.name.text.upper() == "GRIDRESOURCE" else None
        if isinstance(route, Route) and route.universe.value != GRID and not script.transform.is_bracketed:
            finding = Finding(
                f"in {script.title}, GridResource is ignored, because it is not a grid route",
                Label(assignment.name.span(), "read only for the grid universe"),
                effect="the route's jobs stay in the local pool",
                help="remove it, or write `UNIVERSE grid` to send the jobs there",
                severity=Severity.INFO,
            )
            yield IdleLine(finding)


def _lifted(script: Script) -> Iterator[IdleLine]:
    """REQUIREMENTS and UNIVERSE are taken out before anything runs, and the last of each counts."""
    lines = [(each, arms) for each, arms in script.lines if isinstance(each, HeaderLine)]
    last = {each.keyword: each for each, _ in lines}
    counts = Counter(each.keyword for each, _ in lines)
    conditional = {each.keyword for each, arms in lines if arms}
    for statement, arms in () if script.transform.is_partly_unknown else lines:
        keyword, winner = statement.keyword, last[statement.keyword]
        if keyword not in (Keyword.REQUIREMENTS, Keyword.UNIVERSE):
            continue
        subject = f"in {script.title}, {keyword.value}"
        at = Label(statement.line.span(0, len(keyword.value)))
        if keyword is Keyword.UNIVERSE and not script.is_route:
            advice = "put it in the route, or write `SET JobUniverse ...`"
            effect = "it neither changes the job's universe nor limits the transform to one"
            yield IdleLine(Finding(f"{subject} does nothing outside a route", at, effect=effect, help=advice))
        elif statement is not winner:
            advice = "keep one line" + (
                "; join conditions with `&&`" if keyword is Keyword.REQUIREMENTS else ""
            )
            effect = "only the last one counts" + (", whatever `if` is around it" * (keyword in conditional))
            related = [Label(winner.line.span(), "replaces it")]
            yield IdleLine(
                Finding(f"{subject} is replaced by a later line", at, related, effect=effect, help=advice)
            )
        elif arms and counts[keyword] == 1:
            related = [Label(arms[-1].line.span(), "has no effect on it")]
            effect, advice = "it is read before any line runs", "move it out of the `if`"
            yield IdleLine(
                Finding(f"{subject} applies whatever the `if`", at, related, effect=effect, help=advice)
            )
        elif keyword is Keyword.UNIVERSE:
            yield from _unknown_universe(script, statement.value)


def _unknown_universe(script: Script, value: Traced) -> Iterator[IdleLine]:
    from condorlint.pool.router.routes import universe_number

    if not (has_hole(value.text) or has_placeholder(value.text) or universe_number(value.text)):
        advice = "write a universe such as `vanilla` or `grid`; container and docker jobs are vanilla"
        if len(value.words()) > 1:
            advice = "put only the universe on this line; for several statements, use an `@=` block"
        finding = Finding(
            f"in {script.title}, `UNIVERSE {shorten(value.text)}` is ignored",
            Label(value.span(), "macros are not expanded here" if "$" in value.text else "not a universe"),
            effect="the route keeps its universe, which by default is grid",
            help=advice,
        )
        yield IdleLine(finding, "UNIVERSE")


def _never_run(script: Script) -> Iterator[IdleLine]:
    for arm in script.arms:
        if arm.condition is None and (words := re.match(r"(?i)else\s+if\b", arm.line.text)):
            finding = Finding(
                f"in {script.title}, `else if` is a plain `else`",
                Label(arm.line.span(), "the condition is ignored"),
                effect="the lines below run whenever no earlier condition holds",
                help="write `elif`",
                fix=rewriting(arm.line, 0, words.end(), "elif"),
            )
            yield IdleLine(finding)
    rest = script.transform.rest
    if rest and not script.is_entry and not has_hole(rest.text):
        finding = Finding(
            f"in {script.title}, the lines after TRANSFORM are never run",
            Label(rest.span(0, len(rest.text.partition("\n")[0])), "ignored from here on"),
            effect="a TRANSFORM line with an argument ends the body",
            help="remove the TRANSFORM line, or move it to the end",
        )
        yield IdleLine(finding)
