"""Expressions and values as text, exactly as HTCondor prints them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Sequence
from typing import Union

from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.parser import expression_of
from condorlint.classad.strings import to_bytes
from condorlint.classad.time_text import abs_time_text, rel_time_text
from condorlint.classad.tree import Node, Syntax
from condorlint.classad.values import AbsTime, AdValue, ListValue, Scalar, Special, Unknown, Value
from condorlint.source.holes import hole

_RESERVED_WORDS = frozenset(("error", "false", "is", "isnt", "parent", "true", "undefined"))
_NEW_OPERATORS = {sign: word for word, sign in tree.WORD_OPERATORS.items()}
_ESCAPES = {"\a": "a", "\b": "b", "\f": "f", "\n": "n", "\r": "r", "\t": "t", "\v": "v", "\\": "\\"}

_Piece = Union[str, Node]


def unparse(node: Node, syntax: Syntax = Syntax.OLD) -> str:
    """Return the text of an expression, with its holes kept as holes.

    Every version prints a tree alike, though before 23.4 the order of an ad's attributes is arbitrary.
    """
    done = []
    pending: list[_Piece] = [node]
    while pending:
        piece = pending.pop()
        if isinstance(piece, str):
            done.append(piece)
        else:
            pending.extend(reversed(_pieces(piece, syntax)))
    return "".join(done)


def unparse_value(value: Value, version: Version, syntax: Syntax = Syntax.OLD) -> str:
    """Return the text of a value. The items of a list or ad stay unevaluated, and an unknown is holes."""
    if isinstance(value, (ListValue, AdValue, Unknown)):
        return unparse(node_of(value, version), syntax)
    return _scalar(value, syntax)


def node_of(value: Value, version: Version) -> Node:
    """An expression that stands for `value`. Its offsets mean nothing."""
    if isinstance(value, ListValue):
        items = (item if isinstance(item, Node) else node_of(item, version) for item in value.items)
        return tree.ListNode(0, 0, tuple(items))
    if isinstance(value, AdValue):
        attributes = (tree.AdAttribute(name, expression_of(text, version)) for name, text in value.ad.items())
        return tree.AdNode(0, 0, tuple(attributes))
    if isinstance(value, Unknown):
        return tree.Hole(0, 0, "".join(map(hole, value.reasons)))
    return tree.Literal(0, 0, value)


def unparse_name(name: str, syntax: Syntax = Syntax.OLD) -> str:
    """An attribute name, in single quotes if it needs them."""
    if name.isascii() and name.isidentifier() and name.lower() not in _RESERVED_WORDS:
        return name
    return _quoted(name, "'", syntax)


def _pieces(node: Node, syntax: Syntax) -> Sequence[_Piece]:
    if isinstance(node, tree.Literal):
        return (_scalar(node.shown, syntax) + node.unit,)
    if isinstance(node, tree.Reference):
        if node.prefix:
            return (f"{unparse_name(node.prefix, syntax)}.{node.name}",)
        return ("" if node.prefix is None else ".", unparse_name(node.name, syntax))
    if isinstance(node, tree.Chain):
        spellings = _NEW_OPERATORS if syntax is Syntax.NEW else {}
        pieces: list[_Piece] = [node.operands[0]]
        for operator, operand in zip(node.operators, node.operands[1:]):
            pieces += (f" {spellings.get(operator, operator)} ", operand)
        return pieces
    if isinstance(node, tree.Parentheses):
        return ("(", node.inner, ")")
    if isinstance(node, tree.Call):
        return (node.name, "(", *_joined(",", zip(node.arguments)), ")")
    if isinstance(node, tree.Unary):
        return (" ", node.operator, node.operand)
    if isinstance(node, tree.Conditional):
        return (node.condition, " ? ", node.then, " : ", node.otherwise)
    if isinstance(node, tree.Elvis):
        return (node.preferred, " ?: ", node.fallback)
    if isinstance(node, tree.Selection):
        return (node.base, ".", node.name)
    if isinstance(node, tree.Subscript):
        return (node.base, "[", node.index, "]")
    if isinstance(node, tree.ListNode):
        return ("{ ", *_joined(",", zip(node.items)), " }")
    if isinstance(node, tree.AdNode):
        attributes = ((unparse_name(name, syntax), " = ", value) for name, value in stored_attributes(node))
        return ("[ ", *_joined("; ", attributes), " ]")
    assert isinstance(node, tree.Hole)
    return (node.text,)


def _joined(separator: str, groups: Iterable[Sequence[_Piece]]) -> list[_Piece]:
    return [piece for group in groups for piece in (separator, *group)][1:]


def stored_attributes(node: tree.AdNode) -> list[tuple[str, Node]]:
    """Return the attributes of a nested ad in HTCondor's order, the shortest name first.

    A repeated name has its first spelling and its last value.
    """
    stored: dict[str, tuple[str, Node]] = {}
    for name, value, _ in node.attributes:
        key = name.lower()
        stored[key] = (stored[key][0] if key in stored else name, value)
    return [stored[key] for key in sorted(stored, key=lambda key: (len(key), key))]


def _scalar(value: Scalar, syntax: Syntax) -> str:
    if isinstance(value, str):
        return _quoted(value, '"', syntax)
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return _real(value, syntax)
    if isinstance(value, Special):
        return value.value
    if isinstance(value, AbsTime):
        return f'absTime("{abs_time_text(value)}")'
    return f'relTime("{rel_time_text(value)}")'


def _real(value: float, syntax: Syntax) -> str:
    if not math.isfinite(value):
        return 'real("NaN")' if math.isnan(value) else 'real("INF")' if value > 0 else 'real("-INF")'
    if value and syntax is Syntax.NEW:
        return f"{value:.15E}"
    text = f"{value:.16G}"
    return text if "." in text or "E" in text else text + ".0"


def _quoted(text: str, quote: str, syntax: Syntax) -> str:
    if syntax is Syntax.NEW:
        text = re.sub(r"[^ -\[\]-~]", _escape, text)
    return quote + text.replace(quote, "\\" + quote) + quote


def _escape(match: re.Match[str]) -> str:
    char = match[0]
    if char in _ESCAPES:
        return "\\" + _ESCAPES[char]
    return "".join(f"\\{byte:03o}" for byte in to_bytes(char))
