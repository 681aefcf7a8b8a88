"""Strings with the wrong quotes, or too many."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.classad.tree import Node
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.part_findings import PartFinding, expanded_text
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.quotes import QuotedTwice, macros_quoted_twice
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import comparisons
from condorlint.model.expressions.unknown_attributes import Intention, unknown_attributes
from condorlint.project.site import Site
from condorlint.source.characters import shorten

_WITH_ESCAPES = r'(?![A-Za-z]:)([^"\\]+)\\|"([^"\\]+)"'


@rule("single-quoted-string", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def single_quoted_string(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Text in single quotes is the name of an attribute, not a string.

    It parses, and is `undefined`, so a comparison with it is never true. Strings take double quotes.

    Bad:
        START = TARGET.Owner == 'ana'

    Good:
        START = TARGET.Owner == "ana"
    """
    holes = (node for node in expression.nodes if isinstance(node, tree.Hole) and node.text.startswith("'"))
    nodes: list[Node] = [each.reference for each in unknown_attributes(expression, site, Intention.QUOTED)]
    for node in (*nodes, *holes):
        inner = expression.text.text[node.start + 1 : node.end - 1]
        yield PartFinding(
            node,
            f"{expression.name} has {expression.source(node)} in single quotes, which do not make a string",
            "the name of an attribute",
            "no ad has such an attribute, so it is undefined; HTCondor logs nothing",
            f'write `"{shorten(inner)}"`',
            None if '"' in inner or "\\" in inner else f'"{inner}"',
            habit="single quotes",
        )


@rule("doubled-quotes", Severity.ERROR, over=macros_quoted_twice, owns=Cause.DOUBLED_QUOTES)
def doubled_quotes(twice: QuotedTwice, site: Site) -> Iterator[Finding]:
    """A macro whose value is in quotes is used inside quotes.

    Macros are pasted as text, so the macro's opening quote ends the string around it. The result does
    not parse, or, where HTCondor ignores what follows an expression (as in `EVALSET`), it is cut short.

    Bad:
        SITE = "North Campus"
        START = TARGET.WantSite == "$(SITE)"

    Good:
        SITE = "North Campus"
        START = TARGET.WantSite == $(SITE)
    """
    expression, name, span = twice
    around = twice.with_its_quotes
    if expression.node is None:
        effect = f"it does not parse, so {expression.when_unparsable}"
    else:
        effect = f"HTCondor reads only `{expression.source(expression.node)}`, and ignores the rest"
    advice = f"join the pieces with `strcat(...)`, or take the quotes out of {name}"
    yield Finding(
        f"{expression.name} puts {name} in quotes, but its value has quotes already",
        Label(around or span, "quoted twice"),
        expands_to=expanded_text(expression),
        effect=effect,
        help=f"write `{span.text}` without the quotes" if around else advice,
        fix=replacing(around, span.text) if around else None,
        severity=None if expression.node is None else Severity.WARNING,
    )


@rule("escaped-quote", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def escaped_quote(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    r"""A string's quotes are escaped as for a shell, and the escape ends up in its value.

    At the very end of a value, `\"` closes the string and leaves the backslash in it. And `"\"text\""` is
    text with quotes around it. Either way the string no longer equals the plain word. Windows paths are
    left alone.

    Bad:
        Rack = "r12\"
        STARTD_ATTRS = $(STARTD_ATTRS) Rack

    Good:
        Rack = "r12"
        STARTD_ATTRS = $(STARTD_ATTRS) Rack
    """
    if expression.node is None or '\\"' not in expression.text.text:
        return
    compared = {side for each in comparisons(expression) for side in (each.left, each.right)}
    is_a_label = expression.attribute is not None and own_attribute(expression.attribute) is None
    for node in expression.nodes:
        value = tree.string_of(node) if isinstance(node, tree.Literal) else None
        match = re.fullmatch(_WITH_ESCAPES, value or "")
        if match is None or (match[2] and not (node in compared or (node is expression.node and is_a_label))):
            continue
        meant = f'"{match[1] or match[2]}"'
        yield PartFinding(
            node,
            f"in {expression.name}, the string {expression.source(node)} "
            + ("ends in a backslash" if match[1] else "has quotes as part of its text"),
            "escaped",
            f"it is not equal to {shorten(meant)}",
            f"write `{shorten(meant)}`",
            meant,
        )
