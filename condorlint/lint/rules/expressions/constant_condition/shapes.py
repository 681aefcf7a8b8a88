"""Parts that are no test at all: made-up words, lone values, and results of the wrong type."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.attributes import attribute_values
from condorlint.classad import tree
from condorlint.classad.functions.signatures import BOOLEAN, NUMBER, STRING
from condorlint.classad.tree import (
    COMPARISONS,
    EQUALITIES,
    ORDERINGS,
    Node,
    is_if_then_else,
    string_of,
    without_parentheses,
)
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.model.expressions.parts import are_written_together
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import (
    LOGIC,
    is_now,
    is_number_or_string,
    noun_for,
    number_of,
    types_of,
)
from condorlint.model.expressions.unknown_attributes import Intention, unknown_attributes
from condorlint.project.site import Site

_LIKE_AN_EXPRESSION = r"(?i)(?:MY|TARGET)\.\w+(?:$| *[?=])|(?:ifThenElse|strcat)\("


def made_up_words(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for reference, reading, meant in unknown_attributes(
        expression, site, Intention.KEYWORD, Intention.NUMBERED
    ):
        word = reference.name
        kind = "keyword" if reading is Intention.KEYWORD else "constant"
        is_reversed = word.lower() == "defined"
        effect = (
            "the test says the reverse of what it seems to" if is_reversed else when_undefined(expression)
        )
        yield PartFinding(
            reference,
            f"{expression.name} uses `{word}`, which is not a {kind}",
            "an attribute that no ad has",
            effect,
            "write `isnt undefined` for `is defined`, and `is undefined` for `isnt defined`"
            if is_reversed
            else f"write `{meant}`",
            None if is_reversed else meant,
        )


def quoted_names(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for call in expression.calls:
        if call.name.lower() != "isundefined" or len(call.arguments) != 1:
            continue
        (argument,) = call.arguments
        name = string_of(argument) or ""
        if name and f'"{name}"' in expression.text.span(call.start, call.end).text:
            yield PartFinding(
                argument,
                f'in {expression.name}, {call.name}() tests the string "{name}", not the attribute',
                "in quotes",
                "a string is never undefined, so the test is always false",
                "remove the quotes",
                name,
            )


def _tested(expression: SiteExpression) -> Iterator[tuple[Node, tree.Chain | None]]:
    """Yield each part that is used as a condition, with the chain of `&&` or `||` that holds it, if any."""
    if expression.result == "boolean" and expression.node is not None:
        yield expression.node, None
    for node in expression.nodes:
        if isinstance(node, tree.Chain) and node.operators[0] in LOGIC:
            yield from ((operand, node) for operand in node.operands)
        elif isinstance(node, tree.Unary) and node.operator == "!":
            yield node.operand, None
        elif isinstance(node, tree.Conditional):
            yield node.condition, None
        elif isinstance(node, tree.Call) and is_if_then_else(node):
            yield node.arguments[0], None


def non_tests(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    reported: set[tree.Chain] = set()  # `"a" || "b"` is one mistake.
    for part, chain in _tested(expression):
        node = without_parentheses(part)
        if isinstance(node, tree.Conditional):
            yield from _swallowing(node, expression, site)
        elif part is expression.node or chain in reported:
            continue
        elif effect := _why_no_test(node, chain, expression, site):
            reported.update(filter(None, [chain]))
            yield _lone_value(node, chain, expression, effect)


def _why_no_test(node: Node, chain: tree.Chain | None, expression: SiteExpression, site: Site) -> str | None:
    if types_of(node, expression, site) == STRING:
        return "a string is an error where a test is needed"
    if chain is not None and (
        _is_lone_number(node, chain, expression) or _lacks_its_comparison(node, expression)
    ):
        return "a number other than 0 counts as true"
    return None


def _lacks_its_comparison(node: Node, expression: SiteExpression) -> bool:
    """Return whether the node is a code that is never 0, the time since something, or a choice of limits."""
    if isinstance(node, tree.Reference):
        codes = attribute_values(node.name)
        return 1 in codes and 0 not in codes
    if isinstance(node, tree.Call) and is_if_then_else(node):
        return any(number_of(each, expression) not in (None, 0, 1) for each in node.arguments[1:])
    return isinstance(node, tree.Chain) and node.operators[0] == "-" and is_now(node.operands[0])


def _is_lone_number(node: Node, chain: tree.Chain, expression: SiteExpression) -> bool:
    """Return whether the node is a number that stands alone in a chain of `&&` or `||`.

    0 and 1 are taken as switches, except for a 1 that follows a test of equality with a number.
    """
    if not isinstance(node, tree.Literal) or (number := number_of(node, expression)) is None:
        return False
    if not are_written_together(node, chain, expression):
        return False
    return number not in (0, 1) or (number == 1 and _follows_equality(node, chain, expression))


def _follows_equality(node: Node, chain: tree.Chain, expression: SiteExpression) -> bool:
    first = chain.operands[0]
    is_equality = isinstance(first, tree.Chain) and first.operators[0] in EQUALITIES
    return is_equality and first is not node and number_of(tree.children(first)[-1], expression) is not None


def _lone_value(node: Node, chain: tree.Chain | None, expression: SiteExpression, effect: str) -> PartFinding:
    value = expression.source(node)
    first = None if chain is None else without_parentheses(chain.operands[0])
    advice = "compare it with something"
    if isinstance(first, tree.Chain) and first.operators[0] in COMPARISONS and isinstance(node, tree.Literal):
        advice = (
            f"repeat the comparison: `{expression.source(first.operands[0])} {first.operators[0]} {value}`"
        )
    return PartFinding(
        node,
        f"in {expression.name}, `{value}` stands alone where a test is needed",
        "not a test",
        effect,
        advice,
    )


def _swallowing(node: tree.Conditional, expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report `a > b ? 10 : 20`, where `a > (b ? 10 : 20)` was meant."""
    if not isinstance(node.condition, tree.Chain):
        return
    values = [each for each in (node.then, node.otherwise) if _is_no_truth(each, expression, site)]
    if not values and _orders_a_test(node.condition, expression, site):
        values = [each for each in (node.then, node.otherwise) if not types_of(each, expression, site)]
    if values:
        is_error = types_of(values[0], expression, site) == STRING
        yield PartFinding(
            node,
            f"in {expression.name}, `? :` takes the whole comparison as its condition, and gives "
            f"`{expression.source(values[0])}` where a test is needed",
            "`? :` binds last",
            "a string is an error there"
            if is_error
            else "a number other than 0 counts as true, so the test holds whatever is compared",
            "put parentheses round the conditional that is being compared",
        )


