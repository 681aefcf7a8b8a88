"""What to say about a variable that nothing reads."""

from __future__ import annotations

import re

from condorlint.catalog.routing import SOURCE_CONSTRAINT
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.model.scripts.unread_variables import UnreadVariable, VariableMeaning
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Assignment, Keyword

_NOTHING = "the line sets a temporary variable, and the job is not changed"


def _with_head(assignment: Assignment, head: str) -> Fix | None:
    """Return a fix that replaces all that comes before the value of a one-line assignment."""
    line, value = assignment.line, assignment.value.text
    if not value or not line.text.endswith(value) or value.endswith(";") or assignment.appended:
        return None
    return rewriting(line, 0, len(line) - len(value), head + " ")


def describe_variable(variable: UnreadVariable) -> Finding:
    return _DESCRIPTIONS[variable.meaning](variable)


def _as_command(variable: UnreadVariable) -> Finding:
    assignment, command = variable.assignment, f"{variable.keyword} {variable.meant}"
    written = re.split(r"[\s=]", assignment.line.text, maxsplit=1)[0]
    takes_expression = variable.keyword in ("SET", "EVALSET") and not written.startswith("-")
    return Finding(
        f"in {variable.script.title}, `{written} =` sets a variable, not an attribute of the job",
        Label(assignment.name.span(), "a variable that nothing reads"),
        effect=_NOTHING,
        help=f"write `{command}{'' if variable.keyword == 'DELETE' else ' ...'}`",
        fix=_with_head(assignment, command) if takes_expression else None,
        habit=variable.keyword,
    )


def _keyword(variable: UnreadVariable) -> Finding:
    script, assignment, key = variable.script, variable.assignment, variable.meant
    effect, advice, fix = _NOTHING, "remove the `=`", None
    if key == "REQUIREMENTS":
        effect, fix = (
            f"{script.title} has no requirements, so it applies to every job",
            _with_head(assignment, key),
        )
        if script.is_route and not script.config.is_set(SOURCE_CONSTRAINT):
            effect = "the route has no requirements, so it is dropped unless a source constraint is set"
        advice += "; to change the job's own, write `SET Requirements ...`"
    elif key == "UNIVERSE" and script.is_route:
        effect, fix = "the route keeps its universe, which by default is grid", _with_head(assignment, key)
    elif key == "NAME":
        effect, advice = "the name comes from the knob, so nothing is lost", "remove the line"
    return Finding(
        f"in {script.title}, `{assignment.name.text} =` sets a variable, and is not the {key} statement",
        Label(assignment.name.span(), "a variable that nothing reads"),
        effect=effect,
        help=advice,
        fix=fix,
        severity=Severity.INFO if key == "NAME" else None,
    )


def _setting_out_of_place(variable: UnreadVariable) -> Finding:
    advice = "move it into each route"
    if variable.script.kind is ScriptKind.JOB_TRANSFORM:
        advice = "remove it, or use SET for an attribute of the job"
    return Finding(
        f"{variable.meant} is a setting of a route, and does nothing in {variable.script.title}",
        Label(variable.assignment.name.span(), "read only from a route's own body"),
        effect=f"no route's {variable.meant} changes",
        help=advice,
    )


def _misspelt(variable: UnreadVariable) -> Finding:
    name, guess = variable.assignment.name, variable.meant
    is_keyword = guess.upper() in Keyword.__members__
    return Finding(
        f"in {variable.script.title}, nothing reads the variable {name.text}, which is close to {guess}",
        Label(name.span(), "never read"),
        effect=f"{guess} stays as it is without this line",
        help=f"did you mean `{guess.upper()} ...`, without `=`?"
        if is_keyword
        else f"did you mean `{guess}`?",
        fix=None if is_keyword else rewriting(name, 0, len(name), guess),
        confidence=Confidence.MEDIUM,
    )


def _read_as_in_a_shell(variable: UnreadVariable) -> Finding:
    assert variable.use is not None
    name, (reading, match) = variable.assignment.name.text, variable.use
    return Finding(
        f"in {variable.script.title}, `{match[0]}` does not read the variable {name}, and nothing else does",
        Label(reading.value.span(*match.span()), "stays as these characters"),
        effect=f"{reading.title} stores the variable's name, not its value",
        help=f"write `$({name})`",
        fix=rewriting(reading.value, *match.span(), f"$({name})"),
    )


def _lacks_prefix(variable: UnreadVariable) -> Finding:
    name = variable.assignment.name
    return Finding(
        f"in {variable.script.title}, `{name.text} =` lacks `set_`, so it does not reach the job",
        Label(name.span(), "nothing reads it"),
        effect="the job is not changed",
        help=f"write `set_{name.text}`",
        habit="set_",
    )


def _never_read(variable: UnreadVariable) -> Finding:
    name = variable.assignment.name
    return Finding(
        f"in {variable.script.title}, nothing reads the variable {name.text}",
        Label(name.span(), "never read"),
        effect=_NOTHING,
        help=f"use it as `$({name.text})`, or write `SET {name.text} ...` to give the job an attribute",
    )


_DESCRIPTIONS = {
    VariableMeaning.COMMAND: _as_command,
    VariableMeaning.KEYWORD: _keyword,
    VariableMeaning.SETTING_OUT_OF_PLACE: _setting_out_of_place,
    VariableMeaning.MISSPELT: _misspelt,
    VariableMeaning.READ_AS_IN_A_SHELL: _read_as_in_a_shell,
    VariableMeaning.LACKS_PREFIX: _lacks_prefix,
    VariableMeaning.UNKNOWN: _never_read,
}
