"""The message for a syntax error: what the parser found, and what it expected."""

from __future__ import annotations

import re
import unicodedata

from condorlint.classad.lexer import OPERAND_ENDS, Token
from condorlint.classad.parser import ParseError
from condorlint.classad.token_stream import Opener, TokenStream
from condorlint.source.characters import CURLY_QUOTES, shorten

_LONGEST_QUOTATION = 43
_DASHES = "‐‑‒–—−"
_FOREIGN_OPERATORS = {"===": "=?=", "!==": "=!=", "=>": ">=", "=<": "<=", "<>": "!=", "=!": "!=", "=?": "=?="}
_FOREIGN_WORDS = {"and": "&&", "or": "||", "not": "!"}
_STRAY_CHARACTERS = {
    "#": "`#` does not start a comment inside an expression: put the comment on a line of its own",
    "$": "found `$`, which is not part of any expression: no macro is expanded here",
    "\\": "found a stray `\\`: it continues a line only as the line's last character",
}


def unexpected_token(stream: TokenStream) -> ParseError:
    error = _describe(stream)
    error.beside_hole = "HOLE" in (stream.previous.kind, stream.current.kind)
    return error


def _describe(stream: TokenStream) -> ParseError:
    found = stream.current
    if found.kind == "BAD" and found.value:
        return ParseError(found.value, found.start, found.end)
    if found.kind == "END":
        return _early_end(stream)
    return _foreign_operator(stream) or _known_slip(stream) or _plain_mismatch(stream)


def _at(token: Token, message: str) -> ParseError:
    return ParseError(message, token.start, token.end)


def _quoted(stream: TokenStream, token: Token) -> str:
    return f"`{shorten(stream.text[token.start : token.end], _LONGEST_QUOTATION)}`"


def _early_end(stream: TokenStream) -> ParseError:
    last = stream.previous
    if last.kind == "START":
        return ParseError("expected an expression, found nothing", 0, len(stream.text))
    if stream.openers and (last.kind in OPERAND_ENDS or last is stream.openers[-1].token):
        return _unclosed(stream.openers[-1], "the end of the expression")
    return _at(last, f"expected {_expectation(stream)}, found the end of the expression")


def _unclosed(opener: Opener, found: str) -> ParseError:
    fault = "has no second branch" if opener.closer == ":" else "is never closed"
    return _at(opener.token, f"this `{opener.token.kind}` {fault}: expected `{opener.closer}`, found {found}")


def _foreign_operator(stream: TokenStream) -> ParseError | None:
    """Return an error if the fault is an operator of another language, such as `<>` or `and`."""
    text, found, last = stream.text, stream.current, stream.previous
    for start in (last.start, found.start):
        for wrong, right in (*_FOREIGN_OPERATORS.items(), ("**", "pow(a, b)"), ("??", "?:")):
            end = start + len(wrong)
            if text.startswith(wrong, start) and end > found.start:
                return ParseError(f"`{wrong}` is not an operator: write `{right}`", start, end)
    if text[: last.end].lower().split()[-2:] == ["is", "not"]:
        return _at(last, "`is not` is not an operator: write `isnt`")
    for token in (found, last):
        if token.kind == "NAME" and token.value.lower() in _FOREIGN_WORDS:
            return _at(
                token, f"`{token.value}` is not an operator: write `{_FOREIGN_WORDS[token.value.lower()]}`"
            )
    return None


def _known_slip(stream: TokenStream) -> ParseError | None:
    text, found, last = stream.text, stream.current, stream.previous
    if found.kind == "BAD":
        return _at(found, _stray_character(text[found.start]))
    if last.kind == "LITERAL" and found.kind in ("NAME", "LITERAL"):
        number = text[last.start : found.end]
        if re.fullmatch(r"(?i)-?[0-9.]+(?: ?[KMGTP]i?B?|B)", number):
            message = (
                f"`{number}` has a unit suffix: expected a plain number, or a product such as `4 * 1024`"
            )
            return ParseError(message, last.start, found.end)
    if found.kind == "=" and last.kind in OPERAND_ENDS:
        return _at(found, "a single `=` does not compare: expected `==` or `=?=`")
    if found.kind in ("NOT", "SIGN") and last.kind == "ELVIS":
        return _at(found, f"the value after `?:` cannot start with `{found.value}`: put it in parentheses")
    if found.kind == ":" and last.kind not in (*OPERAND_ENDS, ".") and _is_in_branch(stream):
        message = f"expected {_expectation(stream)}, found `:`; HTCondor silently drops the unfinished branch"
        return _at(found, message)
    if found.kind in (")", "]", "}") and not stream.openers:
        return _at(found, f"this `{found.kind}` closes nothing: expected {_expectation(stream)}")
    if (
        found.kind in (")", "]", "}")
        and last.kind in OPERAND_ENDS
        and found.kind != stream.openers[-1].closer
    ):
        return _unclosed(stream.openers[-1], f"`{found.kind}`")
    return None


def _is_in_branch(stream: TokenStream) -> bool:
    return any(opener.closer == ":" for opener in stream.openers)


def _stray_character(char: str) -> str:
    if char in _STRAY_CHARACTERS:
        return _STRAY_CHARACTERS[char]
    if char in CURLY_QUOTES:
        return f'found the curly quote `{char}`: expected a straight `"`'
    if char in _DASHES:
        return f"found the typographic dash `{char}`: expected a plain `-`"
    if "\udc80" <= char <= "\udcff":
        return f"found the byte 0x{ord(char) & 0xFF:02X}, which is allowed only inside a string"
    if char.isprintable():
        return f"found `{char}`, which is allowed only inside a string"
    name = unicodedata.name(char, "control character").lower()
    return f"found an invisible {name} (U+{ord(char):04X}): expected an ordinary space"


def _plain_mismatch(stream: TokenStream) -> ParseError:
    return _at(stream.current, f"expected {_expectation(stream)}, found {_quoted(stream, stream.current)}")


def _expectation(stream: TokenStream) -> str:
    last = stream.previous
    opener = stream.openers[-1] if stream.openers else None
    in_ad = opener is not None and opener.closer == "]" and not opener.after_operand
    if last.kind == "START":
        return "a value"
    if last.kind == "." or (in_ad and last.kind in ("[", ";")):
        return f"an attribute name after `{last.kind}`"
    if last.kind not in OPERAND_ENDS:
        return f"a value after {_quoted(stream, last)}"
    if opener is None:
        return "an operator or the end of the expression"
    if in_ad:
        is_name = last.kind == "NAME" and stream.text[: last.start].rstrip().endswith(("[", ";"))
        return f"`=` after {_quoted(stream, last)}" if is_name else "an operator, `;` or `]`"
    has_items = opener.closer == "}" or (opener.closer == ")" and opener.after_operand)
    return f"an operator{', `,`' if has_items else ''} or `{opener.closer}`"
