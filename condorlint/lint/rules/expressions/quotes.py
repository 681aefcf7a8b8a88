"""Strings with no quotes, the wrong ones, or too many."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.classad.tree import Node
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.lint.rules.expressions.bare_words import is_bare_text, unquoted_words, with_host_words
from condorlint.lint.rules.expressions.names import Intention, unknown_attributes
from condorlint.lint.rules.expressions.reporting import PartFinding, expanded_text, findings
from condorlint.model.expressions.finding import all_expressions, sound_expressions
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.lines.statements import is_placeholder
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import HOLE_CHARS

_UNPARSABLE = ["expression-syntax", "invalid-transform", "ignored-text"]
# Operators, quotes, comments, calls, macros, placeholders and quantities: signs that text is not plain.
_NOT_PLAIN = (
    rf"""["$<>{{}}\[\]?|&*+“”{HOLE_CHARS}]|(?<![\w/])=|=(?![\w/])|\s#|\w\(|^[(!']|;$|\s[-/%]$"""
    r"|(?i:\s(?:is|isnt|and|or)\s+(?:undefined|true|false)\b|^-?[0-9.]+ ?(?:[KMGTP]i?B?|B)$)"
)
_URL = r"\w+://[\w.:/?&=%~+-]+"
_STRING = r'"(?:[^"\\]|\\.)*"'


@rule("unquoted-string", Severity.ERROR, supersedes=_UNPARSABLE)
def unquoted_string(site: Site) -> Iterator[Finding]:
    """A word, path or host name has no quotes where HTCondor reads a ClassAd expression.

    Published attributes, expression knobs and the values in transforms are expressions. A path or a
    sentence does not parse, and is dropped. A single word or a host name does parse, as the name of an
    attribute, and is silently `undefined`; that is a warning. `$(MY.name)` in a transform gives a
    string without its quotes. Words that are attributes of HTCondor or of the site are left alone.

    Bad:
        NodeGroup = training
        STARTD_ATTRS = $(STARTD_ATTRS) NodeGroup

    Good:
        NodeGroup = "training"
        STARTD_ATTRS = $(STARTD_ATTRS) NodeGroup
    """
    for expression in all_expressions(site):
        if _may_be_text(expression):
            yield from _whole_value(expression, site)
    yield from findings(sound_expressions(site), unquoted_words, site)


def _may_be_text(expression: SiteExpression) -> bool:
    if expression.may_be_plain_text:
        return False
    own = own_attribute(expression.attribute or "")
    return expression.result in ("string", "any") and (own is None or own.type in ("string", None))


def _whole_value(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    text, span = expression.text.text.strip(), expression.written.strip().span()
    name, node = expression.name, expression.node
    severity: Severity | None = Severity.WARNING
    if not text or not span.file.editable or is_placeholder(text):
        return
    if node is not None and not expression.leftover:
        if not is_bare_text(node, expression, site):
            return
        effect = f"HTCondor reads `{shorten(text)}` as an attribute that no ad has, so the value is undefined"
    elif not _is_plain(text):
        return
    elif node is not None:
        if site_attributes(site).is_known(expression.source(node)) and expression.result != "string":
            return
        effect = (
            f"HTCondor reads only `{expression.source(node)}`, as an expression, and gets no text from it"
        )
    elif expression.falls_back_to_text:
        effect = "it does not parse, so it counts as text only until a job names a container image of its own"
        severity = Severity.INFO
    else:
        effect = f"it does not parse, so {expression.when_unparsable}"
        severity = Severity.WARNING if expression.definition.taken is False else None
    quoted = f'"{span.text}"'
    is_one_line = (
        span.text == expression.written.text.strip() and "\\" not in span.text and "\n" not in span.text
    )
    yield Finding(
        f"{name} is an expression, but the text `{shorten(text)}` has no quotes",
        Label(span, "not a string"),
        expands_to=expanded_text(expression),
        effect=effect,
        help=f"write `{shorten(quoted)}`" if is_one_line else "put the text in double quotes",
        fix=replacing(span, quoted) if is_one_line else None,
        severity=severity,
    )


def is_misquoted(expression: SiteExpression) -> bool:
    """Whether it fails to parse for having no quotes, or too many."""
    is_bare = _may_be_text(expression) and _is_plain(expression.text.text.strip())
    return is_bare or any(_quoted_in_quotes(expression))


def _is_plain(text: str) -> bool:
    text = with_host_words(text)
    return not re.search(_NOT_PLAIN, text) or re.fullmatch(_URL, text, re.ASCII) is not None


@rule("single-quoted-string", Severity.WARNING)
def single_quoted_string(site: Site) -> Iterator[Finding]:
    """Text in single quotes is the name of an attribute, not a string.

    It parses, and is `undefined`, so a comparison with it is never true. Strings take double quotes.

    Bad:
        START = TARGET.Owner == 'ana'

    Good:
        START = TARGET.Owner == "ana"
    """
    return findings(sound_expressions(site), _single_quotes, site)


def _single_quotes(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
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
        )


@rule("doubled-quotes", Severity.ERROR, supersedes=_UNPARSABLE)
def doubled_quotes(site: Site) -> Iterator[Finding]:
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
    seen: set[Span] = set()
    for expression in all_expressions(site):
        is_broken = expression.leftover or (expression.error is not None and not expression.may_be_plain_text)
        for name, span in _quoted_in_quotes(expression) if is_broken else ():
            if span not in seen and span.file.editable:
                seen.add(span)
                yield _doubled(expression, name, span)


def _quoted_in_quotes(expression: SiteExpression) -> Iterator[tuple[str, Span]]:
    """Each macro whose first character is a quote that closes a string opened outside it."""
    text = expression.text
    if text.text.replace('\\"', "").count('"') % 2:
        return
    for string in re.finditer(_STRING, text.text):
        first, inside, last = (
            text.origin(at, at + 1) for at in (string.start(), string.end() - 2, string.end() - 1)
        )
        if first is None or inside is None or last is None:
            continue
        entered = [step for step in last.via if step not in inside.via and step not in first.via]
        if entered and last.via[: len(first.via)] == first.via:
            yield entered[0]


def _doubled(expression: SiteExpression, name: str, span: Span) -> Finding:
    around = Span(span.file, max(span.start - 1, 0), span.end + 1)
    is_alone = around.text == f'"{span.text}"'
    if expression.node is None:
        effect = f"it does not parse, so {expression.when_unparsable}"
    else:
        effect = f"HTCondor reads only `{expression.source(expression.node)}`, and ignores the rest"
    return Finding(
        f"{expression.name} puts {name} in quotes, but its value has quotes already",
        Label(around if is_alone else span, "quoted twice"),
        expands_to=expanded_text(expression),
        effect=effect,
        help=f"write `{span.text}` without the quotes"
        if is_alone
        else f"join the pieces with `strcat(...)`, or take the quotes out of {name}",
        fix=replacing(around, span.text) if is_alone else None,
        severity=Severity.WARNING if expression.definition.taken is False else None,
    )
