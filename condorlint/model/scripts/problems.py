"""What HTCondor cannot carry out in a route or transform, whatever the job."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.config.problems import ConfigFault
from condorlint.model.lines.text import has_placeholder
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import old_entries, scripts
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import Arm, Command, HeaderLine, IfBlock, InvalidLine

# These make a route unusable, though none of its lines is at fault.
_MISSING_PARTS = (
    TransformFault.MISSING_REQUIREMENTS,
    TransformFault.MISSING_GRID_RESOURCE,
)


class ScriptProblem(NamedTuple):
    script: Script
    problem: TransformProblem
    command: ExpandedCommand | None  # the one whose value is at fault
    surely_runs: bool


def script_problems(site: Site) -> Iterator[ScriptProblem]:
    for script in scripts(site):
        found = {problem.span: problem for problem in (*_line_problems(script), *_macro_problems(script))}
        at_load = script.loaded or script.transform.problem
        if isinstance(at_load, TransformProblem) and at_load.cause not in _MISSING_PARTS:
            known = found.get(at_load.span)
            if known is not None:
                found[known.span] = known._replace(outcome=at_load.outcome)
            elif at_load is script.transform.problem or not (found or script.hides_statements):
                found[at_load.span] = at_load
        yield from _described(script, found.values(), at_load)


def _described(
    script: Script, problems: Iterable[TransformProblem], at_load: object
) -> Iterator[ScriptProblem]:
    dormant = {each.line.span().place for each, arms in script.lines if script.is_dormant(arms)}
    commands = {each.problem: each for each in script.commands if each.problem}
    for problem in problems:
        is_reached = problem is at_load or problem.span.place not in dormant
        yield ScriptProblem(script, problem, commands.get(problem), script.surely_runs and is_reached)


def _line_problems(script: Script) -> Iterator[TransformProblem]:
    readings = iter(script.commands)
    follows_a_fault = lacks_a_keyword = False
    for statement, arms in script.lines:
        problems: list[TransformProblem | None] = []
        if isinstance(statement, Command):
            problems = [_command_problem(next(readings))]
        elif isinstance(statement, IfBlock):
            for arm in statement.arms:
                problems.append(
                    _condition_problem(script, arm, is_tried=not arms and arm is statement.arms[0])
                )
        elif isinstance(statement, InvalidLine):
            cause = statement.problem.cause
            # The rest of a broken line, and the `endif` of a misspelt `if`, are no faults of their own.
            is_sequel = {
                TransformFault.UNKNOWN_KEYWORD: follows_a_fault and not statement.problem.meant,
                TransformFault.UNBALANCED: lacks_a_keyword or script.hides_statements,
            }.get(cause)
            if not is_sequel and cause is not TransformFault.ERROR_STATEMENT:
                problems = [_when_tried(script, statement.problem, not arms)]
            lacks_a_keyword |= cause is TransformFault.UNKNOWN_KEYWORD
        is_unparsed = isinstance(statement, HeaderLine) and script.transform.problem is not None
        follows_a_fault = any(problems) or is_unparsed or isinstance(statement, InvalidLine)
        yield from filter(None, problems)


def _when_tried(script: Script, problem: TransformProblem, is_tried: bool) -> TransformProblem:
    """Return the problem, with the route dropped as its outcome if the router's trial run meets it.

    The router tries a route once without a job.
    """
    return problem._replace(outcome=Consequence.ROUTE_DROPPED) if script.is_route and is_tried else problem


def _command_problem(reading: ExpandedCommand) -> TransformProblem | None:
    command = reading.command
    if reading.problem is not None and has_placeholder(reading.value.text):
        return None
    if reading.problem is not None or command.flags is None or has_hole(command.target.text):
        return reading.problem
    from condorlint.transform.name_patterns import pattern_problem

    return pattern_problem(command)


def _condition_problem(script: Script, arm: Arm, is_tried: bool) -> TransformProblem | None:
    if arm.condition is None:
        return None
    verdict = script.verdict_of(arm.condition)
    if not verdict.error:
        return None
    cause = "is an expression, which `if` cannot take" if verdict.is_complex else "is not a valid condition"
    advice = "compute it with `EVALMACRO name ...`, then write `if $(name)`"
    if not verdict.is_complex:
        advice = f"{verdict.error}; test a variable with `if $(name)`, or the job with `if defined MY.Name`"
    span = arm.condition.span() if arm.condition else arm.line.span()
    problem = TransformProblem(
        TransformFault.INVALID_CONDITION,
        Consequence.JOB_FAILS,
        f"`{shorten(verdict.text)}` {cause}",
        span,
        advice,
    )
    return _when_tried(script, problem, is_tried)


def _macro_problems(script: Script) -> Iterator[TransformProblem]:
    """Yield the macros that fail when the script expands them. A loop among knobs is reported elsewhere."""
    of_knobs = {each.span for each in script.value.expansion.problems if each.trouble is ConfigFault.CYCLE}
    for part in script.expanded_parts():
        expansion = script.expansions.get(part)
        if not expansion:
            continue
        for each in expansion.problems:
            if each.trouble is ConfigFault.FUNCTION or (each.trouble is ConfigFault.CYCLE and not of_knobs):
                goes_on = each.trouble is ConfigFault.FUNCTION and behaves(
                    script.value.config.version, "only-daemons-exit-on-bad-values"
                )
                outcome = Consequence.MACRO_EMPTY if goes_on else Consequence.ABORTS
                yield TransformProblem(TransformFault.MACRO, outcome, each.message, each.span, each.help)


def old_entry_problems(site: Site) -> Sequence[TransformProblem]:
    entries = old_entries(site)
    return entries.problems if entries else []
