"""Values of commands that parse, but not as their author reads them."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.routing import Timing, timing_of
from condorlint.classad import tree
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import all_rules, findings_of, rule
from condorlint.lint.script_findings import in_each_script, rewriting
from condorlint.lint.statement_index import line_or_statement
from condorlint.project.scripts import Reading, Script
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.expressions import STORING
from condorlint.transform.statements import Keyword

_QUOTING_RULES = ("doubled-quotes", "unquoted-string")  # They name the cause of the text that is left over.
_STRING_FUNCTIONS = ("strcat", "join", "string", "unparse")
_NUMBERS = ("requestmemory", "requestdisk")  # in the catalog they have no type, being often expressions
_TYPES = {"bool": "a boolean", "int": "a number", "real": "a number", "number": "a number"}


@rule("ignored-transform-text", Severity.WARNING)
def ignored_transform_text(site: Site) -> Iterator[Finding]:
    """Text follows a complete expression in `EVALSET` or `EVALMACRO`, and HTCondor ignores it.

    These commands read one expression and drop the rest of the line without a message, so a missing
    operator or a parenthesis that closes too early gives a wrong value. `SET` does the same after
    `a ? b : c`. Where only a stray `)`, `;` or a note is dropped, the finding is information.

    Bad:
        JOB_TRANSFORM_NAMES = Group
        JOB_TRANSFORM_Group @=end
          EVALSET AccountingGroup "group_a." Owner
        @end

    Good:
        JOB_TRANSFORM_NAMES = Group
        JOB_TRANSFORM_Group @=end
          EVALSET AccountingGroup strcat("group_a.", Owner)
        @end
    """
    found = list(in_each_script(site, _ignored_text))
    explained = {
        line_or_statement(site, finding.at.span)
        for name in (_QUOTING_RULES if found else ())
        for finding in findings_of(all_rules()[name], site)
    }
    return (finding for finding in found if line_or_statement(site, finding.at.span) not in explained)


def _ignored_text(script: Script) -> Iterator[Finding]:
    for reading in script.readings:
        if reading.node is None:
            continue
        value, end = reading.value, reading.node.end
        tail = value.slice(end).strip()
        is_uncertain = has_hole(value.text[end - 1 : end] + tail.text[:1])
        if not tail or tail.text.startswith(("//", "/*")) or is_uncertain:
            continue
        is_harmless = re.fullmatch(r"[\s);,]*(#.*)?", tail.text) is not None
        is_bare = is_harmless and "#" not in tail.text
        yield Finding(
            f"in {script.title}, {reading.title} ignores `{shorten(tail.text, 40)}` after its expression",
            Label(tail.span(), "ignored"),
            expands_to="" if value is reading.command.value else value.text,
            effect=f"only `{shorten(value.text[:end])}` counts",
            help="remove it" if is_harmless else "add the missing operator, or join strings with strcat()",
            fix=rewriting(value, end, len(value), "", is_safe=True) if is_bare else None,
            severity=Severity.INFO if is_harmless else None,
        )


@rule("circular-attribute", Severity.WARNING)
def circular_attribute(site: Site) -> Iterator[Finding]:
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
    return in_each_script(site, _self_references)


def _self_references(script: Script) -> Iterator[Finding]:
    for reading in script.readings:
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


@rule("quoted-expression", Severity.WARNING)
def quoted_expression(site: Site) -> Iterator[Finding]:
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
    return in_each_script(site, _strings)


def _strings(script: Script) -> Iterator[Finding]:
    text, condition = script.transform.requirements, script.transform.condition
    if text is not None and condition is not None and _is_string(condition):
        effect = "they are true for no job"
        if script.is_route:
            effect += ", and their error can keep jobs from the routes whose names sort later"
        yield _string_finding(f"the REQUIREMENTS of {script.title} are a string", text, condition, effect)
    for reading in script.readings:
        # The schedd evaluates a string with `$$(...)` in it at the match.
        if reading.node is not None and _is_string(reading.node) and "$$(" not in reading.value.text:
            yield from _stored_string(script, reading, reading.node)


def _stored_string(script: Script, reading: Reading, node: Node) -> Iterator[Finding]:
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


def _is_string(node: Node) -> bool:
    node = tree.without_parentheses(node)
    if isinstance(node, tree.Hole):
        return re.fullmatch(r'"[^"]*"', node.text) is not None
    if isinstance(node, tree.Call):
        return node.name.lower() in _STRING_FUNCTIONS
    return isinstance(node, tree.Literal) and isinstance(node.value, str)
