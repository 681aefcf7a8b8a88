"""The alternatives of an `||` that only say when the others apply, as in `X =?= undefined || X < 5`."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.classad import tree
from condorlint.classad.references import references
from condorlint.classad.tree import Node
from condorlint.classad.values import UNDEFINED


def without_guards(alternatives: Sequence[Node]) -> Sequence[Node]:
    """Return the alternatives that are tests in their own right; all of them if none is."""
    last = alternatives[-1]
    tests = [each for each in alternatives if not _is_guard(each, last)]
    return tests or alternatives


def _is_guard(node: Node, last: Node) -> bool:
    if _tests_absence(node):
        return True
    if node is last:
        return False
    if isinstance(node, tree.Call):
        return node.name.lower().startswith("version")
    if isinstance(node, tree.Unary):  # `!A || B` is how ClassAds say "if A, then B".
        return node.operator == "!" and not _tests_absence(tree.without_parentheses(node.operand))
    literal = _compared_literal(node)
    if literal is None or literal.value is UNDEFINED or not isinstance(node, tree.Chain):
        return False
    if node.operators[0] in ("!=", "=!="):
        return True
    # `RequestGPUs == 0 || GPUs >= RequestGPUs` exempts a job that asks for none.
    exempts = (node.operators[0], literal.value) in (("==", 0), ("=?=", 0), ("<=", 0), ("<", 1))
    return exempts and _names(node) < _names(last)


def _tests_absence(node: Node) -> bool:
    if isinstance(node, tree.Call):
        return node.name.lower() == "isundefined"
    literal = _compared_literal(node)
    is_identity = isinstance(node, tree.Chain) and node.operators[0] == "=?="
    return is_identity and literal is not None and literal.value is UNDEFINED


def _compared_literal(node: Node) -> tree.Literal | None:
    if not (
        isinstance(node, tree.Chain) and len(node.operands) == 2 and node.operators[0] in tree.COMPARISONS
    ):
        return None
    operands = map(tree.without_parentheses, node.operands)
    return next((each for each in operands if isinstance(each, tree.Literal)), None)


def _names(node: Node) -> set[str]:
    return {use.name.lower() for use in references(node)}
