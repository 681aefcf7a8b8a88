"""Expressions that a transform evaluates before their inputs exist."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.routing import Timing, timing_of
from condorlint.classad.references import AttributeUse, function_calls, references
from condorlint.classad.tree import Node, Reference, Scope, flattened
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.scripts.routed_job import sees_a_copy, why_absent
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import EVALUATING, Keyword

_STAYS_AN_EXPRESSION = (Timing.MATCH, Timing.POLICY)
_NO_SLOT = "there is no slot yet"
_READ_THE_TEXT = ("unparse", "unresolved")


class _LateInput(NamedTuple):
    name: str
    span: Span
    reason: str


@rule("evaluated-too-early", Severity.WARNING, over=scripts, supersedes=["wrong-scope"])
def evaluated_too_early(script: Script, site: Site) -> Iterator[Finding]:
    """`EVALSET` or `EVALMACRO` evaluates something whose inputs do not exist yet.

    They evaluate once, when the job is submitted or routed, and keep only the result. There is no
    slot then, and the job has not run. Requirements become `undefined`, so the job matches nothing;
    a periodic policy becomes a constant, so it never fires. `SET` stores the expression itself.

    An expression of what the job already has is left alone, since a constant is wanted there.

    Bad:
        JOB_TRANSFORM_NAMES = Limit
        JOB_TRANSFORM_Limit @=end
          EVALSET PeriodicRemove RemoteWallClockTime > 86400
        @end

    Good:
        JOB_TRANSFORM_NAMES = Limit
        JOB_TRANSFORM_Limit @=end
          SET PeriodicRemove RemoteWallClockTime > 86400
        @end
    """
    is_new = script.kind is ScriptKind.JOB_TRANSFORM or sees_a_copy(site, script)
    moment = "submitted" if script.kind is ScriptKind.JOB_TRANSFORM else "routed"
    text, condition = script.transform.requirements, script.transform.condition
    if text is not None and condition is not None and not script.is_route:
        yield from _absent_inputs(site, script, "REQUIREMENTS", text, condition)
    stored: set[str] = set()
    for reading in script.commands:
        if reading.node is not None and reading.command.keyword in EVALUATING:
            late = next(_late_inputs(script, reading, reading.node, is_new, stored), None)
            if late is not None:
                yield _finding(script, reading, reading.node, late, moment)
            else:
                yield from _absent_inputs(site, script, reading.title, reading.value, reading.node)
        stored.add(reading.attribute.lower())


def _absent_inputs(site: Site, script: Script, subject: str, text: Traced, node: Node) -> Iterator[Finding]:
    for use in references(node):
        if use.scope in (Scope.BARE, Scope.MY) and (reason := why_absent(site, script, use.name)):
            yield Finding(
                f"in {script.title}, {subject} reads {use.name}, which the job does not have at that point",
                Label(text.span(use.node.start, use.node.end), reason),
                effect=f"{use.name} is undefined there for every job",
                help="use SET to have it evaluated later, or test an attribute that the route itself sets",
            )
            return


def _finding(script: Script, reading: ExpandedCommand, node: Node, late: _LateInput, moment: str) -> Finding:
    command, name = reading.command, reading.command.target.text
    outcome = f"{name} keeps the value that it has when the job is {moment}"
    if reading.attribute.lower() == "requirements":
        outcome += ", usually undefined, so the job matches no slot"
    elif timing_of(reading.attribute) is Timing.POLICY:
        outcome += ", so the policy does not follow the job"
    is_evalset = command.keyword is Keyword.EVALSET
    advice = f"use {'set_' if script.transform.is_bracketed else 'SET'}, which stores the expression itself"
    names_itself = any(use.name.lower() == name.lower() for use in references(node))
    can_store = is_evalset and not names_itself and "\\" not in reading.value.text
    keyword_end = len(command.keyword.value)
    return Finding(
        f"in {script.title}, {reading.title} evaluates {late.name} too early",
        Label(command.line.span(0, keyword_end), f"evaluates once, when the job is {moment}"),
        [Label(late.span, late.reason)],
        effect=outcome,
        help=advice if is_evalset else f"write `{name} = ...`, which keeps the text, and use that in a SET",
        fix=rewriting(command.line, 0, keyword_end, "SET") if can_store else None,
    )


def _late_inputs(
    script: Script, reading: ExpandedCommand, node: Node, is_new: bool, stored: set[str]
) -> Iterator[_LateInput]:
    yield from _late_references(reading, node, is_new, stored)
    yield from _whole_requirements(reading, node)
    if timing_of(reading.attribute) in _STAYS_AN_EXPRESSION:
        yield from _frozen_parts(script, reading, node)


def _late_references(
    reading: ExpandedCommand, node: Node, is_new: bool, stored: set[str]
) -> Iterator[_LateInput]:
    timing = timing_of(reading.attribute)
    calls = function_calls(node)
    as_text = {each for call in calls if call.name.lower() in _READ_THE_TEXT for each in call.arguments}
    for use in references(node):
        is_the_sites = (
            use.scope is not Scope.TARGET and use.name.lower() in stored and not timing_of(use.name)
        )
        if use.node not in as_text and not is_the_sites and (reason := _why_late(use, timing, is_new)):
            name = reading.value.text[use.node.start : use.node.end]
            yield _LateInput(name, reading.value.span(use.node.start, use.node.end), reason)


def _whole_requirements(reading: ExpandedCommand, node: Node) -> Iterator[_LateInput]:
    """Yield each use of the job's Requirements under `&&` or `strcat()`, which want the expression whole.

    `Requirements =?= true` only asks about the expression, and is left out.
    """
    calls = function_calls(node)
    wanted_whole = [
        *flattened(node, "&&"),
        *(each for call in calls if call.name.lower() == "strcat" for each in call.arguments),
    ]
    for each in wanted_whole:
        if isinstance(each, Reference) and each.name.lower() == "requirements":
            yield _LateInput("the job's Requirements", reading.value.span(each.start, each.end), _NO_SLOT)


def _frozen_parts(script: Script, reading: ExpandedCommand, node: Node) -> Iterator[_LateInput]:
    for used in script.lookups_in(reading.command.value):
        if used.name.upper().startswith("MY.") and timing_of(used.name[3:]) in _STAYS_AN_EXPRESSION:
            yield _LateInput(f"the job's {used.name[3:]}", used.span, "meant to be evaluated later")
    for call in function_calls(node):
        if call.name.lower() == "time":
            yield _LateInput("time()", reading.value.span(call.start, call.end), "stands still")


def _why_late(use: AttributeUse, result: Timing | None, is_new: bool) -> str | None:
    """Return why the attribute's value is not final yet, or None if it is.

    `is_new` says that the job cannot have run.
    """
    timing, own = timing_of(use.name), own_attribute(use.name)
    ads = () if own is None else own.ads
    if use.scope is Scope.TARGET:
        # For a job's attribute the prefix is the mistake, unless the result is meant for matchmaking.
        return None if "job" in ads and "slot" not in ads and not result else _NO_SLOT
    if use.scope is Scope.OTHER:
        return None
    if timing is Timing.RUN and (is_new or result in _STAYS_AN_EXPRESSION):
        return "absent or 0 until the job has run"
    if result not in _STAYS_AN_EXPRESSION:
        return None
    if timing in _STAYS_AN_EXPRESSION:
        return "meant to be evaluated later"
    if timing is Timing.CHANGING or use.name.lower() == "currenttime":
        return "changes while the job is queued"
    return _NO_SLOT if result is Timing.MATCH and use.scope is Scope.BARE and "job" not in ads else None
