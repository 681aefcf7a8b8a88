"""Operators that do not mean what they do in other languages."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.classad.tree import EQUALITIES, ORDERINGS, Node, string_of, without_parentheses
from condorlint.classad.values import ERROR, UNDEFINED
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.parts import TextRange, are_written_together
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import (
    ARITHMETIC,
    BOOLEAN,
    INTEGER,
    STRING,
    Comparison,
    comparisons,
    is_number_or_string,
    number_of,
    types_of,
)
from condorlint.project.site import Site

_IDENTITY_FOR = {"==": "=?=", "!=": "=!="}
_LOGIC_FOR = {"&": "&&", "|": "||", "^": "!=", "~": "!"}


def _operator_at(chain: tree.Chain, index: int, expression: SiteExpression) -> TextRange:
    start, end = chain.operands[index].end, chain.operands[index + 1].start
    between = expression.text.text[start:end]
    return TextRange(end - len(between.lstrip()), start + len(between.rstrip()))


@rule("undefined-comparison", Severity.WARNING, over=sound_expressions, supersedes=["constant-condition"])
def undefined_comparison(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """`== undefined` and `!= undefined` are never true.

    An ordinary comparison with `undefined` is itself `undefined`, whatever the other side is; the same
    goes for `error`. Only `=?=` and `=!=`, also written `is` and `isnt`, can test for them. In quotes,
    `"undefined"` is only a string.

    Bad:
        START = TARGET.AcctGroup != undefined

    Good:
        START = TARGET.AcctGroup =!= undefined
    """
    for comparison in comparisons(expression):
        meant = _IDENTITY_FOR.get(comparison.operator)
        special = next((one for one, _ in comparison.both_ways() if _is_special(one)), None)
        yield from _quoted_keyword(comparison, expression)
        if meant is None or special is None:
            continue
        part = _operator_at(comparison.node, 0, expression)
        if are_written_together(special, part, expression):
            yield PartFinding(
                part,
                f"in {expression.name}, `{comparison.operator} {expression.source(special)}` is never true",
                f"cannot test for {expression.source(special)}",
                when_undefined(expression),
                f"write `{meant}`",
                meant,
            )


def _quoted_keyword(comparison: Comparison, expression: SiteExpression) -> Iterator[PartFinding]:
    for one, other in comparison.both_ways():
        is_quoted = (string_of(other) or "").lower() == "undefined"
        if is_quoted and isinstance(one, tree.Reference) and comparison.operator in ("=?=", "=!="):
            yield PartFinding(
                other,
                f"in {expression.name}, {expression.source(other)} is a string, not the value `undefined`",
                "in quotes",
                f"the test does not tell whether {one.name} is missing",
                "remove the quotes",
                "undefined",
            )


def _is_special(node: Node) -> bool:
    if isinstance(node, tree.Reference):
        return node.prefix is None and node.name.lower() == "null"
    return isinstance(node, tree.Literal) and (node.value is UNDEFINED or node.value is ERROR)


@rule("chained-comparison", Severity.WARNING, over=sound_expressions, supersedes=["constant-condition"])
def chained_comparison(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Comparisons are written in a row, as in `1 < x < 10`.

    The first one gives true or false, and that is compared, as 1 or 0, with the last value. So
    `1 < x < 10` is true for every x.

    Bad:
        START = 1 < TARGET.RequestCpus < 10

    Good:
        START = 1 < TARGET.RequestCpus && TARGET.RequestCpus < 10
    """
    conditions = (node.condition for node in expression.nodes if isinstance(node, tree.Conditional))
    swallowed = {each for node in conditions for each in (node, *tree.children(node))}
    for chain in expression.chains:
        is_range = len(chain.operators) > 1 and chain.operators[0] in ORDERINGS
        if is_range or (chain not in swallowed and _equates_a_comparison(chain, expression, site)):
            yield PartFinding(
                chain,
                f"in {expression.name}, `{expression.source(chain)}` compares the result of a comparison",
                f"true or false is compared with `{expression.source(chain.operands[-1])}`",
                "the value in the middle is never compared with the last one",
                "write each comparison by itself, and join them with `&&`",
            )


def _equates_a_comparison(chain: tree.Chain, expression: SiteExpression, site: Site) -> bool:
    """Return whether the chain is like `a == b == 5` or `a > b == 5`. `a > b =?= true` is not."""
    first, last = chain.operands[0], chain.operands[-1]
    has_two = len(chain.operators) > 1 or (isinstance(first, tree.Chain) and first.operators[0] in ORDERINGS)
    return (
        has_two
        and chain.operators[0] in EQUALITIES
        and is_number_or_string(types_of(last, expression, site))
        and number_of(last, expression) not in (0, 1)
    )


