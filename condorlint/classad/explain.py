"""Why an expression is not true: the clauses that decided it, and what they read."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator, Trace
from condorlint.classad.guards import without_guards
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.classad.unparser import unparse
from condorlint.classad.values import ERROR, UNDEFINED, Unknown, Value, truth

_MAX_DEPTH = 50  # Each level evaluates all below it again, so deeper parts count as one clause.


class AttributeValue(NamedTuple):
    name: str  # as it is written, such as `TARGET.Memory`
    value: Value


class Clause(NamedTuple):
    """A part of an expression that decides its result.

    The offsets of `node` are into the text of the attribute `via[-1]`, or with no `via` into the
    expression itself.
    """

    node: Node
    value: Value  # can be true, under a `!` or as a condition
    readings: tuple[AttributeValue, ...]  # its own attributes first, then those that they read
    via: tuple[str, ...]  # the attributes that lead to it, outermost first
    aborted: bool  # It runs into a circular reference.


class _Place(NamedTuple):
    """A node with the ads that are MY and TARGET to it."""

    node: Node
    my: Ad | None
    target: Ad | None
    via: tuple[str, ...]
    depth: int = 0


def deciding_clauses(
    evaluator: Evaluator,
    node: Node,
    my: Ad | None = None,
    target: Ad | None = None,
    scopes: Mapping[str, Ad] | None = None,
    *,
    skips_guards: bool = False,
) -> list[Clause]:
    """The innermost clauses that keep `node` from being true, in written order; none if it is true.

    With `skips_guards`, an alternative of `||` that only says when the others apply is left out.
    """
    if truth(evaluator.evaluate(node, my, target, scopes)) is True:
        return []
    return _Explainer(evaluator, scopes, skips_guards).clauses(_Place(node, my, target, ()))


def defined_as(
    reference: tree.Reference, my: Ad | None, target: Ad | None, version: Version
) -> tuple[Node, Ad, Ad | None] | None:
    """Return the expression of the attribute that `reference` names, and what is MY and TARGET to it."""
    sides = {
        Scope.MY: [(my, target)],
        Scope.TARGET: [(target, my)],
        Scope.BARE: [(my, target), (target, my)],
    }
    for owner, other in sides.get(reference.scope, ()):
        if owner and (text := owner.text(reference.name)) is not None:
            try:
                return expression_of(text, version), owner, other
            except ParseError:
                return None
    return None


class _Explainer:
    def __init__(self, evaluator: Evaluator, scopes: Mapping[str, Ad] | None, skips_guards: bool) -> None:
        self._evaluator = evaluator
        self._skips_guards = skips_guards
        self._scopes = scopes

    def clauses(self, start: _Place) -> list[Clause]:
        clauses = []
        seen = set()
        pending = [start]
        while pending:
            place = pending.pop()
            place = place._replace(node=tree.without_parentheses(place.node))
            if (place.node, place.my) in seen:
                continue
            seen.add((place.node, place.my))
            causes = self._causes(place) if place.depth < _MAX_DEPTH else []
            pending.extend(cause._replace(depth=place.depth + 1) for cause in reversed(causes))
            if not causes:
                trace = self._trace(place)
                readings = self._readings(place, trace)
                clauses.append(Clause(place.node, trace.value, readings, place.via, trace.aborted))
        return clauses

    def _trace(self, place: _Place) -> Trace:
        return self._evaluator.trace(place.node, place.my, place.target, self._scopes)

    def _verdict(self, place: _Place, node: Node) -> Value | None:
        value = self._evaluator.attempt(node, place.my, place.target, self._scopes)
        return None if value is None else truth(value)

    def _causes(self, place: _Place) -> list[_Place]:
        """Return the parts that give the node its value; none if it cannot be broken down further."""
        node = place.node
        parts: Sequence[Node] = ()
        if isinstance(node, tree.Reference):
            definition = self._definition(place, node)
            if definition and self._verdict(place, node) is not None and is_condition(definition.node):
                return [definition]
        elif isinstance(node, tree.Unary) and node.operator == "!":
            parts = (node.operand,)
        elif isinstance(node, tree.Chain) and node.operators[0] in ("&&", "||"):
            parts = self._deciding_operands(place, node)
        elif isinstance(node, tree.Conditional) or tree.is_if_then_else(node):
            condition, then, otherwise = tree.children(node)
            verdict = self._verdict(place, condition)
            branch = then if verdict is True else otherwise if verdict is False else condition
            parts = (condition if isinstance(tree.without_parentheses(branch), tree.Literal) else branch,)
        return [place._replace(node=part) for part in parts]

    def _deciding_operands(self, place: _Place, chain: tree.Chain) -> Sequence[Node]:
        decisive = chain.operators[0] == "||"
        undefined = []
        operands = tree.flattened(chain, chain.operators[0])
        for operand in operands:
            verdict = self._verdict(place, operand)
            if verdict is decisive or verdict is None or verdict is ERROR or isinstance(verdict, Unknown):
                return (operand,)
            if verdict is UNDEFINED:
                undefined.append(operand)
        # Every alternative of an `||` failed, whether it was false or undefined.
        if decisive and self._skips_guards:
            return without_guards(operands)
        return undefined if undefined and not decisive else operands

    def _definition(self, place: _Place, reference: tree.Reference) -> _Place | None:
        """The expression of the attribute that `reference` names."""
        found = defined_as(reference, place.my, place.target, self._evaluator.version)
        return found and _Place(*found, (*place.via, reference.name))

    def _readings(self, clause: _Place, trace: Trace) -> tuple[AttributeValue, ...]:
        read = {name for _, name in trace.reads}
        readings: dict[str, AttributeValue] = {}
        pending = deque([clause])
        while pending:
            place = pending.popleft()
            for use in references(place.node):
                name = unparse(use.node)
                was_read = use.name.lower() in read or (use.node.prefix or "").lower() in read
                if name.lower() in readings or not was_read:
                    continue
                readings[name.lower()] = AttributeValue(
                    name, self._trace(place._replace(node=use.node)).value
                )
                definition = self._definition(place, use.node)
                if definition:
                    pending.append(definition)
        return tuple(readings.values())


def is_condition(node: Node) -> bool:
    """Whether an attribute's expression is a test, rather than a value that is used as one."""
    node = tree.without_parentheses(node)
    if isinstance(node, tree.Chain):
        return node.operators[0] in ("&&", "||") or node.operators[0] in tree.COMPARISONS
    if isinstance(node, tree.Unary):
        return node.operator == "!"
    return isinstance(node, (tree.Reference, tree.Call, tree.Conditional))
