"""The tokens of the ClassAd language, as PLY rules.

The lexer never fails. What it cannot read becomes a `BAD` token, because HTCondor ignores the text
after a complete expression in some places.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, Callable, NamedTuple, TypeVar

from ply.lex import LexToken, lex

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.functions.c_numbers import leading_number
from condorlint.classad.strings import from_bytes
from condorlint.classad.tree import WORD_OPERATORS, Literal, Syntax
from condorlint.classad.values import ERROR, MAX_INTEGER, MIN_INTEGER, UNDEFINED, Scalar
from condorlint.source.holes import HOLE_CHARS, has_hole

OPERATOR_KINDS = {
    operator: kind
    for kind, operators in {
        "OR": "||",
        "AND": "&&",
        "BIT_OR": "|",
        "BIT_XOR": "^",
        "BIT_AND": "&",
        "EQUALITY": "== != =?= =!=",
        "ORDER": "< <= > >=",
        "SHIFT": "<< >> >>>",
        "SIGN": "+ -",
        "PRODUCT": "* / %",
    }.items()
    for operator in operators.split()
}
_SYMBOL_KINDS = {**OPERATOR_KINDS, "!": "NOT", "~": "NOT", "..": "."}  # Any other symbol is its own kind.
OPERAND_ENDS = frozenset(("LITERAL", "NAME", "HOLE", ")", "]", "}"))

_CONSTANTS: dict[str, Scalar] = {"true": True, "false": False, "undefined": UNDEFINED, "error": ERROR}
_UNITS = {"B": 1.0, "K": 2.0**10, "M": 2.0**20, "G": 2.0**30, "T": 2.0**40}
_ESCAPED = {"a": "\a", "b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v"}

# What follows an opening quote Q. In old syntax, \Q at the end of a line closes the string.
_OLD_BODY = r"[^Q]*(?:(?<=\\)Q(?=[^\n])[^Q]*)*"
_NEW_BODY = r"(?s)[^Q\\]*(?:\\.[^Q\\]*)*"
_OCTAL = r"[0-3][0-7]{0,2}|[4-7][0-7]?"

_Rule = TypeVar("_Rule")


class Token(NamedTuple):
    kind: str
    start: int
    end: int
    value: Any  # the node of a LITERAL, the fault of a BAD token if it is known, otherwise text


def tokens_of(text: str, version: Version, syntax: Syntax) -> Iterator[LexToken]:
    """Return an iterator of PLY tokens, each with a `Token` as its `value`.

    There is only one lexer, so the iterator is valid only until the next call.
    """
    lexer = _lexer()
    lexer.input(text.partition("\0")[0])
    lexer.version, lexer.syntax, lexer.previous_kind = version, syntax, None
    return iter(lexer.token, None)


@cache
def _lexer() -> Any:
    return lex(module=_Rules(), optimize=True, lextab="", reflags=re.ASCII | re.DOTALL)


def _emit(t: LexToken, kind: str, value: object, end: int | None = None) -> LexToken:
    lexer = t.lexer
    if end is not None:
        lexer.lexpos = end
    t.type = lexer.previous_kind = kind
    t.value = Token(kind, t.lexpos, lexer.lexpos, value)
    return t


def _constant(t: LexToken, value: Scalar, end: int | None = None) -> LexToken:
    return _emit(t, "LITERAL", Literal(t.lexpos, end or t.lexer.lexpos, value), end)


def _matching(pattern: str) -> Callable[[_Rule], _Rule]:
    """Give a rule its pattern. PLY's default place for it, the docstring, is lost under `python -OO`."""

    def attach(rule: _Rule) -> _Rule:
        vars(rule)["regex"] = pattern
        return rule

    return attach


