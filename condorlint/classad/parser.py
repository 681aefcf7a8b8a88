"""Parsing ClassAd expressions as HTCondor does. PLY is loaded when the first real expression comes."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from threading import Lock
from types import SimpleNamespace
from typing import Any, Callable, NoReturn

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.tree import Node, Syntax
from condorlint.classad.values import UNDEFINED, Scalar
from condorlint.source.errors import InputError
from condorlint.source.limits import MAX_EXPRESSION_NESTING

_PLAIN_WORDS: dict[str, Scalar] = {"true": True, "false": False, "undefined": UNDEFINED}
_SHORT_TEXT = 500
_PARSER_LEVELS = 500
_LEVELS_PER_BRACKET = 3
_DEPENDS_ON_SYNTAX = re.compile(r"""\\|["']\s*["']""")  # escapes, and adjacent strings
_PLY_LOCK = Lock()  # PLY's lexer and parser keep their state in themselves, and are slow to copy.


class ParseError(InputError):
    """Text that HTCondor does not parse. `start` and `end` are offsets into it."""

    beside_hole = False  # Unknown text touches the fault, and might hold the operator that is missing.

    def __init__(self, message: str, start: int, end: int) -> None:
        super().__init__(message)
        self.message = message
        self.start = start
        self.end = end


def parse(text: str, version: Version, *, syntax: Syntax = Syntax.OLD, prefix: bool = False) -> Node:
    """The tree of `text`. Raises `ParseError`.

    With `prefix`, whatever follows the first complete expression is ignored. HTCondor does that
    even without it when the outermost operator is a conditional: `a ? b : c) junk` parses. The
    node's `end` tells where the expression stopped.
    """
    value = plain_value(text)
    if value is not None:
        return tree.Literal(0, len(text), value)
    if syntax is Syntax.NEW and not _DEPENDS_ON_SYNTAX.search(text):
        syntax = Syntax.OLD  # so that one parse serves both
    return (_parse_short if len(text) <= _SHORT_TEXT else _parse_long)(text, version, syntax, prefix)


def plain_value(text: str) -> Scalar | None:
    """Return the value of a simple literal, as most attributes are; None if the text needs the parser."""
    if not text.isascii():
        return None
    if len(text) > 1 and text[0] == text[-1] == '"':
        content = text[1:-1]
        return None if '"' in content or "\\" in content or "\0" in content else content
    whole, point, fraction = text.removeprefix("-").partition(".")
    if not whole.isdigit():
        return _PLAIN_WORDS.get(text.lower())
    if point:
        return float(text) if fraction.isdigit() else None
    return int(text) if len(whole) < 19 and (whole[0] != "0" or whole == "0") else None


def _parse(text: str, version: Version, syntax: Syntax, prefix: bool) -> Node:
    from condorlint.classad.token_stream import TokenStream

    try:
        with _PLY_LOCK:
            stream = TokenStream(text, version, syntax, prefix)
            node: Node = _ply_parser().parse(lexer=stream)
    except _Stuck:
        from condorlint.classad.syntax_errors import unexpected_token

        raise unexpected_token(stream) from None
    if len(text) >= MAX_EXPRESSION_NESTING:
        _check_nesting(node)
    if len(text) > _PARSER_LEVELS // 2 and behaves(version, "shallow-parser"):
        _check_parser_levels(node, version)
    return node


_parse_short = lru_cache(maxsize=8192)(_parse)
_parse_long = lru_cache(maxsize=128)(_parse)


def _check_nesting(root: Node) -> None:
    pending = [(root, 1)]
    while pending:
        node, depth = pending.pop()
        if depth > MAX_EXPRESSION_NESTING:
            message = f"the expression is nested more than {MAX_EXPRESSION_NESTING:,} levels deep"
            raise ParseError(message, node.start, node.end)
        below = depth if isinstance(node, tree.Chain) else depth + 1
        pending.extend((child, below) for child in tree.children(node))


def _check_parser_levels(root: Node, version: Version) -> None:
    pending = [(root, _LEVELS_PER_BRACKET)]
    while pending:
        node, levels = pending.pop()
        if levels > _PARSER_LEVELS:
            message = f"the expression is nested more deeply than HTCondor {version} can parse"
            raise ParseError(message, node.start, node.end)
        for index, child in enumerate(tree.children(node)):
            pending.append((child, levels + _levels_down(node, is_first=index == 0)))


def _levels_down(parent: Node, is_first: bool) -> int:
    """Return how many levels deeper HTCondor's parser is in a child of `parent`."""
    if isinstance(parent, (tree.Chain, tree.Selection)):
        return 0
    if isinstance(parent, tree.Unary):
        return 1
    if isinstance(parent, (tree.Conditional, tree.Elvis)):
        return 0 if is_first else 1
    return 0 if is_first and isinstance(parent, tree.Subscript) else _LEVELS_PER_BRACKET


class _Stuck(Exception):
    """No production can take the current token."""


def _stop(_token: object) -> NoReturn:
    raise _Stuck


@cache
def _ply_parser() -> Any:
    from ply.yacc import LRParser

    from condorlint.classad.grammar import PRODUCTIONS
    from condorlint.classad.parser_tables import ACTIONS, GOTOS

    productions = [None, *(_ply_production(rule, action) for rule, action in PRODUCTIONS.items())]
    table = SimpleNamespace(lr_productions=productions, lr_action=ACTIONS, lr_goto=GOTOS)
    return LRParser(table, _stop)


def _ply_production(rule: str, action: Callable[..., Any]) -> SimpleNamespace:
    def reduce(p: Any) -> None:
        result, *symbols = p.slice
        result.value = action(p.lexer, *[symbol.value for symbol in symbols])

    name, _arrow, *right = rule.split()
    return SimpleNamespace(name=name, len=len(right), callable=reduce)


class ExactText(str):
    """Old-syntax text that carries its expression, because it might not parse back to it.

    It never equals a plain string, so a cache keyed by text cannot confuse the two.
    """

    node: Node
    _shape: tuple[object, ...]

    def __new__(cls, text: str, node: Node) -> ExactText:
        self = super().__new__(cls, text)
        self.node, self._shape = node, tree.shape(node)
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExactText) and other._shape == self._shape

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = str.__hash__


def expression_of(text: str, version: Version) -> Node:
    """The tree of an attribute's text. Raises `ParseError`."""
    return text.node if isinstance(text, ExactText) else parse(text, version)
