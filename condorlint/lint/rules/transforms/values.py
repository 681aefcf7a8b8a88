"""Values of commands that parse, but not as their author reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.routing import Timing, timing_of
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.functions.registry import find_function, signature_of
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.expressions.types import STRING
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import STORING, Keyword

_NUMBERS = ("requestmemory", "requestdisk")  # in the catalog they have no type, being often expressions
_TYPES = {"bool": "a boolean", "int": "a number", "real": "a number", "number": "a number"}


@rule("circular-attribute", Severity.WARNING, over=scripts)
def circular_attribute(script: Script, site: Site) -> Iterator[Finding]:
    """`SET` stores an expression that refers to the attribute itself.

    `SET` evaluates nothing, so the old value is gone and the attribute is a circular reference,
    which has no value. A job whose Requirements or request is circular never matches. Paste the old
    expression in with `$(MY.Name)`, or use `EVALSET` to compute a constant.

    Bad:
        JOB_TRANSFORM_NAMES = Double
        JOB_TRANSFORM_Double @=end
          SET RequestMemory RequestMemory * 2
        @end

    Good:
        JOB_TRANSFORM_NAMES = Double
        JOB_TRANSFORM_Double @=end
          SET RequestMemory ($(MY.RequestMemory)) * 2
        @end
    """
    for reading in script.commands:
        if reading.node is None or reading.command.keyword not in STORING:
            continue
        name = reading.attribute
        own = [
            use.node
            for use in references(reading.node)
            if use.scope in (Scope.BARE, Scope.MY) and use.name.lower() == name.lower()
        ]
        if own:
            start, end, old = own[0].start, own[0].end, f"($(MY.{name}))"
            can_paste = len(own) == 1 and reading.command.keyword is Keyword.SET
            yield Finding(
                f"in {script.title}, {reading.title} makes {name} refer to itself",
                Label(reading.value.span(start, end), "the new expression, not the old value"),
                effect=f"the job's {name} becomes a circular reference, which has no value",
                help=f"use EVALSET to compute a constant, or write `{old}` for the old expression",
                fix=rewriting(reading.value, start, end, old) if can_paste else None,
            )


@rule("quoted-expression", Severity.WARNING, over=scripts)
def quoted_expression(script: Script, site: Site) -> Iterator[Finding]:
    """A route or transform has a string where a boolean or a number is needed.

    HTCondor does not look inside a string. A job whose Requirements is a string matches no slot, a
    periodic policy that is one never fires, and quoted REQUIREMENTS are true for no job. Building
    the text with `strcat()` has the same result.

    Bad:
        JOB_TRANSFORM_NAMES = Docker
        JOB_TRANSFORM_Docker @=end
          SET Requirements "TARGET.HasDocker"
        @end

    Good:
        JOB_TRANSFORM_NAMES = Docker
        JOB_TRANSFORM_Docker @=end
          SET Requirements ($(MY.Requirements)) && TARGET.HasDocker
        @end
    """
    text, condition = script.transform.requirements, script.transform.condition
    if text is not None and condition is not None and _is_string(condition, site.version):
        effect = "they are true for no job"
        if script.is_route:
            effect += ", and their error can keep jobs from the routes whose names sort later"
        yield _string_finding(f"the REQUIREMENTS of {script.title} are a string", text, condition, effect)
    for reading in script.commands:
        # The schedd evaluates a string with `$$(...)` in it at the match.
        if (
            reading.node is not None
            and _is_string(reading.node, site.version)
            and "$$(" not in reading.value.text
        ):
            yield from _stored_string(script, reading, reading.node)


def _stored_string(script: Script, reading: ExpandedCommand, node: Node) -> Iterator[Finding]:
    name = reading.attribute
    timing, known = timing_of(name), find_attribute(name)
    if name.lower() == "requirements":
        needed, effect = "a boolean", "the job matches no slot"
    elif timing is Timing.POLICY:
        needed, effect = "a boolean", "the policy is never true"
    elif timing is Timing.MATCH or name.lower() in _NUMBERS:
        needed, effect = "a number", f"comparisons and arithmetic with {name} give an error"
    elif known is not None and "job" in known.ads and known.type in _TYPES:
        needed = _TYPES[known.type]
        effect = f"whatever reads {name} as {needed} gets no value"
    else:
        return
    message = f"in {script.title}, {reading.title} stores a string where {needed} is needed"
    yield _string_finding(message, reading.value, node, effect)


def _string_finding(message: str, text: Traced, node: Node, effect: str) -> Finding:
    node = tree.without_parentheses(node)
    inside = text.text[node.start + 1 : node.end - 1]
    is_plain = isinstance(node, tree.Literal) and inside.strip() and "\\" not in inside
    return Finding(
        message,
        Label(text.span(node.start, node.end), "a string"),
        effect=effect,
        help="write the expression itself, without quotes; `$(MY.Name)` pastes in one that the job has",
        fix=rewriting(text, node.start, node.end, inside) if is_plain else None,
    )


def _is_string(node: Node, version: Version) -> bool:
    node = tree.without_parentheses(node)
    if isinstance(node, tree.Hole):
        return re.fullmatch(r'"[^"]*"', node.text) is not None
    if isinstance(node, tree.Call):
        function = find_function(node.name, version)
        return function is not None and signature_of(function).returns == STRING
    return isinstance(node, tree.Literal) and isinstance(node.value, str)


@rule("changed-owner", Severity.WARNING, over=scripts)
def changed_owner(script: Script, site: Site) -> Iterator[Finding]:
    """A job transform sets `Owner` to a fixed name.

    The schedd does not let a transform hand a job to another user. It refuses the submission, and says
    only that a required transform failed.

    Bad:
        JOB_TRANSFORM_NAMES = Batch
        JOB_TRANSFORM_Batch @=end
          SET Owner "batch"
        @end

    Good:
        JOB_TRANSFORM_NAMES = Batch
        JOB_TRANSFORM_Batch @=end
          SET AccountingGroup "batch"
        @end
    """
    for each in script.commands:
        is_set = each.attribute.lower() == "owner" and each.command.keyword in (Keyword.SET, Keyword.EVALSET)
        if is_set and script.kind is ScriptKind.JOB_TRANSFORM and each.node and tree.string_of(each.node):
            yield Finding(
                f"{script.title} sets Owner, which the schedd does not allow",
                Label(each.command.target.span()),
                effect="the jobs of every other user that it applies to are refused",
                help="to account jobs to another name, set AccountingGroup; to map a user, use the map file",
            )