@rule("wrong-operator", Severity.WARNING, over=sound_expressions, supersedes=["constant-condition"])
def wrong_operator(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """An operator cannot take its operands: `&` or `|` on tests, or arithmetic on strings.

    The bit operators take only integers, and `+` does not join strings. The expression parses, and
    is `error` whenever it is evaluated.

    Bad:
        START = (TARGET.RequestCpus <= 2) & (TARGET.RequestMemory <= 4096)

    Good:
        START = (TARGET.RequestCpus <= 2) && (TARGET.RequestMemory <= 4096)
    """
    for chain in expression.chains:
        operator = chain.operators[0]
        unfit = BOOLEAN if operator in _LOGIC_FOR else STRING if operator in ARITHMETIC else None
        found = (i for i, each in enumerate(chain.operands) if types_of(each, expression, site) == unfit)
        index = None if unfit is None else next(found, None)
        if index is None:
            continue
        index = max(index - 1, 0)
        operator = chain.operators[index]
        meant = _LOGIC_FOR.get(operator)
        advice = (
            "join strings with `strcat(a, b)`" if operator == "+" else "convert it with `int()` or `real()`"
        )
        yield PartFinding(
            _operator_at(chain, index, expression),
            f"in {expression.name}, `{operator}` is applied to {'a test' if meant else 'a string'}",
            "takes only integers" if meant else "takes only numbers",
            when_undefined(expression, "an error"),
            f"write `{meant}`" if meant else advice,
            meant,
        )


@rule("integer-division", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def integer_division(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A division of integers is meant to give a fraction, which is cut off.

    `3 / 4 * Memory` is 0, and `MemoryUsage / Memory > 0.9` is not true until the quotient reaches 1.
    Multiply first, or make one side a real.

    Bad:
        PREEMPT = MemoryUsage > 9 / 10 * Memory

    Good:
        PREEMPT = MemoryUsage > 0.9 * Memory
    """
    if "/" not in expression.text.text:
        return
    with_fractions, as_percentages = _compared_with_fractions(expression), _made_percentages(expression)
    for chain in expression.chains:
        dividend, divisor = chain.operands[:2]
        if chain.operators[0] != "/" or {
            types_of(each, expression, site) for each in (dividend, divisor)
        } != {INTEGER}:
            continue
        top, bottom = number_of(dividend, expression), number_of(divisor, expression)
        is_percentage = not as_percentages.isdisjoint((chain, without_parentheses(divisor)))
        if top and bottom and abs(top) < abs(bottom) and _is_written_out(chain, expression):
            yield _truncated(dividend, divisor, expression, "it is 0")
        elif (bottom is None and (top == 1 or is_percentage)) or (
            chain in with_fractions and len(chain.operators) == 1
        ):
            yield _truncated(dividend, divisor, expression, "its fraction is lost")


def _truncated(dividend: Node, divisor: Node, expression: SiteExpression, outcome: str) -> PartFinding:
    text = expression.text.text
    division = f"{expression.source(dividend)} / {expression.source(divisor)}"
    return PartFinding(
        TextRange(dividend.start, divisor.end),
        f"in {expression.name}, `{division}` divides integers, so {outcome}",
        "rounded toward zero",
        "the result is too small, and usually 0",
        "multiply before dividing, or make one side a real",
        f"real({text[dividend.start : dividend.end]}){text[dividend.end : divisor.end]}",
    )


def _is_written_out(division: tree.Chain, expression: SiteExpression) -> bool:
    """Return whether the dividend is written in place. `$(SECONDS) / 3600` may rightly be 0."""
    return are_written_together(division.operands[0], division, expression)


def _compared_with_fractions(expression: SiteExpression) -> set[Node]:
    return {
        one
        for comparison in comparisons(expression)
        for one, other in comparison.both_ways()
        if isinstance(other, tree.Literal) and isinstance(other.value, float) and other.value % 1
    }


def _made_percentages(expression: SiteExpression) -> set[Node]:
    return {
        without_parentheses(one)
        for chain in expression.chains
        for one, operator, other in zip(chain.operands, chain.operators, chain.operands[1:])
        if operator == "*" and number_of(other, expression) == 100
    }
