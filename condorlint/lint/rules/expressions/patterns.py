"""Regular expressions and string lists that cannot match what they are meant to."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.routing import SOURCE_CONSTRAINT
from condorlint.classad import tree
from condorlint.classad.tree import EQUALITIES, Node, Syntax, string_of
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import comparisons
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Keyword

_OPTIONS_AT = {
    "regexp": 2, "regexpmember": 2, "regexps": 3, "replace": 3, "replaceall": 3, "stringlist_regexpmember": 3,
}  # fmt: skip
_LIST_TESTS = ("stringlistmember", "stringlistimember")
_LIKE_A_PATTERN = r"^\^|\$$|\.\*"
_GLOB = r"[\w.@/*-]*"


@rule("bad-pattern", Severity.WARNING, over=sound_expressions)
def bad_pattern(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    r"""A regular expression is invalid, is written as a shell wildcard, or doubles its backslashes.

    `regexp("*.edu", x)` is `error`, and `"node*.edu"` repeats the `e` instead of matching anything. In
    knobs and in `SET`, a backslash in a string stands for itself, so a digit is `"\d"`, and `"\\d"` looks
    for a backslash. `==` and `stringListMember` know no wildcards at all. Arguments in the wrong order
    are reported too.

    Bad:
        START = regexp("*.example.org", TARGET.User)

    Good:
        START = regexp("\.example\.org$", TARGET.User)
    """
    for call in expression.calls:
        name = call.name.lower()
        if len(call.arguments) > 1 and name in _OPTIONS_AT:
            fault = _swapped(call, expression) or _in_regexp(call, expression)
        elif len(call.arguments) == 2 and name in _LIST_TESTS:
            fault = _in_list_test(call, expression)
        else:
            continue
        if fault is not None:
            yield fault
    if "*" not in expression.text.text:
        return
    for comparison in comparisons(expression):
        for one, other in comparison.both_ways():
            if comparison.operator in EQUALITIES and isinstance(one, tree.Reference) and _has_wildcard(other):
                yield _no_wildcards(other, f"`{comparison.operator}`", expression)


def _has_wildcard(node: Node) -> bool:
    items = (string_of(node) or "").replace(",", " ").split()
    return any("*" in item and item != "*" and re.fullmatch(_GLOB, item) for item in items)


def _no_wildcards(node: Node, test: str, expression: SiteExpression) -> PartFinding:
    return PartFinding(
        node,
        f"in {expression.name}, {test} takes the `*` in {expression.source(node)} as an ordinary character",
        "not a pattern",
        "only text with a real `*` in it is equal to this",
        "use `regexp(pattern, text)`",
    )


def _in_list_test(call: tree.Call, expression: SiteExpression) -> PartFinding | None:
    item, items = call.arguments
    if "," in (string_of(item) or ""):
        return _wrong_order(call, expression, "the item comes first, then the list")
    return _no_wildcards(items, f"{call.name}()", expression) if _has_wildcard(items) else None


def _swapped(call: tree.Call, expression: SiteExpression) -> PartFinding | None:
    first, second = call.arguments[:2]
    if isinstance(first, tree.Reference) and re.search(_LIKE_A_PATTERN, string_of(second) or ""):
        return _wrong_order(call, expression, "the pattern comes first, then the text")
    return None


def _wrong_order(call: tree.Call, expression: SiteExpression, advice: str) -> PartFinding:
    message = f"in {expression.name}, the arguments of {call.name}() are in the wrong order"
    return PartFinding(call, message, "", "the test does not find what it is meant to", advice)


def _in_regexp(call: tree.Call, expression: SiteExpression) -> PartFinding | None:
    node, pattern = call.arguments[0], string_of(call.arguments[0])
    if pattern is None:
        return None
    subject = f"the pattern {expression.source(node)} in {expression.name}"
    is_glob = "*" in pattern and re.fullmatch(_GLOB, pattern) is not None and ".*" not in pattern
    as_regexp = pattern.replace(".", "[.]").replace("*", ".*")
    glob_advice = f'write `"^{as_regexp}$"`'
    if cause := _refusal(pattern, call):
        advice = glob_advice if is_glob else "correct the pattern"
        effect = when_undefined(expression, "an error")
        return PartFinding(
            node, f"{subject} is not a regular expression: {cause}", "", effect, advice, None, Severity.ERROR
        )
    if is_glob:
        is_harmless = pattern.index("*") == len(pattern) - 1
        effect = "`*` repeats the character before it, so other text matches than was meant"
        severity = Severity.INFO if is_harmless else None
        return PartFinding(
            node,
            f"{subject} is written as a wildcard",
            "",
            effect,
            glob_advice,
            None,
            severity,
            Confidence.MEDIUM,
        )
    return _doubled_backslash(node, subject, expression) if _keeps_backslashes(expression) else None


def _refusal(pattern: str, call: tree.Call) -> str | None:
    from condorlint.classad.patterns import why_invalid

    at = _OPTIONS_AT[call.name.lower()]
    options = string_of(call.arguments[at]) if at < len(call.arguments) else ""
    return None if options is None else why_invalid(pattern, "x" if "x" in options else "")


def _keeps_backslashes(expression: SiteExpression) -> bool:
    """Return whether backslashes in the expression's strings stay as they are written.

    The router reads them as escapes where it looks for candidate jobs.
    """
    if expression.script is None:
        knob = expression.knob
        return knob is None or not (knob.has_escapes or knob.name == SOURCE_CONSTRAINT)
    is_routers = expression.keyword is Keyword.REQUIREMENTS and expression.script.kind is ScriptKind.ROUTE
    return expression.syntax is Syntax.OLD and not is_routers and not expression.script.transform.is_bracketed


def _doubled_backslash(node: Node, subject: str, expression: SiteExpression) -> PartFinding | None:
    written = expression.text_of(node)
    found = re.search(r"(?<!\\)\\\\[dswDSWb.](?![A-Za-z]{2})", written)
    if found is None:
        return None
    meant = written.replace("\\\\", "\\")
    return PartFinding(
        node,
        f"{subject} looks for a backslash, since backslashes are not doubled here",
        f"has `{found[0]}`",
        "the pattern does not match what it is meant to",
        f"write `{shorten(meant)}`",
        meant,
    )
