"""The ClassAd grammar, and the node that each production builds.

After changing a production, run `scripts/generate_parser_tables.py`.
"""

from __future__ import annotations

from typing import Any, Callable, TypeVar

from condorlint.catalog.switches import behaves
from condorlint.classad import tree
from condorlint.classad.lexer import Token
from condorlint.classad.parser import ParseError
from condorlint.classad.time_text import read_abs_time, read_rel_time
from condorlint.classad.token_stream import TokenStream
from condorlint.classad.tree import Node
from condorlint.classad.values import ERROR, RelTime

START = "expression"
_BINARY_LEVELS = (
    "OR",
    "AND",
    "BIT_OR",
    "BIT_XOR",
    "BIT_AND",
    "EQUALITY",
    "ORDER",
    "SHIFT",
    "SIGN",
    "PRODUCT",
)
PRECEDENCE = (*(("left", level) for level in _BINARY_LEVELS), ("right", "ELVIS", ".", "["))  # loosest first

# Each action takes the token stream, then the value of each symbol on the right of its production.
PRODUCTIONS: dict[str, Callable[..., Any]] = {}

_Action = TypeVar("_Action", bound=Callable[..., Any])
_Item = TypeVar("_Item")


def _production(*rules: str) -> Callable[[_Action], _Action]:
    def register(action: _Action) -> _Action:
        PRODUCTIONS.update(dict.fromkeys(rules, action))
        return action

    return register


class _Run:
    """A chain that can still grow, so that building one takes linear time."""

    __slots__ = ("level", "operands", "operators")

    def __init__(self, level: str, first: Node) -> None:
        self.level = level
        self.operands = [first]
        self.operators: list[str] = []


def _finished(value: Node | _Run) -> Node:
    if not isinstance(value, _Run):
        return value
    operands = tuple(value.operands)
    return tree.Chain(operands[0].start, operands[-1].end, operands, tuple(value.operators))


@_production("expression -> binary", "binary -> unary", "unary -> postfix")
def _same(_: TokenStream, value: Node | _Run) -> Node:
    return _finished(value)


@_production("expression -> binary ? expression : expression")
def _conditional(
    _: TokenStream, condition: Node | _Run, _q: Token, then: Node, _c: Token, last: Node
) -> Node:
    first = _finished(condition)
    return tree.Conditional(first.start, last.end, first, then, last)


@_production("expression -> binary ? : expression")
def _loose_elvis(_: TokenStream, preferred: Node | _Run, _q: Token, _c: Token, fallback: Node) -> Node:
    first = _finished(preferred)
    return tree.Elvis(first.start, fallback.end, first, fallback, tight=False)


@_production(*(f"binary -> binary {level} binary" for level in _BINARY_LEVELS))
def _binary(_: TokenStream, left: Node | _Run, operator: Token, right: Node | _Run) -> _Run:
    if not isinstance(left, _Run) or left.level != operator.kind:
        left = _Run(operator.kind, _finished(left))
    left.operators.append(operator.value)
    left.operands.append(_finished(right))
    return left


@_production("unary -> SIGN unary", "unary -> NOT unary")
def _unary(_: TokenStream, operator: Token, operand: Node) -> Node:
    return tree.Unary(operator.start, operand.end, operator.value, operand)


@_production("postfix -> postfix ELVIS postfix")
def _tight_elvis(_: TokenStream, preferred: Node, _operator: Token, fallback: Node) -> Node:
    return tree.Elvis(preferred.start, fallback.end, preferred, fallback, tight=True)


@_production("postfix -> postfix . NAME")
def _selection(_: TokenStream, base: Node, _dot: Token, name: Token) -> Node:
    if isinstance(base, tree.Reference) and base.prefix is None and base.name:
        return tree.Reference(base.start, name.end, name.value, base.name, name.start)
    return tree.Selection(base.start, name.end, base, name.value)


@_production("postfix -> postfix [ expression ]")
def _subscript(_: TokenStream, base: Node, _open: Token, index: Node, close: Token) -> Node:
    return tree.Subscript(base.start, close.end, base, index)


@_production("postfix -> LITERAL")
def _literal(_: TokenStream, token: Token) -> Node:
    literal: Node = token.value
    return literal


