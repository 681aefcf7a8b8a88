"""Lines that HTCondor accepts, and that do nothing."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from condorlint.catalog.jobs import GRID
from condorlint.catalog.routing import RouteVariable as RouteVariable
from condorlint.catalog.routing import route_setting as route_setting
from condorlint.classad.parser import ParseError as ParseError
from condorlint.classad.parser import parse as parse
from condorlint.classad.references import references as references
from condorlint.classad.tree import Literal as Literal
from condorlint.classad.tree import Reference as Reference
from condorlint.config.numbers import read_integer as read_integer
from condorlint.config.numbers import read_real as read_real
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.lint.rules.transforms.ineffective.variables import describe_variable
from condorlint.model.scripts.route_settings import (
    SettingAsAttribute,
    UnreadableSetting,
    settings_as_attributes,
    unknown_universe,
    unreadable_settings,
)
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import all_scripts as all_scripts
from condorlint.model.scripts.scripts import scripts
from condorlint.model.scripts.unread_variables import UnreadVariable, unread_variables
from condorlint.pool.router.table import Route
from condorlint.project.site import Site
from condorlint.project.site import per_site as per_site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced as Traced
from condorlint.transform.statements import Assignment as Assignment
from condorlint.transform.statements import HeaderLine, Keyword

_WANTED = {"boolean": "a boolean expression", "integer": "an integer", "number": "a number"}


@rule("ineffective-statement", Severity.WARNING, over=unread_variables)
def ineffective_statement(variable: UnreadVariable, site: Site) -> Iterator[Finding]:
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
    yield describe_variable(variable)


@ineffective_statement.also(over=settings_as_attributes)
def _setting_as_attribute(found: SettingAsAttribute, site: Site) -> Iterator[Finding]:
    script, reading, setting = found
    command = reading.command
    head = len(command.line) - len(command.value)
    is_plain = command.keyword is Keyword.SET and not script.transform.is_bracketed
    yield Finding(
        f"in {script.title}, {reading.title} gives the job an attribute, and does not set up the route",
        Label(command.target.span(), "an attribute that nothing reads"),
        effect=f"the route's {setting.name} stays as it is without this line",
        help=f"write `{setting.name} = {shorten(command.value.text)}`",
        fix=rewriting(command.line, 0, head, f"{setting.name} = ") if is_plain else None,
    )


@ineffective_statement.also(over=unreadable_settings)
def _unreadable(found: UnreadableSetting, site: Site) -> Iterator[Finding]:
    script, assignment, setting = found
    wanted, value = _WANTED[setting.type], script.expanded(assignment.value)
    advice = f"write {wanted}, with no quotes, `;` or comment"
    if setting.name == "TargetUniverse":
        advice = "write its number, or a line such as `UNIVERSE vanilla`"
    yield Finding(
        f"in {script.title}, {setting.name} is ignored: `{shorten(value.text)}` is not {wanted}",
        Label(assignment.value.span(), "ignored"),
        effect=f"the route gets the default {setting.name}",
        help=advice,
    )


@ineffective_statement.also(over=scripts)
def _unused_grid_resource(script: Script, site: Site) -> Iterator[Finding]:
    if "GRIDRESOURCE" in script.names_read:
        return
    for assignment in script.assignments:
        route = script.loaded if assignment.name.text.upper() == "GRIDRESOURCE" else None
        if isinstance(route, Route) and route.universe.value != GRID and not script.transform.is_bracketed:
            yield Finding(
                f"in {script.title}, GridResource is ignored, because it is not a grid route",
                Label(assignment.name.span(), "read only for the grid universe"),
                effect="the route's jobs stay in the local pool",
                help="remove it, or write `UNIVERSE grid` to send the jobs there",
                severity=Severity.INFO,
            )


@ineffective_statement.also(over=scripts)
def _lifted(script: Script, site: Site) -> Iterator[Finding]:
    """Report REQUIREMENTS and UNIVERSE lines that do not work as their place suggests.

    They are taken out before anything runs, and the last of each counts.
    """
    if script.transform.is_partly_unknown:
        return
    lines = [(each, arms) for each, arms in script.lines if isinstance(each, HeaderLine)]
    last = {each.keyword: each for each, _ in lines}
    counts = Counter(each.keyword for each, _ in lines)
    conditional = {each.keyword for each, arms in lines if arms}
    for statement, arms in lines:
        keyword, winner = statement.keyword, last[statement.keyword]
        if keyword not in (Keyword.REQUIREMENTS, Keyword.UNIVERSE):
            continue
        subject = f"in {script.title}, {keyword.value}"
        at = Label(statement.line.span(0, len(keyword.value)))
        if keyword is Keyword.UNIVERSE and not script.is_route:
            advice = "put it in the route, or write `SET JobUniverse ...`"
            effect = "it neither changes the job's universe nor limits the transform to one"
            yield (Finding(f"{subject} does nothing outside a route", at, effect=effect, help=advice))
        elif statement is not winner:
            advice = "keep one line" + (
                "; join conditions with `&&`" if keyword is Keyword.REQUIREMENTS else ""
            )
            effect = "only the last one counts" + (
                ", whatever `if` is around it" if keyword in conditional else ""
            )
            related = [Label(winner.line.span(), "replaces it")]
            yield (Finding(f"{subject} is replaced by a later line", at, related, effect=effect, help=advice))
        elif arms and counts[keyword] == 1:
            related = [Label(arms[-1].line.span(), "has no effect on it")]
            effect, advice = "it is read before any line runs", "move it out of the `if`"
            yield (Finding(f"{subject} applies whatever the `if`", at, related, effect=effect, help=advice))


@ineffective_statement.also(over=scripts)
def _unknown_universe(script: Script, site: Site) -> Iterator[Finding]:
    if (value := unknown_universe(script)) is not None:
        advice = "write a universe such as `vanilla` or `grid`; container and docker jobs are vanilla"
        if len(value.words()) > 1:
            advice = "put only the universe on this line; for several statements, use an `@=` block"
        yield Finding(
            f"in {script.title}, `UNIVERSE {shorten(value.text)}` is ignored",
            Label(value.span(), "macros are not expanded here" if "$" in value.text else "not a universe"),
            effect="the route keeps its universe, which by default is grid",
            help=advice,
        )


@ineffective_statement.also(over=scripts)
def _never_run(script: Script, site: Site) -> Iterator[Finding]:
    for arm in script.arms:
        if arm.condition is None and (words := re.match(r"(?i)else\s+if\b", arm.line.text)):
            yield Finding(
                f"in {script.title}, `else if` is a plain `else`",
                Label(arm.line.span(), "the condition is ignored"),
                effect="the lines below run whenever no earlier condition holds",
                help="write `elif`",
                fix=rewriting(arm.line, 0, words.end(), "elif"),
            )
    rest = script.transform.rest
    if rest and not script.is_entry and not has_hole(rest.text):
        yield Finding(
            f"in {script.title}, the lines after TRANSFORM are never run",
            Label(rest.span(0, len(rest.text.partition("\n")[0])), "ignored from here on"),
            effect="a TRANSFORM line with an argument ends the body",
            help="remove the TRANSFORM line, or move it to the end",
        )
