"""Statements that HTCondor cannot carry out."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.routing import SOURCE_CONSTRAINT, route_setting
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import source_constraints
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.scripts.problems import ScriptProblem, old_entry_problems, script_problems
from condorlint.project.site import Site
from condorlint.source.files import Span
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem

_DISABLED = "the whole router is disabled, and no job is routed"
_IN_THE_ROUTER = {
    Consequence.LINE_SKIPPED: "the line is skipped, and the job is routed without this edit",
    Consequence.MACRO_EMPTY: "the router logs an error, and goes on without the macro's value",
    Consequence.JOB_FAILS: "a job that reaches this line fails to be routed, and no other route is tried",
    Consequence.ROUTE_DROPPED: "the router drops the route, so its jobs take another or stay idle",
    Consequence.ABORTS: "the router exits or hangs",
}
_EFFECTS = {
    ScriptKind.ROUTE: _IN_THE_ROUTER,
    ScriptKind.ROUTER_TRANSFORM: {**_IN_THE_ROUTER, Consequence.ROUTE_DROPPED: _DISABLED},
    ScriptKind.JOB_TRANSFORM: {
        Consequence.LINE_SKIPPED: "the line is skipped, and the job is queued without this edit",
        Consequence.MACRO_EMPTY: "the schedd logs an error, and goes on without the macro's value",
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


@rule("invalid-transform", Severity.ERROR, over=script_problems)
def invalid_transform(found: ScriptProblem, site: Site) -> Iterator[Finding]:
    """A statement of a route, router transform or job transform cannot be carried out.

    What follows depends on the fault, and HTCondor logs little or nothing. An expression that does not
    parse or a bad pattern makes it skip the line, and so does `SET A= 1` in the router. An unknown
    keyword drops a route, and in a transform fails each job that reaches it. So does a comparison in
    `if`, which takes only a boolean, a number, `defined` or a version test. REQUIREMENTS that do not
    parse, as with a macro in them, drop a route, disable the router, or make the schedd ignore the
    transform.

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
    script, problem, reading, _ = found
    at, related = Label(problem.span, problem.cause.value), []
    if reading is not None and not _is_within(problem.span, reading.command.line.span()):
        at, related = Label(reading.command.value.span(), "takes it in here"), [at]
    yield Finding(
        f"in {script.title}, {problem.message}",
        at,
        related,
        expands_to=reading.value.text if reading and reading.value is not reading.command.value else "",
        effect=_EFFECTS[script.kind][problem.outcome],
        help=_advice(problem),
    )


@invalid_transform.also(over=old_entry_problems)
def _in_old_entries(problem: TransformProblem, site: Site) -> Iterator[Finding]:
    if problem.cause is TransformFault.INVALID_AD:
        yield Finding(problem.message, Label(problem.span), effect=_DISABLED, help="correct the ad")


@invalid_transform.also(over=source_constraints)
def _in_source_constraint(constraint: SiteExpression, site: Site) -> Iterator[Finding]:
    """Report a `//` comment after the source constraint.

    The constraint parses by itself, but is pasted into one query with the routes' REQUIREMENTS.
    """
    assert constraint.node is not None
    tail = constraint.text.slice(constraint.node.end).strip()
    if tail.text.startswith("//"):
        yield Finding(
            f"a comment after {SOURCE_CONSTRAINT} breaks the query that it is pasted into",
            Label(tail.span(), "hides the rest of the query"),
            effect=_IN_THE_ROUTER[Consequence.ABORTS],
            help=_ADVICE["#"],
        )


def _is_within(span: Span, outer: Span) -> bool:
    span, outer = span.beside(outer)
    return span.file is outer.file and outer.start <= span.start <= outer.end


def _advice(problem: TransformProblem) -> str:
    text = problem.span.text
    if problem.cause is TransformFault.UNKNOWN_KEYWORD and route_setting(text):
        return f"a route's setting is a variable: write `{text} = ...`"
    return problem.help or _ADVICE.get(text, "correct the statement")
