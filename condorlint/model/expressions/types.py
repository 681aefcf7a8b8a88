"""The types and constant values of parts of an expression, where they do not depend on an ad."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from condorlint.classad import tree
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import find_function, signature_of
from condorlint.classad.tree import COMPARISONS, Node, Scope, without_parentheses
from condorlint.classad.values import ListValue
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site, per_site

LOGIC = ("&&", "||")
ARITHMETIC = ("+", "-", "*", "/", "%")

Types = frozenset[type]  # of the values besides `undefined` and `error`; empty when not known
UNKNOWN: Types = frozenset()
BOOLEAN: Types = frozenset({bool})
INTEGER: Types = frozenset({int})
NUMBER: Types = frozenset({int, float})
STRING: Types = frozenset({str})
LIST: Types = frozenset({ListValue})
_CATALOG_TYPES = {
    "bool": BOOLEAN, "int": INTEGER, "real": frozenset({float}), "number": NUMBER, "string": STRING,
    "list": LIST,
}  # fmt: skip
_NOUNS = {"a boolean": BOOLEAN, "a number": NUMBER, "a string": STRING, "a list": LIST}


class Comparison(NamedTuple):
    """Two operands with one operator between them. Their parentheses are taken off."""

    node: tree.Chain
    left: Node
    operator: str
    right: Node

    def both_ways(self) -> tuple[tuple[Node, Node], tuple[Node, Node]]:
        return (self.left, self.right), (self.right, self.left)


def comparison_of(node: Node) -> Comparison | None:
    if not isinstance(node, tree.Chain) or len(node.operators) > 1 or node.operators[0] not in COMPARISONS:
        return None
    left, right = map(without_parentheses, node.operands)
    return Comparison(node, left, node.operators[0], right)


def comparisons(expression: SiteExpression) -> Iterator[Comparison]:
    return filter(None, map(comparison_of, expression.chains))


def noun_for(types: Types) -> str | None:
    """Return a noun such as "a number", or None if the types are unknown or mixed."""
    return next((noun for noun, kind in _NOUNS.items() if types and types <= kind), None)


def number_of(node: Node, expression: SiteExpression) -> int | float | None:
    """Return the value of a number or of arithmetic on numbers, and None for anything else."""
    for each in tree.walk(node):
        if not isinstance(each, (tree.Literal, tree.Parentheses, tree.Unary, tree.Chain)):
            return None
        if isinstance(each, tree.Chain) and each.operators[0] not in ARITHMETIC:
            return None
    value = node.value if isinstance(node, tree.Literal) else Evaluator(expression.version).evaluate(node)
    return value if isinstance(value, (int, float)) and not isinstance(value, bool) else None


def ads_searched(reference: tree.Reference, expression: SiteExpression) -> list[str]:
    """Return the kinds of ad in which the name is looked up, in order."""
    return _ads_searched(reference.scope, expression.my, expression.target)


@cache
def _ads_searched(scope: Scope, my: str, target: str | None) -> list[str]:
    sides = {Scope.BARE: (my, target), Scope.MY: (my,), Scope.TARGET: (target,)}
    return [ad for ad in sides.get(scope, ()) if ad is not None and ad != "empty"]


def types_of(node: Node, expression: SiteExpression, site: Site) -> Types:
    node = without_parentheses(node)
    if isinstance(node, tree.Literal):
        return frozenset({type(node.value)}) & (BOOLEAN | NUMBER | STRING)
    if isinstance(node, tree.Reference):
        return _attribute_types(node, expression, site)
    if isinstance(node, tree.Chain):
        operator = node.operators[0]
        return BOOLEAN if operator in COMPARISONS + LOGIC else NUMBER if operator in ARITHMETIC else UNKNOWN
    if isinstance(node, tree.Unary):
        return BOOLEAN if node.operator == "!" else NUMBER
    if isinstance(node, tree.Call) and (function := find_function(node.name, expression.version)):
        returns = signature_of(function).returns
        return returns if noun_for(returns) else UNKNOWN
    return LIST if isinstance(node, tree.ListNode) else UNKNOWN


def _attribute_types(reference: tree.Reference, expression: SiteExpression, site: Site) -> Types:
    ads, own = ads_searched(reference, expression), own_attribute(reference.name)
    if own is not None and own.ads != {"unspecified"}:
        is_there = any(ad in own.ads or f"negotiator-{ad}" in own.ads for ad in ads)
        return _CATALOG_TYPES.get(own.type or "", UNKNOWN) if is_there else UNKNOWN
    is_only_published = site_attributes(site).added_to(reference.name) == {"slot"} and ads[:1] == ["slot"]
    return _published_types(site).get(reference.name.lower(), UNKNOWN) if is_only_published else UNKNOWN


@per_site
def _published_types(site: Site) -> dict[str, Types]:
    """Return the types of the attributes that the configuration publishes, by lower-case name.

    A type is known only if all of the attribute's definitions are constants of that type.
    """
    found: dict[str, Types] = {}
    for each in sound_expressions(site):
        if each.attribute is not None and each.script is None and each.node is not None:
            types = types_of(each.node, each, site) if isinstance(each.node, tree.Literal) else UNKNOWN
            key = each.attribute.lower()
            found[key] = types if found.get(key, types) == types else UNKNOWN
    return found


def is_number_or_string(types: Types) -> bool:
    return bool(types) and (types <= NUMBER or types == STRING)


def is_now(node: Node) -> bool:
    if isinstance(node, tree.Call):
        return node.name.lower() == "time"
    return isinstance(node, tree.Reference) and node.name.lower() == "currenttime"
