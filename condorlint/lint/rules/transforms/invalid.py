"""Statements that HTCondor cannot carry out."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.routing import route_setting
from condorlint.config.problems import ConfigFault
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.lint.rules.routes.stages import source_constraints
from condorlint.lint.script_findings import has_placeholder, in_each_script
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import old_entries
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import Arm, Command, HeaderLine, IfBlock, InvalidLine

_DISABLED = "the whole router is disabled, and no job is routed"
_IN_THE_ROUTER = {
    Consequence.LINE_SKIPPED: "the line is skipped, and the job is routed without this edit",
    Consequence.JOB_FAILS: "a job that reaches this line fails to be routed, and no other route is tried",
    Consequence.ROUTE_DROPPED: "the router drops the route, so its jobs take another or stay idle",
    Consequence.ABORTS: "the router exits or hangs",
}
_EFFECTS = {
    ScriptKind.ROUTE: _IN_THE_ROUTER,
    ScriptKind.ROUTER_TRANSFORM: {**_IN_THE_ROUTER, Consequence.ROUTE_DROPPED: _DISABLED},
    ScriptKind.JOB_TRANSFORM: {
        Consequence.LINE_SKIPPED: "the line is skipped, and the job is queued without this edit",
        Consequence.JOB_FAILS: "the schedd refuses a job that reaches this line",
        Consequence.ROUTE_DROPPED: "the schedd ignores the whole transform",
        Consequence.ABORTS: "the schedd exits or hangs",
    },
}
_ADVICE = {  # by the character at which the parser stops
    "$": "a macro or variable is written `$(name)`, and an attribute of the job `$(MY.Name)`",
    ";": "remove the `;`: a statement ends with its line",
    "#": "move the comment to a line of its own",
}
_MISSING_PARTS = (
    TransformFault.MISSING_REQUIREMENTS,
    TransformFault.MISSING_GRID_RESOURCE,
)  # for `unusable-route`


@rule("invalid-transform", Severity.ERROR)
def invalid_transform(site: Site) -> Iterator[Finding]:
    """A statement of a route, router transform or job transform cannot be carried out.

    What follows depends on the fault, and HTCondor logs little or nothing. An expression that does
    not parse, `SET A= 1` or a bad pattern makes it skip the line. An unknown keyword drops a route,
    and in a transform fails each job that reaches it. So does a comparison in `if`, which takes only
    a boolean, a number, `defined` or a version test. REQUIREMENTS that do not parse, as with a macro
    in them, drop a route, disable the router, or make the schedd ignore the transform.

    `JOB_ROUTER_ENTRIES` and `JOB_ROUTER_DEFAULTS` are checked for the versions that read them.

    Bad:
        JOB_TRANSFORM_NAMES = Wide
        JOB_TRANSFORM_Wide @=end
          if RequestCpus > 8
            SET JobPrio 5
          endif
        @end

    Good:
        JOB_TRANSFORM_NAMES = Wide
        JOB_TRANSFORM_Wide @=end
          EVALMACRO is_wide RequestCpus > 8
          if $(is_wide)
            SET JobPrio 5
          endif
        @end
    """
    yield from in_each_script(site, _findings)
    yield from _in_source_constraint(site)
    entries = old_entries(site)
    for problem in entries.problems if entries else ():
        if problem.cause is TransformFault.INVALID_AD:
            yield Finding(problem.message, Label(problem.span), effect=_DISABLED, help="correct the ad")


def _in_source_constraint(site: Site) -> Iterator[Finding]:
    """It parses by itself, but is pasted into one query with the routes' REQUIREMENTS."""
    for text, node in source_constraints(site):
        tail = text.slice(node.end).strip()
        if tail.text.startswith("//"):
            yield Finding(
                "a comment after JOB_ROUTER_SOURCE_JOB_CONSTRAINT breaks the query that it is pasted into",
                Label(tail.span(), "hides the rest of the query"),
                effect=_IN_THE_ROUTER[Consequence.ABORTS],
                help=_ADVICE["#"],
            )


def _findings(script: Script) -> Iterator[Finding]:
    found = {problem.span: problem for problem in (*_line_problems(script), *_macro_problems(script))}
    at_load = script.loaded or script.transform.problem
    if isinstance(at_load, TransformProblem) and at_load.cause not in _MISSING_PARTS:
        known = found.get(at_load.span)
        if known is not None:
            found[known.span] = known._replace(outcome=at_load.outcome)
        elif at_load is script.transform.problem or not (found or script.hides_statements):
            found[at_load.span] = at_load
    dormant = {each.line.span().place for each, arms in script.lines if script.is_dormant(arms)}
    values = {each.problem: each for each in script.commands if each.problem}
    for problem in found.values():
        at, related = Label(problem.span, problem.cause.value), []
        reading = values.get(problem)
        if reading is not None and not _is_within(problem.span, reading.command.line.span()):
            at, related = Label(reading.command.value.span(), "takes it in here"), [at]
        yield Finding(
            f"in {script.title}, {problem.message}",
            at,
            related,
            expands_to=reading.value.text if reading and reading.value is not reading.command.value else "",
            effect=_EFFECTS[script.kind][problem.outcome],
            help=_advice(problem),
            severity=Severity.WARNING if problem.span.place in dormant and problem is not at_load else None,
        )


def _is_within(span: Span, outer: Span) -> bool:
    return span.file is outer.file and outer.start <= span.start <= outer.end


def _advice(problem: TransformProblem) -> str:
    text = problem.span.text
    if problem.cause is TransformFault.UNKNOWN_KEYWORD and route_setting(text):
        return f"a route's setting is a variable: write `{text} = ...`"
    return problem.help or _ADVICE.get(text, "correct the statement")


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
                TransformFault.UNKNOWN_KEYWORD: follows_a_fault
                and not statement.problem.help.startswith("did you"),
                TransformFault.UNBALANCED: lacks_a_keyword or script.hides_statements,
            }.get(cause)
            if not is_sequel and cause is not TransformFault.ERROR_STATEMENT:
                problems = [_when_tried(script, statement.problem, not arms)]
            lacks_a_keyword |= cause is TransformFault.UNKNOWN_KEYWORD
        is_unparsed = isinstance(statement, HeaderLine) and script.transform.problem is not None
        follows_a_fault = any(problems) or is_unparsed or isinstance(statement, InvalidLine)
        yield from filter(None, problems)


def _when_tried(script: Script, problem: TransformProblem, is_tried: bool) -> TransformProblem:
    """The router tries a route once without a job, and drops it if that run meets a fault."""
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
    """The loops among knobs are found without the transform."""
    of_knobs = {each.span for each in script.value.expansion.problems if each.trouble is ConfigFault.CYCLE}
    for part in script.expanded_parts():
        expansion = script.expansions.get(part)
        for each in expansion.problems if expansion else ():
            if each.trouble is ConfigFault.FUNCTION or (each.trouble is ConfigFault.CYCLE and not of_knobs):
                yield TransformProblem(
                    TransformFault.MACRO, Consequence.ABORTS, each.message, each.span, each.help
                )
