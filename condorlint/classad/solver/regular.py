"""Reading the regular part of PCRE, for subjects that have no line break."""

from __future__ import annotations

import re
import string
from enum import Enum
from typing import NamedTuple, Union


def byte_set(members: bytes | range) -> int:
    return sum(1 << byte for byte in set(members))


ANY_BYTE = byte_set(range(1, 256)) & ~byte_set(b"\n")
UPPER = byte_set(string.ascii_uppercase.encode())
LOWER = byte_set(string.ascii_lowercase.encode())
CASE_DISTANCE = ord("a") - ord("A")
_DIGITS = byte_set(string.digits.encode())
_WORD = UPPER | LOWER | _DIGITS | byte_set(b"_")
_SPACE = byte_set(string.whitespace.encode())
_ESCAPED_SETS = {"d": _DIGITS, "w": _WORD, "s": _SPACE, "D": ~_DIGITS, "W": ~_WORD, "S": ~_SPACE}
_NAMED_SETS = {
    "alpha": UPPER | LOWER,
    "alnum": UPPER | LOWER | _DIGITS,
    "digit": _DIGITS,
    "lower": LOWER,
    "upper": UPPER,
    "space": _SPACE,
    "word": _WORD,
}
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


class Anchor(Enum):
    START = "^"
    END = "$"


class Concatenation(NamedTuple):
    parts: tuple[Regular, ...]


class Alternatives(NamedTuple):
    parts: tuple[Regular, ...]


class Repeat(NamedTuple):
    part: Regular
    least: int
    most: int | None


Regular = Union[int, Anchor, Concatenation, Alternatives, Repeat]  # an int is a set of bytes
_EMPTY = Concatenation(())


def read_pattern(pattern: bytes, caseless: bool) -> tuple[Regular, bool]:
    """Return the pattern as a `Regular`, and whether that is exact.

    One that is not exact only serves to suggest strings that may match.
    """
    text = pattern.decode("latin-1")
    reader = _Reader(text.removeprefix("(?i)"), caseless or text.startswith("(?i)"))
    return reader.choice(), reader.exact and reader.offset == len(reader.text)


class _Reader:
    def __init__(self, text: str, caseless: bool) -> None:
        self.text = text
        self.offset = 0
        self.exact = True
        self._caseless = caseless

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.DOTALL).match(self.text, self.offset)
        if match:
            self.offset = match.end()
        return match

    def choice(self) -> Regular:
        branches = [self._sequence()]
        while self._take(r"\|"):
            branches.append(self._sequence())
        return Alternatives(tuple(branches))

    def _sequence(self) -> Regular:
        parts = []
        while self.offset < len(self.text) and self.text[self.offset] not in "|)":
            part = self._item()
            if repeat := self._take(r"(?:([*+?])|\{([0-9]{1,5})(,?)([0-9]{0,5})\})\??"):
                sign, least, comma, most = repeat.groups()
                if sign:
                    part = Repeat(part, *_REPEATS[sign])
                else:
                    part = Repeat(part, int(least), int(most) if most else None if comma else int(least))
            parts.append(part)
        return Concatenation(tuple(parts))

    def _item(self) -> Regular:
        if anchor := self._take(r"(\^|\\A)|\$|\\[zZ]"):
            return Anchor.START if anchor[1] else Anchor.END
        if group := self._take(r"\((?:\?:|\?P?<[A-Za-z_]\w*>|(\?<?[=!])|(\?[a-zA-Z>|-]*:?))?"):
            inner = self.choice()
            closed = self._take(r"\)")
            self.exact &= bool(closed) and group.lastindex is None
            return _EMPTY if group[1] else inner
        if self._take(r"\."):
            return ANY_BYTE
        if opening := self._take(r"\[(\^?)"):
            members = self._folded(self._class_members())
            return ANY_BYTE & (~members if opening[1] else members)
        if self._take(r"[*+?{]"):  # a possessive repeat, a verb, or a brace that versions read differently
            self.exact = False
            return _EMPTY
        members = self._single()
        return ANY_BYTE & self._folded(members) if members else _EMPTY

    def _class_members(self) -> int:
        self.exact &= not self.text.startswith((":", ".", "="), self.offset)
        members = self._class_item()
        while not self._take(r"\]"):
            if self.offset == len(self.text):
                self.exact = False
                break
            members |= self._class_item()
        return members

    def _class_item(self) -> int:
        if named := self._take(r"\[:(\^?\w*):\]"):
            self.exact &= named[1] in _NAMED_SETS
            return _NAMED_SETS.get(named[1], 0)
        low = self._single()
        if not self._take(r"-(?!\])"):
            return low
        high = self._single()
        if 0 < low <= high and not low & (low - 1) and not high & (high - 1):
            return 2 * high - low
        self.exact = False
        return low | high

    def _single(self) -> int:
        """The bytes that the next character or escape stands for; none if that is not known."""
        match = self._take(r"\\x([0-9A-Fa-f]{2})|\\([0-9A-Za-z])|\\?(.)")
        if match and match[1]:
            return 1 << int(match[1], 16)
        if match and match[3] and match[0] != "\\":
            return 1 << ord(match[3])
        members = _ESCAPED_SETS.get(match[2], 0) if match else 0
        self.exact &= members != 0
        return members

    def _folded(self, members: int) -> int:
        if not self._caseless:
            return members
        return members | (members & UPPER) << CASE_DISTANCE | (members & LOWER) >> CASE_DISTANCE
