"""Functions that work on expressions rather than on their values."""

from __future__ import annotations

from contextlib import suppress

from condorlint.classad import tree
from condorlint.classad.calls import CallContext, EvaluationAborted, UnknownCallResult
from condorlint.classad.functions.conversions import as_string
from condorlint.classad.functions.definitions import base_of, definition_in, definition_of
from condorlint.classad.functions.indentation import indented
from condorlint.classad.functions.regexps import usable_pattern
from condorlint.classad.functions.signatures import (
    ANYTHING,
    BOOLEAN,
    INTEGER,
    LIST,
    NUMBER,
    PROPER,
    STRING,
    OnUndefined,
    builtin,
)
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.strings import lower, to_bytes
from condorlint.classad.time_text import as_computed_item
from condorlint.classad.tree import Node, Reference, Selection, Syntax
from condorlint.classad.unparser import unparse
from condorlint.classad.values import ERROR, UNDEFINED, AdValue, ListValue, Value, truth
from condorlint.source.holes import has_hole, hole_labels

_STEPS_PER_PARSED_CHAR = 4


def _if_then_else(context: CallContext, condition: Node, then: Node, otherwise: Node) -> Value:
    verdict = truth(context.evaluate(condition))
    return context.evaluate(then if verdict else otherwise) if isinstance(verdict, bool) else verdict


def _eval(context: CallContext, value: Value) -> Value:
    text = as_string(context, value)
    context.spend(_STEPS_PER_PARSED_CHAR * len(text))
    try:
        node = parse(text, context.version, syntax=Syntax.NEW)
    except ParseError:
        return ERROR
    return context.evaluate(node)


def _unparse(context: CallContext, name: Node) -> Value:
    if not isinstance(name, (Reference, Selection)):
        return ERROR
    node = context.expression(context.scope, unparse(name, Syntax.NEW))
    text = "" if node is None else unparse(node, Syntax.NEW)
    if has_hole(text):
        raise UnknownCallResult(*hole_labels(text))
    return indented(context, text)


def _unresolved(context: CallContext, name: Node, wanted: Node | None = None) -> Value:
    if not isinstance(name, (Reference, Selection)):
        return ERROR
    node = _enter(context, name)
    if node is None:
        return UNDEFINED
    if wanted is None:
        return ",".join(_missing_names(context, node))
    text = context.evaluate(wanted)
    if not isinstance(text, str):
        raise EvaluationAborted
    pattern = usable_pattern(context, text, "i")
    if pattern is None:
        return ERROR
    return any(
        pattern.nonempty_match_at(to_bytes(missing), start, context.spend)
        for missing in _missing_names(context, node)
        for start in range(len(missing))
    )


def _missing_names(context: CallContext, node: Node) -> list[str]:
    """The names that `node` uses, directly or through attributes, and its own ad lacks."""
    names: dict[str, str] = {}
    try:
        _collect_missing(context, node, context.scope, names, {})
    except EvaluationAborted:
        return []
    return [
        names[key][len("target.") :] if key.startswith("target.") else names[key] for key in sorted(names)
    ]


def _collect_missing(
    context: CallContext, node: Node, scope: AdValue, names: dict[str, str], followed: dict[Node, bool]
) -> None:
    """Add to `names` the missing names that `node` uses, directly or through attributes.

    `followed` maps each attribute's expression met so far to whether its walk has finished.
    """
    pending = [node]
    while pending:
        node = pending.pop()
        context.spend(1)
        if isinstance(node, tree.Hole):
            raise UnknownCallResult(*hole_labels(node.text))
        if not isinstance(node, (Reference, Selection)):
            pending.extend(reversed(tree.children(node)))
            continue
        base = base_of(node)
        owner = scope if base is None else context.evaluate(base, scope)
        if base is not None and owner is UNDEFINED:
            name = f"{unparse(base, Syntax.NEW)}.{node.name}"
            names.setdefault(lower(name), name)
            continue
        if not isinstance(owner, AdValue):
            raise EvaluationAborted
        found = definition_in(context, owner, node.name)
        if found.node is None:
            if lower(node.name) != "currenttime":
                names.setdefault(lower(node.name), node.name)
        elif found.node not in followed:
            followed[found.node] = False
            _collect_missing(context, found.node, found.scope, names, followed)
            followed[found.node] = True
        elif not followed[found.node]:
            raise EvaluationAborted


def _enter(context: CallContext, reference: Reference | Selection) -> Node | None:
    """Return the expression that `reference` names, and make the ad that has it the current scope.

    HTCondor stays in that ad for the rest of the expression that made the call.
    """
    node, context.scope = definition_of(context, reference)
    return node


def _in_each_ad(context: CallContext, expression: Node, ads: Node) -> Value:
    written_in = context.scope if isinstance(ads, tree.ListNode) else None
    if isinstance(expression, (Reference, Selection)):
        with suppress(EvaluationAborted):  # It is then evaluated, and fails, in each ad.
            expression = _enter(context, expression) or expression
    values = context.evaluate(ads, written_in)
    if not isinstance(values, ListValue):
        return UNDEFINED if values is UNDEFINED else ERROR
    results = []
    for item in values.items:
        try:
            (ad,) = context.items(ListValue([item], values.home))
            result = _in_ad(context, expression, ad)
        except EvaluationAborted:
            result = ERROR
        results.append(as_computed_item(result, context.version))
    return ListValue(results)


def _in_ad(context: CallContext, expression: Node, ad: Value) -> Value:
    """Evaluate `expression` in `ad`. Unlike in other nested ads, a bare name falls back to the target."""
    if not isinstance(ad, AdValue):
        return UNDEFINED if ad is UNDEFINED else ERROR
    outermost = ad
    while outermost.parent is not None:
        outermost = outermost.parent
    return context.evaluate(expression, AdValue(ad.ad, ad.parent, outermost.target))


def _count_matches(context: CallContext, expression: Node, ads: Node) -> Value:
    results = _in_each_ad(context, expression, ads)
    if not isinstance(results, ListValue):
        return 0 if results is UNDEFINED else ERROR
    return sum(truth(result) is True for result in context.items(results))


FUNCTIONS = (
    builtin("ifThenElse", _if_then_else, BOOLEAN | NUMBER, ANYTHING, ANYTHING, lazy=True, returns=PROPER),
    builtin("debug", lambda context, value: value, PROPER, returns=PROPER),
    builtin("eval", _eval, PROPER, returns=PROPER, on_undefined=OnUndefined.ERROR),
    builtin("unparse", _unparse, ANYTHING, lazy=True, returns=STRING),
    builtin("unresolved", _unresolved, ANYTHING, STRING, optional=1, lazy=True, returns=STRING | BOOLEAN),
    builtin("evalInEachContext", _in_each_ad, ANYTHING, LIST, lazy=True, returns=LIST),
    builtin("countMatches", _count_matches, ANYTHING, LIST, lazy=True, returns=INTEGER),
)
