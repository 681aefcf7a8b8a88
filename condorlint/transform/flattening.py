"""Writing a bracketed route's own attributes into its expressions, as HTCondor does when it converts one."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad, text_of
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.references import references
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.tree import Literal, Node, Reference, Scope
from condorlint.classad.values import ERROR, UNDEFINED, AdValue, ListValue, Unknown, truth
from condorlint.source.errors import LimitError
from condorlint.source.limits import MAX_EXPANSION_STEPS

_OWN = (Scope.BARE, Scope.MY)
_LEAVES = (Literal, tree.Hole, tree.AdNode)


class _GivesUp(Exception):
    """HTCondor leaves the expression as it is, but for its TARGET prefixes."""


def own_references(node: Node, attributes: Mapping[str, Node]) -> dict[str, str]:
    """Return the `attributes` that the expression reads, also through each other, as it spells them.

    The keys of both are lower-case names.
    """
    found: dict[str, str] = {}
    pending = [node]
    while pending:
        for use in references(pending.pop()):
            key = use.name.lower()
            if use.scope in _OWN and key in attributes and key not in found:
                found[key] = use.name
                pending.append(attributes[key])
    return found


def as_ad(attributes: Mapping[str, Node], version: Version) -> Ad:
    return Ad.of({name: text_of(node, version) for name, node in attributes.items()})


def flatten(node: Node, attributes: Mapping[str, Node], target_becomes: str | None, version: Version) -> Node:
    """Return `node` with `attributes` written in, constants worked out, and TARGET's prefix replaced."""
    try:
        return with_deep_stack(lambda: _Flattener(attributes, target_becomes, version).flat(node))
    except _GivesUp:
        return with_deep_stack(lambda: _retargeted(node, target_becomes))


def _retargeted(node: Node, prefix: str | None) -> Node:
    if isinstance(node, Reference):
        return Reference(0, 0, node.name, prefix) if (node.prefix or "").lower() == "target" else node
    if isinstance(node, _LEAVES):
        return node
    return _with_children(node, [_retargeted(child, prefix) for child in tree.children(node)])


class _Flattener:
    def __init__(self, attributes: Mapping[str, Node], target_becomes: str | None, version: Version) -> None:
        self._attributes = attributes
        self._target_becomes = target_becomes
        self._evaluator = Evaluator(version, unknown_functions=True)
        self._active: set[str] = set()
        self._steps = 0

    def flat(self, node: Node) -> Node:
        self._steps += 1
        if self._steps > MAX_EXPANSION_STEPS:
            raise LimitError(f"a route's expression grows past the limit of {MAX_EXPANSION_STEPS:,} terms")
        if isinstance(node, Reference):
            return self._reference(node)
        if isinstance(node, _LEAVES):
            return node
        parts = [self.flat(child) for child in tree.children(node)]
        if isinstance(node, tree.Chain) and node.operators[0] in ("&&", "||"):
            parts = _decisive(parts, node.operators[0] == "||")
            if len(parts) == 1:
                return parts[0]
        if isinstance(node, tree.Elvis) and not node.tight and (chosen := _loose_elvis(*parts)):
            return chosen
        rebuilt = _with_children(node, parts)
        if not all(map(tree.is_constant, parts)):
            return rebuilt
        if isinstance(node, tree.Call) and references(node):  # Some functions look at a name, not its value.
            return self._constant(node, as_ad(self._attributes, self._evaluator.version)) or rebuilt
        return self._constant(rebuilt) or rebuilt

    def _reference(self, node: Reference) -> Node:
        key = node.name.lower()
        own = self._attributes.get(key) if node.scope in _OWN else None
        if own is None or isinstance(own, tree.AdNode):
            return _retargeted(node, self._target_becomes)
        if key in self._active:
            raise _GivesUp
        self._active.add(key)
        inlined = self.flat(own)
        self._active.remove(key)
        return inlined

    def _constant(self, node: Node, ad: Ad | None = None) -> Literal | None:
        trace = self._evaluator.trace(node, ad)
        if isinstance(trace.value, (ListValue, AdValue, Unknown)) or not trace.repeatable:
            return None
        return Literal(0, 0, trace.value)


def _loose_elvis(preferred: Node, fallback: Node) -> Node | None:
    """Return what a loosely binding `?:` with a constant before it flattens to, or None for any other.

    HTCondor mistakes the constant for the condition of `? :`.
    """
    if not isinstance(preferred, Literal) or preferred.value is UNDEFINED:
        return None
    if truth(preferred.value) is True:
        raise _GivesUp
    return fallback if truth(preferred.value) is False else Literal(0, 0, ERROR)


def _decisive(operands: list[Node], deciding: bool) -> list[Node]:
    """Return the operands of `&&` or `||` that are left once its constants are worked out.

    A constant that decides the result replaces all before it, even what would be an error.
    """
    for index, operand in enumerate(operands):
        if isinstance(operand, Literal) and truth(operand.value) is deciding:
            if all(isinstance(each, Literal) for each in operands[:index]) and index:
                return operands[: index + 1]
            return [Literal(0, 0, deciding)]
    if deciding:
        return operands
    return [each for each in operands if not (isinstance(each, Literal) and each.value is True)] or operands


def _with_children(node: Node, parts: Sequence[Node]) -> Node:
    if isinstance(node, tree.Chain):
        return tree.Chain(0, 0, tuple(parts), node.operators[: len(parts) - 1])
    if isinstance(node, tree.Parentheses):
        return tree.Parentheses(0, 0, parts[0])
    if isinstance(node, tree.Call):
        return tree.Call(0, 0, node.name, 0, tuple(parts))
    if isinstance(node, tree.Unary):
        return tree.Unary(0, 0, node.operator, parts[0])
    if isinstance(node, tree.Conditional):
        return tree.Conditional(0, 0, *parts)
    if isinstance(node, tree.Elvis):
        return tree.Elvis(0, 0, parts[0], parts[1], node.tight)
    if isinstance(node, tree.Selection):
        return tree.Selection(0, 0, parts[0], node.name)
    if isinstance(node, tree.Subscript):
        return tree.Subscript(0, 0, *parts)
    return tree.ListNode(0, 0, tuple(parts))
