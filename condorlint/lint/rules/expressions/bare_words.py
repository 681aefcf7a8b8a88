"""Words that parse as attributes, and were meant to be strings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.classad import tree
from condorlint.classad.calls import Function
from condorlint.classad.functions.registry import find_function, signature_of
from condorlint.classad.tree import Node, Scope, string_of
from condorlint.lint.findings import Severity
from condorlint.lint.rules.expressions.attributes import job_macros
from condorlint.lint.rules.expressions.names import Intention, intention_of, times_named, unknown_attributes
from condorlint.lint.rules.expressions.reporting import PartFinding
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import STRING, UNKNOWN, comparisons, types_of
from condorlint.project.site import Site
from condorlint.source.holes import has_hole, reveal
from condorlint.transform.statements import Keyword

_JOINED_WORDS = r"[A-Za-z_]\w*(?:[-./]\w+)*"
_LIKE_AN_ATTRIBUTE = r"[a-z][A-Z]|[A-Z]{2}[a-z]|_[A-Z][a-z]|^_|^(?i:orig|has|is|want|default)_"
_HOST_NAMES = (
    r"\$\((?:FULL_HOSTNAME|HOSTNAME|IP(?:V[46])?_ADDRESS|OPSYS|OPSYSANDVER|OPSYS\w*NAME|ARCH|USERNAME)\)"
)


def unquoted_words(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for inspect in (_compared_words, _pasted_arguments, _words_for_constants, _pasted_job_strings):
        yield from inspect(expression, site)


def with_host_words(text: str) -> str:
    """With a word in place of each unknown fact about the host, if nothing else is unknown."""
    return re.sub(_HOST_NAMES, "host", reveal(text)) if _is_host_text(text) else text


def _is_host_text(text: str) -> bool:
    """Whether it has unknown text, all of it facts about the host that are known to be bare words."""
    return has_hole(text) and "$" not in text and "$" not in re.sub(_HOST_NAMES, "", reveal(text))


def is_bare_text(node: Node, expression: SiteExpression, site: Site, is_string: bool = False) -> bool:
    """Whether `node` is a word, or words joined by `.`, `-` or `/`, none of which names anything."""
    text = expression.text_of(node)
    if _is_host_text(text):
        return re.fullmatch(_JOINED_WORDS, with_host_words(text)) is not None
    if not re.fullmatch(_JOINED_WORDS, text, re.ASCII):
        return False
    inside = [each for each in tree.walk(node) if isinstance(each, tree.Reference)]
    if not inside or any(each.scope in (Scope.MY, Scope.TARGET) for each in inside):
        return False
    attributes = site_attributes(site)
    if not isinstance(node, tree.Reference) or node.prefix is not None:
        words = [(each.prefix or each.name).lower() for each in inside]
        known = [
            word
            for word in words
            if attributes.is_known(word) and word != (expression.attribute or "").lower()
        ]
        is_scoped = any((each.prefix or "").isupper() for each in inside) or own_attribute(inside[0].name)
        is_mixed = re.search(_LIKE_AN_ATTRIBUTE, text) is not None
        return not is_mixed and not is_scoped and (not known or (text.islower() and len(known) < len(inside)))
    is_foreign = intention_of(node, expression, site) is Intention.FOREIGN
    return is_foreign and not _may_be_an_attribute(node.name, expression, site, is_string)


def _may_be_an_attribute(name: str, expression: SiteExpression, site: Site, is_compared: bool) -> bool:
    """Jobs and cron probes bring attributes that no file shows, so the spelling has to decide."""
    if name.lower() == (expression.attribute or "").lower() or expression.keyword is Keyword.EVALMACRO:
        return True
    if not is_compared and expression.keyword is Keyword.EVALSET:
        own = own_attribute(expression.attribute or "")
        if (own is None or own.type != "string") and expression.written.text == expression.text.text:
            return True
    if not re.search(_LIKE_AN_ATTRIBUTE, name) or (is_compared and name[-1].isdigit()):
        return False
    is_closed = site.config.is_complete and not site_attributes(site).has_probes
    is_reason = expression.name.upper().endswith("_REASON") and not re.search("(?i)reason|message|msg", name)
    is_constant = (
        (is_reason or expression.attribute is not None) and expression.script is None and not is_compared
    )
    return not (is_closed and is_constant and times_named(site)[name.lower()] == 1)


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
                    Severity.WARNING,
                )


def _pasted_arguments(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A macro that brings a bare word in where a function takes a string."""
    for call in expression.calls if expression.text.text != expression.written.text else ():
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
                    severity=Severity.WARNING,
                )
                break


def _may_lack_quotes(word: Node, function: Function, index: int) -> bool:
    """`strcat()` takes any value, so there it must look like a host's name."""
    if signature_of(function).parameter(index) == STRING:
        return isinstance(word, (tree.Reference, tree.Hole))
    is_dotted = isinstance(word, tree.Selection) or (isinstance(word, tree.Reference) and bool(word.prefix))
    return function.name == "strcat" and (is_dotted or isinstance(word, tree.Hole))


def _words_for_constants(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A word that occurs nowhere else, in a place that usually holds a constant string."""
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
                Severity.INFO if word in branches else Severity.WARNING,
            )
            return


def _constant_arguments(expression: SiteExpression, site: Site) -> Iterator[Node]:
    """The name of a map, a pattern, and what a string is looked for in."""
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
    """The branches of each conditional that gives a constant string in one of them."""
    for node in expression.nodes:
        if isinstance(node, tree.Conditional) or (isinstance(node, tree.Call) and tree.is_if_then_else(node)):
            branches = tree.children(node)[1:]
            yield from branches if any(map(string_of, branches)) else ()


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
                severity=Severity.WARNING,
            )


def _is_text_attribute(node: Node, expression: SiteExpression, site: Site) -> bool:
    types = types_of(node, expression, site)
    if types == UNKNOWN and isinstance(node, tree.Reference):
        return (
            node.scope is Scope.TARGET and expression.my not in ("any", "daemon") and site.config.is_complete
        )
    return types == STRING and not isinstance(node, tree.Literal)
