"""Comparisons of times that the calendar settles: a date with a duration, or a difference the wrong way."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import seconds_kind
from condorlint.classad import tree
from condorlint.classad.tree import ORDERINGS, Node, without_parentheses
from condorlint.lint.part_findings import PartFinding
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import Comparison, comparisons, is_now, number_of
from condorlint.project.site import Site

_LEAST_DATE = 400_000_000  # No limit is as long, and no date in a policy as early.
_MINUTES_IN_A_DAY = 1440


class _Sum:
    """One side of a comparison less the other. Each term is kept with its sign."""

    def __init__(self) -> None:
        self.dates: list[tuple[int, Node]] = []
        self.constant: float = 0
        self.has_duration = False


def impossible_times(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for comparison in comparisons(expression):
        yield from _beyond_the_day(comparison, expression)
        total = _difference(comparison, expression) if comparison.operator in ORDERINGS else None
        if total is None or not total.dates or abs(total.constant) >= _LEAST_DATE:
            continue
        excess = sum(sign for sign, _ in total.dates)
        if excess and (total.has_duration or abs(total.constant) > 1):  # `Date > 0` asks whether it is set.
            yield _date_as_duration(comparison, total, excess, expression)
        elif len(total.dates) == 2 and not total.has_duration:
            yield from _backwards(comparison, total, expression)


def _difference(comparison: Comparison, expression: SiteExpression) -> _Sum | None:
    """Return the left side minus the right, as a sum of dates, durations and numbers.

    Return None if a term is not known to be one of these.
    """
    total, pending = _Sum(), [(-1, comparison.right), (1, comparison.left)]
    while pending:
        sign, node = pending.pop()
        node = without_parentheses(node)
        if isinstance(node, tree.Chain) and node.operators[0] in ("+", "-"):
            signs = (-sign if operator == "-" else sign for operator in ("+", *node.operators))
            pending += zip(signs, node.operands)
        elif (kind := _kind_of(node)) == "duration":
            total.has_duration = True
        elif kind is not None:
            total.dates.append((sign, node))
        elif (number := number_of(node, expression)) is not None:
            total.constant += sign * number
        else:
            return None
    return total


def _kind_of(node: Node) -> str | None:
    if is_now(node):
        return "now"
    return seconds_kind(node.name) if isinstance(node, tree.Reference) else None


def _outcome(comparison: Comparison, is_left_larger: bool) -> str:
    return f"the comparison is {'always' if ('>' in comparison.operator) == is_left_larger else 'never'} true"


def _date_as_duration(
    comparison: Comparison, total: _Sum, excess: int, expression: SiteExpression
) -> PartFinding:
    node = next(node for sign, node in total.dates if sign * excess > 0)
    date = expression.source(node)
    return PartFinding(
        comparison.node,
        f"{expression.name} compares {date}, which is a date, with a length of time",
        f"{date} counts the seconds since 1970",
        _outcome(comparison, excess > 0),
        "subtract a date from it, such as EnteredCurrentStatus, or leave it out"
        if is_now(node)
        else f"for the time since then, write `time() - {date}`",
    )


def _backwards(comparison: Comparison, total: _Sum, expression: SiteExpression) -> Iterator[PartFinding]:
    """Report a subtraction of dates that is the wrong way round: `QDate - time()` is never above 0."""
    by_kind = {_kind_of(node): (sign, node) for sign, node in total.dates}
    if by_kind.keys() != {"now", "past"}:
        return
    sign, node = by_kind["past"]
    if sign != by_kind["now"][0] and sign * total.constant < 0:
        date = expression.source(node)
        yield PartFinding(
            comparison.node,
            f"{expression.name} tests whether {date} lies in the future, which it never does",
            "the subtraction is the wrong way round",
            _outcome(comparison, sign < 0),
            f"for the time since then, write `time() - {date}`",
        )


def _beyond_the_day(comparison: Comparison, expression: SiteExpression) -> Iterator[PartFinding]:
    for one, other in comparison.both_ways():
        is_minute = isinstance(one, tree.Reference) and one.name.lower() == "clockmin"
        if is_minute and (number_of(other, expression) or 0) > _MINUTES_IN_A_DAY:
            yield PartFinding(
                other,
                f"{expression.name} tests `{expression.source(comparison.node)}`, "
                f"but ClockMin stays below {_MINUTES_IN_A_DAY}",
                "more minutes than a day has",
                "the comparison has one result all day",
                "count the minutes since midnight: 18:00 is `18 * 60`",
            )