class _Rules:
    """PLY tries the rules in the order in which they are written."""

    tokens = ("BAD",)  # An optimised lexer needs the list only to exist.
    t_ignore = " \t\n\r\v\f"

    @_matching(rf"(?:\d+\.)?\w*[{HOLE_CHARS}][\w{HOLE_CHARS}]*(?:\.\d[\w{HOLE_CHARS}]*)?")
    def t_hole(self, t: LexToken) -> LexToken:
        return _emit(t, "HOLE", t.value)

    @_matching(r"[A-Za-z_]\w*")
    def t_word(self, t: LexToken) -> LexToken:
        word = t.value.lower()
        if word in _CONSTANTS:
            return _constant(t, _CONSTANTS[word])
        if word in WORD_OPERATORS:
            return _emit(t, "EQUALITY", WORD_OPERATORS[word])
        return _emit(t, "NAME", t.value)

    @_matching(r"\.\.\d+|-?(?:0[xX][0-9a-fA-F]+\.\d+|0[xX][0-9a-fA-F]*|(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d*)?)")
    def t_number(self, t: LexToken) -> LexToken:
        lexer = t.lexer
        if t.value[0] == "-" and lexer.previous_kind in OPERAND_ENDS:
            return _emit(t, "SIGN", "-", t.lexpos + 1)
        fault = _number_fault(t.value)
        if fault:
            return _emit(t, "BAD", fault)
        number, end = _number(t.value, lexer.version), lexer.lexpos
        unit = lexer.lexdata[end : end + 1].upper()
        if unit in _UNITS and behaves(lexer.version, "number-suffixes"):
            return _emit(
                t, "LITERAL", Literal(t.lexpos, end + 1, number * _UNITS[unit], number, unit), end + 1
            )
        return _constant(t, number)

    @_matching("[\"']")
    def t_quoted(self, t: LexToken) -> LexToken:
        text, quote = t.lexer.lexdata, t.value
        content, end = _read_quoted(text, t.lexpos, t.lexer.syntax)
        if content is None:
            what = "string" if quote == '"' else "quoted name"
            return _emit(t, "BAD", f"this {what} is never closed: expected another `{quote}`")
        if has_hole(content):
            return _emit(t, "HOLE", text[t.lexpos : end], end)
        if "\0" in content:
            return _emit(t, "BAD", "a string cannot hold the escape `\\0`", end)
        return _constant(t, content, end) if quote == '"' else _emit(t, "NAME", content, end)

    @_matching(r"//[^\n]*|/\*(?:.*?\*/)?")
    def t_comment(self, t: LexToken) -> LexToken | None:
        if t.value == "/*":
            return _emit(t, "BAD", "this comment is never closed: expected `*/`")
        return None

    @_matching(r"\?\s*:")
    def t_elvis(self, t: LexToken) -> LexToken:
        if behaves(t.lexer.version, "tight-elvis" if t.value == "?:" else "spaced-elvis-is-tight"):
            return _emit(t, "ELVIS", "?:")
        return _emit(t, "?", "?", t.lexpos + 1)

    @_matching(r"\|\||&&|=[?!]=|[=!<>]=|<<|>>>?|\.\.|[-+*/%|^&<>!~?:;,.=()\[\]{}]")
    def t_symbol(self, t: LexToken) -> LexToken:
        return _emit(t, _SYMBOL_KINDS.get(t.value, t.value), t.value)

    def t_error(self, t: LexToken) -> LexToken:
        return _emit(t, "BAD", None, t.lexpos + 1)


def _number_fault(text: str) -> str | None:
    digits = text.lstrip("-").lower()
    negative = text[0] == "-"  # HTCondor misses a leading zero behind a minus sign.
    if digits.startswith("0x"):
        accepted = "." in digits or (negative and digits != "0x")
        return None if accepted else f"`{text}` is hexadecimal: expected a decimal number"
    if digits[-1] in "e+-":
        return f"`{text}` is an unfinished number: expected digits after the `e`"
    if digits[-1] == "." or ".e" in digits:
        return f"`{text}` is an unfinished number: expected a digit after the point"
    if digits[0] == "0" and len(digits) > 1 and digits.isdigit() and (not negative or max(digits) > "7"):
        return f"`{text}` has a leading zero: expected a number without one"
    return None


def _number(text: str, version: Version) -> int | float:
    digits = text.lstrip("-").lower()
    if digits.startswith("0x"):
        return (leading_number(text) or (0.0,))[0] if "." in digits else 0
    if not digits.isdigit():
        return 0.0 if digits.startswith("..") else float(text)
    magnitude = int(digits.lstrip("0")[:20] or "0")  # Twenty digits are already too many.
    number = -magnitude if text[0] == "-" else magnitude
    nearest = min(max(number, MIN_INTEGER), MAX_INTEGER)
    return nearest if nearest == number or behaves(version, "oversized-integer-saturates") else 0


@cache
def _body_pattern(quote: str, syntax: Syntax) -> re.Pattern[str]:
    return re.compile((_OLD_BODY if syntax is Syntax.OLD else _NEW_BODY).replace("Q", quote))


def _read_quoted(text: str, start: int, syntax: Syntax) -> tuple[str | None, int]:
    """The content of the string or name that opens at `start`, None if it is unclosed, and its end."""
    quote = text[start]
    pieces = []
    while True:
        body = _body_pattern(quote, syntax).match(text, start + 1)
        assert body is not None
        end = body.end() + 1
        if text[end - 1 : end] != quote:
            return None, len(text)
        if syntax is Syntax.OLD:
            return body[0].replace("\\" + quote, quote), end
        pieces.append(body[0])
        start = end
        while start < len(text) and text[start] in _Rules.t_ignore:
            start += 1
        if not text.startswith(quote, start):  # New syntax joins adjacent strings.
            return re.sub(rf"(?s)((?:\\(?:{_OCTAL}))+)|\\(.)", _unescape, "".join(pieces)), end


def _unescape(escape: re.Match[str]) -> str:
    if escape[1] is None:
        return _ESCAPED.get(escape[2], escape[2])
    return from_bytes(bytes(int(code, 8) for code in escape[1].split("\\")[1:]))
