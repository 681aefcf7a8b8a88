"""The unit of a part of an expression that is a multiple of a size attribute."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.units import SizeUnit, attribute_unit
from condorlint.classad import tree
from condorlint.classad.tree import Node

_KEEP_THE_UNIT = ("int", "real", "floor", "ceiling", "round", "quantize")
_MAX_DEPTH = 20


class ScaledSize(NamedTuple):
    attribute: tree.Reference
    unit: SizeUnit  # of the attribute
    factor: float


def scaled_size(node: Node, depth: int = 0) -> ScaledSize | None:
    """Return None unless `node` is one size times a constant, give or take a constant."""
    node = tree.without_parentheses(node)
    if depth > _MAX_DEPTH:
        return None
    if isinstance(node, tree.Reference):
        unit = attribute_unit(node.name)
        return ScaledSize(node, unit, 1) if unit else None
    if isinstance(node, tree.Elvis):
        return scaled_size(node.preferred, depth + 1)
    if isinstance(node, tree.Call) and node.name.lower() in _KEEP_THE_UNIT and node.arguments:
        return scaled_size(node.arguments[0], depth + 1)
    if not isinstance(node, tree.Chain) or not set(node.operators) <= set("+-*/"):
        return None
    numbers = [_constant(each, depth) for each in node.operands]
    if numbers.count(None) != 1:
        return None
    index = numbers.index(None)
    size, operators = scaled_size(node.operands[index], depth + 1), ("*", *node.operators)
    if size is None or operators[index] in "-/":
        return None
    if node.operators[0] in "+-":
        return size
    factor = _product([1 if each is None else each for each in numbers], operators)
    return size._replace(factor=size.factor * factor) if factor else None


def _constant(node: Node, depth: int) -> float | None:
    node = tree.without_parentheses(node)
    if isinstance(node, tree.Literal):
        return node.value if isinstance(node.value, (int, float)) else None
    if isinstance(node, tree.Chain) and node.operators[0] in ("*", "/") and depth < _MAX_DEPTH:
        numbers = [number for each in node.operands if (number := _constant(each, depth + 1)) is not None]
        if len(numbers) == len(node.operands) and "%" not in node.operators:
            return _product(numbers, ("*", *node.operators))
    return None


def _product(numbers: list[float], operators: tuple[str, ...]) -> float:
    """Return 0 if any of the numbers is not positive."""
    product = 1.0
    for number, operator in zip(numbers, operators):
        if number <= 0:
            return 0
        product = product / number if operator == "/" else product * number
    return product
