"""Tests of one attribute that no value passes together, or that every value passes between them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad import tree
from condorlint.classad.operators import BINARY
from condorlint.classad.tree import MIRRORED, Node, flattened, without_parentheses
from condorlint.classad.values import Scalar
from condorlint.lint.part_findings import PartFinding
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import LOGIC, comparison_of, number_of
from condorlint.project.site import Site

_MOST_TESTS = 40  # of one attribute; each is tried on a value beside every constant


class _Test(NamedTuple):
    """An attribute compared with a constant."""

    attribute: tuple[str, str]  # its prefix and name, in lower case
    operator: str
    constant: Scalar
    is_negated: bool = False

    def passes(self, value: Scalar) -> bool:
        return BINARY[self.operator](value, self.constant) is not self.is_negated


class _Term(NamedTuple):
    """An operand of `&&` or `||`: one test, or several of one attribute that the other operator joins."""

    node: Node
    tests: list[_Test]


def contradictions(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    inner: set[Node] = set()
    for chain in expression.chains:
        operator = chain.operators[0]
        if operator not in LOGIC:
            continue
        operands = map(without_parentheses, chain.operands)
        inner.update(
            each for each in operands if isinstance(each, tree.Chain) and each.operators[0] == operator
        )
        if chain not in inner:
            for terms in _by_attribute(chain, expression):
                if _is_constant(terms, operator == "&&"):
                    yield _fault(terms, operator, expression)


def _by_attribute(chain: tree.Chain, expression: SiteExpression) -> list[list[_Term]]:
    operator = chain.operators[0]
    found: dict[tuple[str, str], list[_Term]] = {}
    for node in flattened(chain, operator):
        parts = flattened(node, "||" if operator == "&&" else "&&")
        tests = [test for part in parts if (test := _test_of(part, expression))]
        if len(tests) == len(parts) and len({test.attribute for test in tests}) == 1:
            found.setdefault(tests[0].attribute, []).append(_Term(node, tests))
    return [terms for terms in found.values() if len(terms) > 1]


def _test_of(node: Node, expression: SiteExpression) -> _Test | None:
    is_negated = isinstance(node, tree.Unary) and node.operator == "!"
    node = without_parentheses(tree.children(node)[0]) if is_negated else node
    if isinstance(node, tree.Reference):
        return _Test(_key(node), "==", True, is_negated)
    comparison = comparison_of(node)
    if comparison is None:
        return None
    for one, other in comparison.both_ways():
        constant = other.value if isinstance(other, tree.Literal) else number_of(other, expression)
        if isinstance(one, tree.Reference) and isinstance(constant, (int, float, str)):
            operator = comparison.operator
            return _Test(
                _key(one),
                operator if one is comparison.left else MIRRORED.get(operator, operator),
                constant,
                is_negated,
            )
    return None


def _key(reference: tree.Reference) -> tuple[str, str]:
    return (reference.prefix or "").lower(), reference.name.lower()


def _is_constant(terms: list[_Term], is_conjunction: bool) -> bool:
    tests = [test for term in terms for test in term.tests]
    values = _values_to_try(tests) if len(tests) <= _MOST_TESTS else []
    joins = any if is_conjunction else all
    verdicts = ([joins(test.passes(value) for test in term.tests) for term in terms] for value in values)
    return bool(values) and (not any(map(all, verdicts)) if is_conjunction else all(map(any, verdicts)))


def _values_to_try(tests: list[_Test]) -> list[Scalar]:
    """Return a value from each range in which no test changes, or none if the constants' types are mixed."""
    constants = [test.constant for test in tests]
    if all(isinstance(each, bool) for each in constants):
        return [True, False]
    strings = [each for each in constants if isinstance(each, str)]
    if len(strings) == len(constants) and not any(test.operator in MIRRORED for test in tests):
        return [*strings, *(each.swapcase() for each in strings), "".join(strings) + "."]
    numbers = sorted(
        each for each in constants if isinstance(each, (int, float)) and not isinstance(each, bool)
    )
    if len(numbers) < len(constants):
        return []
    between = ((low + high) / 2 for low, high in zip(numbers, numbers[1:]) if low != high)
    return [numbers[0] - 1, *numbers, *between, numbers[-1] + 1]


def _fault(terms: list[_Term], operator: str, expression: SiteExpression) -> PartFinding:
    first, last = terms[0].node, terms[-1].node
    name = next(each.name for each in tree.walk(first) if isinstance(each, tree.Reference))
    others = f"`{expression.source(first)}`" if len(terms) == 2 else "the earlier tests"
    final = f"`{expression.source(last)}`"
    if operator == "&&":
        claim, effect, other = f"no {name} passes both {others} and {final}", "this part is never true", "||"
    else:
        claim, effect, other = (
            f"every {name} passes either {others} or {final}",
            "this part is true for every value",
            "&&",
        )
    return PartFinding(
        last,
        f"in {expression.name}, {claim}",
        f"joined by `{operator}`",
        effect,
        f"join the tests with `{other}`, or correct a value",
    )
