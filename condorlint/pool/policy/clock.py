"""How long an expression keeps its truth value while nothing but the clock moves.

The expression is only asked which way each of its parts moves. Every value comes from the evaluator, which
also finds the second at which a comparison flips.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import defined_as
from condorlint.classad.tree import Node, Scope
from condorlint.classad.values import ERROR, UNDEFINED, Special, Unknown, Value, truth
from condorlint.pool.policy.trends import EPOCH, STEADY, Trend, edge, is_number, sign

END_OF_TIME = 2**42
_FAR = 2**30
_MAX_DEPTH = 60
_MAX_PARTS = 2_000
_KEEP_ORDER = ("int", "floor", "ceiling", "round", "real", "min", "max", "sum", "avg")
_TYPE_TESTS = ("isundefined", "iserror", "isinteger", "isreal", "isboolean", "isstring")
_EVALUATE_TEXT = ("eval", "evalineachcontext", "countmatches")
_SHOWS_SECONDS = re.compile(r"%[-_0^#EO]*[csrSTX+]")
_SHOWS_MINUTES = re.compile(r"%[-_0^#EO]*[MR]")
_QUARTER_HOUR = 900  # Every time zone is a multiple of this from UTC.


class TimeBound(NamedTuple):
    """The times `since <= t < until`. They move with the date attribute `anchor`, unless that is `EPOCH`."""

    anchor: str
    since: int
    until: int


class Stretch(NamedTuple):
    """A value, whose truth stays the same within all of `bounds`."""

    value: Value
    bounds: list[TimeBound]
    reads: set[str]  # the lower-case names in MY whose text matters, which an anchor's does not
    is_random: bool
    is_repeatable: bool


class _Part(NamedTuple):
    node: Node
    my: Ad
    target: Ad | None
    depth: int = 0

    def at(self, node: Node) -> _Part:
        return _Part(tree.without_parentheses(node), self.my, self.target, self.depth + 1)


def stretch_at(evaluator: Evaluator, node: Node, my: Ad, target: Ad | None, now: int) -> Stretch:
    evaluator = evaluator.at(now)
    trace = evaluator.trace(node, my, target)
    if not trace.used_clock or trace.used_random:
        return Stretch(trace.value, [], set(trace.names_read(my)), trace.used_random, trace.repeatable)
    reader = _ClockReader(evaluator, my, now)
    reader.settle(_Part(tree.without_parentheses(node), my, target))
    return Stretch(trace.value, reader.bounds, reader.reads, False, trace.repeatable)


class _ClockReader:
    """Each method narrows `bounds` until the trend that it returns is true within them."""

    def __init__(self, evaluator: Evaluator, my: Ad, now: int) -> None:
        self._evaluator, self._my, self._now = evaluator, my, now
        self._parts = 0
        self.bounds: list[TimeBound] = []
        self.reads: set[str] = set()

    def settle(self, part: _Part) -> Value:
        """Keep the truth of a condition, both as a number and as its integer part. Return that truth."""
        self._keep(part, lambda number: (sign(number), abs(number) >= 1))
        return truth(self._value(part))

    def _value(self, part: _Part, when: int | None = None) -> Value:
        evaluator = self._evaluator if when is None else self._evaluator.at(when)
        return evaluator.evaluate(part.node, part.my, part.target)

    def _keep(self, part: _Part, key: Callable[[float], object]) -> None:
        mark = len(self.bounds)
        self._narrow(self._trend(part), mark, lambda when: _key_of(self._value(part, when), key))

    def _narrow(self, trend: Trend, mark: int, key: Callable[[int], object], gap: float = 0) -> None:
        """Keep `key` as it is now. It must not come back to a value within the bounds from `mark` on."""
        if not trend.direction:
            return
        now, inner, wanted = self._now, self.bounds[mark:], key(self._now)
        first = max((each.since for each in inner), default=0)
        last = min((each.until for each in inner), default=now + _FAR) - 1
        distance = gap / trend.slope if trend.slope else 0
        guess = now - int(distance) if math.isfinite(distance) else now
        since, until = (
            end
            if trend.is_linear and key(end) == wanted
            else edge(lambda t: key(t) == wanted, now, end, guess)
            for end in (first, last)
        )
        self.bounds.append(TimeBound(self._anchor(trend.anchors), since, until + 1))

    def _anchor(self, anchors: frozenset[str]) -> str:
        if len(anchors) == 1:
            return next(iter(anchors))
        self.reads |= anchors - {EPOCH}
        return EPOCH

    def _trend(self, part: _Part) -> Trend:
        trace = self._evaluator.trace(part.node, part.my, part.target)
        node = part.node
        if not trace.used_clock and not isinstance(node, tree.ListNode):
            self.reads.update(trace.names_read(self._my))
            return STEADY
        self._parts += 1
        is_too_much = trace.aborted or part.depth > _MAX_DEPTH or self._parts > _MAX_PARTS
        trend = None if is_too_much else self._by_kind(part)
        if trend is None:
            self.reads.update(trace.names_read(self._my))
            self.bounds.append(TimeBound(EPOCH, self._now, self._now + 1))
            return STEADY
        return trend

    def _by_kind(self, part: _Part) -> Trend | None:
        """Return None for a part that may have any value in the next second."""
        node = part.node
        if self._is_clock(part):
            return Trend(1, 1, frozenset([EPOCH]))
        if isinstance(node, tree.Reference):
            self.reads.add(node.name.lower())
            found = defined_as(node, part.my, part.target, self._evaluator.version)
            return found and self._trend(_Part(*found, part.depth).at(found[0]))
        if isinstance(node, tree.Chain):
            return self._chain(part, node)
        if isinstance(node, tree.Conditional) or tree.is_if_then_else(node):
            condition, then, otherwise = map(part.at, tree.children(node))
            verdict = self.settle(condition)
            return self._trend(then if verdict else otherwise) if isinstance(verdict, bool) else STEADY
        if isinstance(node, tree.Elvis):
            preferred = self._trend(part.at(node.preferred))
            is_undefined = self._value(part.at(node.preferred)) is UNDEFINED
            return self._trend(part.at(node.fallback)) if is_undefined else preferred
        if isinstance(node, tree.Unary):
            return self._unary(part.at(node.operand), node.operator)
        if isinstance(node, tree.ListNode):
            return self._frozen(map(part.at, node.items))
        return self._call(part, node) if isinstance(node, tree.Call) else None

    def _is_clock(self, part: _Part) -> bool:
        node = part.node
        if isinstance(node, tree.Reference) and node.name.lower() == "currenttime":
            self.reads.add("currenttime")
            return node.scope is not Scope.OTHER and self._value(part, 1) == 1
        return isinstance(node, tree.Call) and node.name.lower() == "time" and not node.arguments

    def _frozen(self, parts: Iterable[_Part]) -> Trend:
        for part in parts:
            self._keep(part, lambda number: number)
        return STEADY

    def _unary(self, operand: _Part, operator: str) -> Trend:
        if operator == "!":
            self.settle(operand)
            return STEADY
        if operator in ("+", "-"):
            return self._trend(operand).times(-1 if operator == "-" else 1)
        return self._frozen([operand])

    def _chain(self, part: _Part, chain: tree.Chain) -> Trend | None:
        operator = chain.operators[-1]
        if operator in ("&&", "||"):
            for operand in chain.operands:
                verdict = self.settle(part.at(operand))
                if verdict is (operator == "||") or verdict is ERROR:
                    break
            return STEADY
        left, right = part.at(_all_but_last(chain)), part.at(chain.operands[-1])
        if operator == "-" and self._is_clock(left) and (anchor := self._date_name(right)):
            return Trend(1, 1, frozenset([anchor]))
        if operator in ("+", "-", *tree.COMPARISONS):
            return self._sum(left, right, operator)
        if operator in ("*", "/"):
            return self._product(left, right, operator == "/")
        return self._remainder(left, right) if operator == "%" else self._frozen([left, right])

    def _date_name(self, part: _Part) -> str | None:
        node = part.node
        if isinstance(node, tree.Reference) and node.scope in (Scope.BARE, Scope.MY) and part.my is self._my:
            return node.name.lower() if date_in(part.my.text(node.name)) is not None else None
        return None

    def _sum(self, left: _Part, right: _Part, operator: str) -> Trend | None:
        """A comparison is a difference whose sign is kept."""
        mark = len(self.bounds)
        one, other = self._trend(left), self._trend(right).times(1 if operator == "+" else -1)
        if not one.direction and not other.direction:
            return STEADY
        values = self._value(left), self._value(right)
        if not (is_number(values[0]) and is_number(values[1])):
            return STEADY if any(isinstance(each, (Special, Unknown)) for each in values) else None
        total = one.plus(other)
        if total is None:
            self._frozen([right])
            total = one
        if not total.direction:
            self.reads |= total.anchors - {EPOCH}
        if operator in ("+", "-"):
            return total

        def order(when: int) -> object:
            a, b = self._value(left, when), self._value(right, when)
            return (a > b) - (a < b) if is_number(a) and is_number(b) else None

        self._narrow(total, mark, order, values[0] - values[1])
        return STEADY

    def _product(self, left: _Part, right: _Part, divides: bool) -> Trend:
        one, other = self._trend(left), self._trend(right)
        a, b = self._value(left), self._value(right)
        if other.direction and (divides or one.direction):
            self._keep(left, sign)
            self._keep(right, sign)
        if not (is_number(a) and is_number(b)):
            return STEADY
        if not other.direction:
            if not divides or not b:
                return one.times(b)
            return one.times(1 / b).rounded() if type(a) is type(b) is int else one.times(1 / b)
        if not (divides or one.direction):
            return other.times(a)
        total = one.times(sign(b)).rounded().plus(other.times(-sign(a) if divides else sign(a)).rounded())
        if total is None:
            self._frozen([right])
            total = one.times(sign(b))
        return total._replace(slope=0, is_linear=False)

    def _remainder(self, left: _Part, right: _Part) -> Trend:
        self._frozen([right])
        modulus = self._value(right)
        if type(modulus) is not int or not modulus or type(self._value(left)) is not int:
            return self._frozen([left])
        self._keep(left, lambda number: (number < 0, abs(number) // abs(modulus)))
        return self._trend(left)

    def _call(self, part: _Part, call: tree.Call) -> Trend | None:
        name = call.name.lower()
        arguments = [part.at(item) for each in call.arguments for item in _items(each)]
        if name == "formattime":
            return self._calendar(part, arguments)
        has_own_text = name in _EVALUATE_TEXT or self._evaluator.stand_in_for(call) is not None
        if has_own_text or not any(map(self._uses_clock, arguments)):
            return None
        if name in _TYPE_TESTS:
            self._trend(arguments[0])
            return STEADY
        if name in _KEEP_ORDER:
            total: Trend | None = STEADY
            for each in arguments:
                total = total and total.plus(self._trend(each).rounded())
            if total is not None:
                return total if is_number(self._value(part)) else STEADY
        self.reads.update(self._evaluator.trace(part.node, part.my, part.target).names_read(self._my))
        return self._frozen(arguments)

    def _uses_clock(self, part: _Part) -> bool:
        return self._evaluator.trace(part.node, part.my, part.target).used_clock

    def _calendar(self, part: _Part, arguments: list[_Part]) -> Trend | None:
        template = tree.string_of(arguments[1].node) if len(arguments) == 2 else None
        if template is None or _SHOWS_SECONDS.search(template):
            return None
        unit = 60 if _SHOWS_MINUTES.search(template) else _QUARTER_HOUR
        self._keep(arguments[0], lambda seconds: seconds // unit)
        return STEADY


def date_in(text: str | None) -> int | None:
    """Return the value of an attribute that is a plain count of seconds."""
    is_plain = text is not None and len(text) < 13 and text.isascii() and text.isdigit()
    return int(text) if text and is_plain and (text[0] != "0" or text == "0") else None


def _key_of(value: Value, key: Callable[[float], object]) -> object:
    return key(value) if is_number(value) else None


def _items(node: Node) -> tuple[Node, ...]:
    node = tree.without_parentheses(node)
    return node.items if isinstance(node, tree.ListNode) else (node,)


@lru_cache(maxsize=1024)
def _all_but_last(chain: tree.Chain) -> Node:
    """Return the left operand of the last operator. It is cached, as compiled code is kept by node."""
    if len(chain.operands) == 2:
        return chain.operands[0]
    return tree.Chain(chain.start, chain.operands[-2].end, chain.operands[:-1], chain.operators[:-1])
