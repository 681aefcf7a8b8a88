"""Following a reference to the expression that it names, without evaluating that."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.calls import CallContext
from condorlint.classad.tree import Node, Reference, Selection
from condorlint.classad.unparser import node_of
from condorlint.classad.values import AdValue, ListValue, Value


class AttributeDefinition(NamedTuple):
    node: Node | None  # None if the name is not an attribute
    scope: AdValue  # where it was found, or where the search ended


def base_of(reference: Reference | Selection) -> Node | None:
    """What stands before the dot."""
    if isinstance(reference, Selection):
        return reference.base
    if reference.prefix is None:
        return None
    return Reference(0, 0, reference.prefix or "root")


def definition_in(context: CallContext, scope: AdValue, name: str) -> AttributeDefinition:
    """Find the expression of `name` in `scope` or the ads around it."""
    while (node := context.expression(scope, name)) is None:
        if scope.parent is None:
            return AttributeDefinition(None, _around(scope))
        scope = scope.parent
    return AttributeDefinition(node, scope)


def _around(scope: AdValue) -> AdValue:
    """Return the ad in which a search that leaves `scope` ends. In a match that is an empty ad."""
    return scope if scope.target is None else AdValue(Ad())


def definition_of(context: CallContext, reference: Reference | Selection) -> AttributeDefinition:
    """Find the expression that `reference` names, by the scope rules of evaluation."""
    scope, base = context.scope, base_of(reference)
    owner: Value = scope if base is None else context.evaluate(base)
    if isinstance(owner, ListValue):
        return AttributeDefinition(node_of(context.evaluate(reference), context.version), scope)
    if not isinstance(owner, AdValue):
        leaves_ad = isinstance(base, Reference) and base.prefix is None and base.name.lower() == "parent"
        return AttributeDefinition(None, _around(scope) if leaves_ad else scope)
    found = definition_in(context, owner, reference.name)
    if found.node is None and base is None and scope.target is not None:
        return definition_in(context, scope.target, reference.name)
    return found
