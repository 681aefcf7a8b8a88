"""Backslashes in strings that HTCondor reads as escapes."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.routing import SOURCE_CONSTRAINT
from condorlint.classad import tree
from condorlint.classad.tree import Node, Syntax
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.traced import Traced
from condorlint.transform.statements import EVALUATING

_MEANT_AS_ESCAPES = "ntr"
_SPECIAL_IN_PATTERNS = ".^$*+?()[]{}|"


@rule("lost-backslash", Severity.WARNING, over=scripts, supersedes=["bad-pattern"])
def lost_backslash(script: Script, site: Site) -> Iterator[Finding]:
    r"""A backslash in a string is read as an escape, so a pattern such as `"\d+"` loses it.

    Most of the configuration keeps backslashes. `EVALSET`, `EVALMACRO`, submit requirements and
    `JOB_ROUTER_SOURCE_JOB_CONSTRAINT` do not: `"\d"` is `d`, and `"\1"` a control character. Double
    the backslash there. A route's REQUIREMENTS are read both ways, first to find candidates and then
    to choose the route, so neither form works in them: write `[0-9]` or `[.]`.

    Bad:
        JOB_TRANSFORM_NAMES = Student
        JOB_TRANSFORM_Student @=end
          EVALSET IsStudent regexp("^s\d+$", Owner)
        @end

    Good:
        JOB_TRANSFORM_NAMES = Student
        JOB_TRANSFORM_Student @=end
          EVALSET IsStudent regexp("^s\\d+$", Owner)
        @end
    """
    if script.transform.is_bracketed:
        return
    for reading in script.commands:
        if reading.node is not None and reading.command.keyword in EVALUATING:
            yield from _evaluated(f"in {script.title}, {reading.title}", reading.value, reading.node)
    text, condition = script.transform.requirements, script.transform.condition
    if script.is_route and text is not None and condition is not None:
        yield from _read_twice(site, script, text, condition)


@lost_backslash.also(over=knob_expressions)
def _in_knob(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    has_escapes = expression.syntax is Syntax.NEW or expression.definition.knob == SOURCE_CONSTRAINT
    if has_escapes and expression.node is not None:
        yield from _evaluated(expression.name, expression.text, expression.node)


def _escapes(text: Traced, root: Node) -> Iterator[tuple[Node, list[re.Match[str]]]]:
    """Yield each literal or hole, with the backslashes in it and the character after each."""
    if "\\" not in text.text:
        return
    for node in tree.walk(root):
        if isinstance(node, (tree.Literal, tree.Hole)):
            yield node, list(re.compile(r"\\(.)").finditer(text.text, node.start, node.end))


def _matters(char: str) -> bool:
    return char in _SPECIAL_IN_PATTERNS or (char.isalnum() and char not in _MEANT_AS_ESCAPES)


def _evaluated(subject: str, text: Traced, root: Node) -> Iterator[Finding]:
    for node, escapes in _escapes(text, root):
        lost = [each for each in escapes if _matters(each[1])]
        if lost:
            written = text.text[node.start : node.end]
            doubled = re.sub(r"\\(.)", lambda each: "\\" + each[0] if _matters(each[1]) else each[0], written)
            yield Finding(
                f"{subject} loses the backslash of `{lost[0][0]}`",
                Label(text.span(*lost[0].span()), "read as an escape"),
                effect="the string is not the one that is written, so a pattern matches other text",
                help=f"double the backslash: `\\{lost[0][0]}`",
                fix=rewriting(text, node.start, node.end, doubled),
            )


def _read_twice(site: Site, script: Script, text: Traced, root: Node) -> Iterator[Finding]:
    for _, escapes in _escapes(text, root):
        # Without its backslash a dot still matches a dot.
        harmful = (each for each in escapes if each[1] == "\\" or (_matters(each[1]) and each[1] != "."))
        if escape := next(harmful, None):
            from condorlint.model.scripts.route_questions import is_found_anyway

            is_doubled = escape[1] == "\\"
            effect = (
                "the router reads it as an escape when it looks for candidates, and misses the route's jobs"
            )
            is_harmless = not is_doubled and is_found_anyway(site, script)
            if is_doubled:
                effect = "when the router chooses the route, both backslashes count and the pattern fails"
            elif is_harmless:
                effect += " unless, as here, it finds them by another condition"
            yield Finding(
                f"`{escape[0]}` in the REQUIREMENTS of {script.title} is read in two different ways",
                Label(text.span(*escape.span()), "an escape at first, and then not"),
                effect=effect,
                help="do without backslashes: write `[0-9]` for `\\d`, `[.]` for `\\.`",
                severity=Severity.INFO if is_harmless else None,
            )
