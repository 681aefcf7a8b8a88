"""Shortening `x == "a" || x == "b" || ...`, which sites write with thousands of terms, to a list test."""

from __future__ import annotations

from itertools import groupby

from condorlint.classad import tree
from condorlint.classad.tree import Node

_SHORTEST_RUN = 3
_EQUALITIES = {"||": ("==", "=?="), "&&": ("!=", "=!=")}
_CASE_CHANGES = ("tolower", "toupper")
_KINDS = {str: str, int: float, float: float}  # `==` across kinds is an error


def shortened_operands(chain: tree.Chain) -> list[Node]:
    """Operands that give a `||` or `&&` chain the same value for every ad."""
    junction = chain.operators[0]
    operands: list[Node] = []
    for key, group in groupby(
        map(tree.without_parentheses, chain.operands), lambda each: _key(each, junction)
    ):
        run = list(group)
        if key is None or len(run) < _SHORTEST_RUN:
            operands += run
            continue
        subject = tree.children(run[0])[0]
        arguments = (subject, tree.ListNode(0, 0, tuple(tree.children(each)[1] for each in run)))
        listed: Node
        if key[0] in ("==", "!="):
            operands.append(run[0])  # for its error on a value of another kind, where `member` is false
            listed = tree.Call(0, 0, "member", 0, arguments)
        else:  # `identicalMember` is an error on a list or an ad, where `=?=` is false
            call = tree.Call(0, 0, "identicalMember", 0, arguments)
            listed = tree.Chain(0, 0, (call, tree.Literal(0, 0, True)), ("=?=",))
        operands.append(listed if junction == "||" else tree.Unary(0, 0, "!", listed))
    return operands


def _key(node: Node, junction: str) -> tuple[object, ...] | None:
    """Equal for tests that differ only in their constant."""
    if (
        not isinstance(node, tree.Chain)
        or len(node.operands) > 2
        or node.operators[0] not in _EQUALITIES[junction]
    ):
        return None
    subject, constant = node.operands
    kind = _KINDS.get(type(constant.value)) if isinstance(constant, tree.Literal) else None
    return (node.operators[0], kind, tree.shape(subject)) if kind and _is_steady(subject) else None


def _is_steady(subject: Node) -> bool:
    """Whether `subject` surely has the same value each time it is written."""
    return not any(
        isinstance(each, tree.Hole)
        or (isinstance(each, tree.Call) and each.name.lower() not in _CASE_CHANGES)
        for each in tree.walk(subject)
    )