@_production("postfix -> HOLE", "postfix -> . HOLE", "postfix -> postfix . HOLE")
def _hole(stream: TokenStream, *parts: Node | Token) -> Node:
    start, end = parts[0].start, parts[-1].end
    return tree.Hole(start, end, stream.text[start:end])


@_production("postfix -> NAME")
def _bare_name(_: TokenStream, name: Token) -> Node:
    return tree.Reference(name.start, name.end, name.value)


@_production("postfix -> . NAME")
def _absolute_name(_: TokenStream, dot: Token, name: Token) -> Node:
    return tree.Reference(dot.start, name.end, name.value, "", name.start)


@_production("postfix -> ( expression )")
def _parentheses(_: TokenStream, opener: Token, inner: Node, closer: Token) -> Node:
    return tree.Parentheses(opener.start, closer.end, inner)


@_production("postfix -> NAME ( )", "postfix -> HOLE ( )")
def _call_without_arguments(stream: TokenStream, name: Token, opener: Token, closer: Token) -> Node:
    return _call(stream, name, opener, [], closer)


@_production("postfix -> NAME ( arguments )", "postfix -> HOLE ( arguments )")
def _call(stream: TokenStream, name: Token, _open: Token, arguments: list[Node], closer: Token) -> Node:
    if len(arguments) == 1 and name.value.lower() in ("abstime", "reltime"):
        (argument,) = arguments
        if isinstance(argument, tree.Literal) and isinstance(argument.value, str):
            return _time_literal(stream, name, argument.value, closer.end)
    return tree.Call(name.start, closer.end, name.value, name.end, tuple(arguments))


def _time_literal(stream: TokenStream, name: Token, text: str, end: int) -> Node:
    absolute = name.value.lower() == "abstime"
    time = read_abs_time(text) if absolute else read_rel_time(text)
    if not behaves(stream.version, "typed-time-literals"):
        return tree.Literal(name.start, end, ERROR if time is None else time)
    if time is None:
        example = "2030-01-31T12:00:00Z" if absolute else "1+02:30:00"
        raise ParseError(
            f'`{name.value}` cannot read this time: expected one like "{example}"', name.start, end
        )
    return tree.Literal(name.start, end, time.seconds if isinstance(time, RelTime) else time, time)


@_production("postfix -> { }")
def _empty_list(stream: TokenStream, opener: Token, closer: Token) -> Node:
    return _list(stream, opener, [], closer)


@_production("postfix -> { items }")
def _list(_: TokenStream, opener: Token, items: list[Node], closer: Token) -> Node:
    return tree.ListNode(opener.start, closer.end, tuple(items))


@_production("postfix -> [ ]")
def _empty_ad(stream: TokenStream, opener: Token, closer: Token) -> Node:
    return _ad(stream, opener, [], closer)


@_production("postfix -> [ attributes ]", "postfix -> [ attributes semicolons ]")
def _ad(_: TokenStream, opener: Token, attributes: list[tree.AdAttribute], *closing: Token) -> Node:
    return tree.AdNode(opener.start, closing[-1].end, tuple(attributes))


@_production("attribute -> NAME = expression")
def _attribute(_: TokenStream, name: Token, _equals: Token, value: Node) -> tree.AdAttribute:
    if not name.value:
        raise ParseError("expected an attribute name between the quotes", name.start, name.end)
    return tree.AdAttribute(name.value, value, name.start)


@_production("semicolons -> ;", "semicolons -> semicolons ;")
def _semicolons(_: TokenStream, first: Token, *_more: Token) -> Token:
    return first


@_production(
    "arguments -> expression",
    "items -> expression",
    "attributes -> attribute",
    "attributes -> semicolons attribute",
)
def _first_item(_: TokenStream, *parts: _Item) -> list[_Item]:
    return [parts[-1]]


@_production(
    "arguments -> arguments , expression",
    "arguments -> arguments ; expression",
    "items -> items , expression",
    "attributes -> attributes semicolons attribute",
)
def _next_item(_: TokenStream, items: list[_Item], _separator: Token, item: _Item) -> list[_Item]:
    items.append(item)
    return items
