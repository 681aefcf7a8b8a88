"""Words, paths and names that were meant to be strings."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.classad import tree
from condorlint.classad.calls import Function
from condorlint.classad.functions.registry import find_function, signature_of
from condorlint.classad.tree import Node, Scope, string_of
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.part_findings import PartFinding, expanded_text
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.expressions.bare_text import is_bare_text
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.parts import job_macros
from condorlint.model.expressions.quotes import UnquotedValue, unquoted_values
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import STRING, UNKNOWN, comparisons, types_of
from condorlint.model.expressions.unknown_attributes import Intention, times_named, unknown_attributes
from condorlint.project.site import Site
from condorlint.source.characters import shorten


@rule("unquoted-string", Severity.ERROR, over=unquoted_values, owns=Cause.MISSING_QUOTES)
def unquoted_string(unquoted: UnquotedValue, site: Site) -> Iterator[Finding]:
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
    expression, span = unquoted
    text, quoted = shorten(expression.text.text.strip()), f'"{span.text}"'
    finding = Finding(
        f"{expression.name} is an expression, but the text `{text}` has no quotes",
        Label(span, "not a string"),
        expands_to=expanded_text(expression),
        effect=f"it does not parse, so {expression.when_unparsable}",
        help=f"write `{shorten(quoted)}`" if unquoted.is_one_line else "put the text in double quotes",
        fix=replacing(span, quoted) if unquoted.is_one_line else None,
    )
    if expression.node is not None:
        start = expression.source(expression.node)
        effect = f"HTCondor reads only `{start}`, as an expression, and gets no text from it"
        if unquoted.parses:
            effect = f"HTCondor reads `{text}` as an attribute that no ad has, so the value is undefined"
        finding = finding._replace(effect=effect, confidence=Confidence.MEDIUM)
    elif expression.falls_back_to_text:
        effect = "it does not parse, so it counts as text only until a job names a container image of its own"
        finding = finding._replace(effect=effect, severity=Severity.INFO)
    yield finding


@unquoted_string.also(over=sound_expressions)
def _compared_words(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    listed = {each.reference for each in unknown_attributes(expression, site, Intention.LISTED)}
    for comparison in comparisons(expression):
        for word, other in comparison.both_ways():
            if word in listed or (
                not isinstance(word, tree.Literal)
                and _is_text_attribute(other, expression, site)
                and is_bare_text(word, expression, site, is_string=True)
            ):
                text = expression.source(word)
                yield PartFinding(
                    word,
                    f"{expression.name} compares {expression.source(other)} with the unquoted `{text}`",
                    "an attribute, not a string",
                    "the text is looked up as an attribute, so the comparison does not test for it",
                    f'write `"{text}"`',
                    f'"{expression.text_of(word)}"',
                    confidence=Confidence.MEDIUM,
                )


@unquoted_string.also(over=sound_expressions)
def _pasted_arguments(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a macro that brings in a bare word where a function takes a string."""
    if expression.text.text == expression.written.text:
        return
    for call in expression.calls:
        function = find_function(call.name, expression.version)
        if function is None:
            continue
        for index, word in enumerate(call.arguments):
            if not _may_lack_quotes(word, function, index):
                continue
            inside, outside = (expression.text.origin(each.start, each.end) for each in (word, call))
            if inside is None or outside is None or len(inside.via) <= len(outside.via):
                continue
            if is_bare_text(word, expression, site, is_string=True):
                # A knob such as CONDOR_HOST is right without quotes, so the call is what to edit.
                is_knobs = not isinstance(word, tree.Hole) and is_htcondors(inside.via[-1].name)
                yield PartFinding(
                    call if is_knobs else word,
                    f"{expression.name} gives {call.name}() the unquoted `{expression.source(word)}`",
                    "an attribute, not a string",
                    "the text is looked up as an attribute, and is undefined",
                    "put quotes round the macro's value, or round the reference to it",
                    confidence=Confidence.MEDIUM,
                )
                break


def _may_lack_quotes(word: Node, function: Function, index: int) -> bool:
    """Return whether the argument could be a string without its quotes.

    `strcat()` takes any value, so there the word must look like a host's name.
    """
    if signature_of(function).parameter(index) == STRING:
        return isinstance(word, (tree.Reference, tree.Hole))
    is_dotted = isinstance(word, tree.Selection) or (isinstance(word, tree.Reference) and bool(word.prefix))
    return function.name == "strcat" and (is_dotted or isinstance(word, tree.Hole))


@unquoted_string.also(over=sound_expressions)
def _words_for_constants(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a word that occurs nowhere else, in a place that usually holds a constant string."""
    if not site.config.is_complete:
        return
    branches = dict.fromkeys(_beside_strings(expression))  # where a user's own attribute is usual too
    for word in (*_constant_arguments(expression, site), *branches):
        names = [each.name.lower() for each in tree.walk(word) if isinstance(each, tree.Reference)]
        is_alone = all(times_named(site)[name] == 1 for name in names) and len(names) == sum(
            each.name.lower() in names for each in expression.references
        )
        if names and is_alone and "_" not in names[0] and is_bare_text(word, expression, site, True):
            text = expression.source(word)
            yield PartFinding(
                word,
                f"{expression.name} has the unquoted `{text}` where a string is needed",
                "an attribute, not a string",
                "the text is looked up as an attribute, and is undefined",
                f'write `"{text}"`',
                f'"{expression.text_of(word)}"',
                confidence=Confidence.LOW if word in branches else Confidence.MEDIUM,
            )
            return


def _constant_arguments(expression: SiteExpression, site: Site) -> Iterator[Node]:
    """Yield the arguments that are usually constant: a map's name, a pattern, and a list to search."""
    for call in (each for each in expression.calls if len(each.arguments) > 1):
        name, (first, second) = call.name.lower(), call.arguments[:2]
        if name == "usermap" or (name == "regexp" and types_of(second, expression, site) == STRING):
            yield first
        elif name.endswith("member") and _is_text_attribute(first, expression, site):
            if isinstance(second, tree.ListNode):
                yield from tree.children(second)
            elif name.startswith("stringlist") and expression.target in ("job", None):
                yield second


def _beside_strings(expression: SiteExpression) -> Iterator[Node]:
    """Yield the branches of each conditional that gives a constant string in one of them."""
    for node in expression.nodes:
        if isinstance(node, tree.Conditional) or (isinstance(node, tree.Call) and tree.is_if_then_else(node)):
            branches = tree.children(node)[1:]
            if any(map(string_of, branches)):
                yield from branches


@unquoted_string.also(over=sound_expressions)
def _pasted_job_strings(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    operands = {(node.start, node.end) for node in expression.nodes if isinstance(node, tree.Hole)}
    for part, name in job_macros(expression):
        own = own_attribute(name)
        if part in operands and own is not None and own.type == "string":
            yield PartFinding(
                part,
                f"{expression.name} pastes in the job's {name} without quotes",
                "gives the text without its quotes",
                "the text is read as an expression, so it is undefined or does not parse",
                f'write `"$(MY.{name})"`, or just `{name}`',
                confidence=Confidence.MEDIUM,
            )


def _is_text_attribute(node: Node, expression: SiteExpression, site: Site) -> bool:
    types = types_of(node, expression, site)
    if types == UNKNOWN and isinstance(node, tree.Reference):
        return (
            node.scope is Scope.TARGET and expression.my not in ("any", "daemon") and site.config.is_complete
        )
    return types == STRING and not isinstance(node, tree.Literal)