def _orders_a_test(condition: tree.Chain, expression: SiteExpression, site: Site) -> bool:
    """Return whether the condition ends in something like `a > isUndefined(b)` or `a > b is undefined`."""
    last: Node = condition
    while isinstance(last, tree.Chain) and last.operators[0] in LOGIC:
        last = last.operands[-1]
    if not isinstance(last, tree.Chain):
        return False
    first, final = last.operands[0], last.operands[-1]
    if last.operators[0] in ORDERINGS:
        return types_of(final, expression, site) == BOOLEAN
    is_ordering = isinstance(first, tree.Chain) and first.operators[0] in ORDERINGS
    return is_ordering and types_of(final, expression, site) != BOOLEAN


def _is_no_truth(node: Node, expression: SiteExpression, site: Site) -> bool:
    number = number_of(node, expression)
    if number is not None:
        return number not in (0, 1)
    return is_number_or_string(types_of(node, expression, site))


def wrong_result(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    node, knob, name = expression.node, expression.knob, expression.name
    if node is None or knob is None:
        return
    types = types_of(node, expression, site)
    found = noun_for(types)
    advice, meant = "compare it with something", None
    if types == STRING and knob.result in ("boolean", "number"):
        effect = f"{name} is never true" if knob.result == "boolean" else "HTCondor gets no number from it"
        meant = string_of(node) or None
        advice = "remove the quotes" if meant else advice
    elif knob.result == "string" and re.match(_LIKE_AN_EXPRESSION, text := string_of(node) or ""):
        yield PartFinding(
            node,
            f"{name} is an expression in quotes",
            "a string",
            "HTCondor uses the text as it stands, and does not evaluate it",
            "remove the quotes",
            text,
        )
        return
    elif types and types <= NUMBER and knob.result == "boolean" and _is_quantity(node, expression):
        effect = f"a number other than 0 counts as true, so {name} always holds"
    elif found and types != STRING and knob.name.endswith("_REASON"):
        effect, advice = "the job gets HTCondor's stock message", "write the reason as text in double quotes"
    else:
        return
    yield PartFinding(
        node, f"{name} is {found}, where HTCondor needs a {knob.result}", str(found), effect, advice, meant
    )


def _is_quantity(node: Node, expression: SiteExpression) -> bool:
    """Return whether the node looks like a time or a size: a difference, or a number other than 0 and 1."""
    number = number_of(node, expression)
    if number is not None:
        return number not in (0, 1)
    node = without_parentheses(node)
    return isinstance(node, tree.Chain) and node.operators[0] == "-"
