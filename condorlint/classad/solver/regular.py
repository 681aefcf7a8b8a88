"""Reading the regular part of PCRE, for subjects that have no line break."""

from __future__ import annotations

import string
from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple, Union

from condorlint.classad.pcre.characters import members_of, read_class, read_escape
from condorlint.classad.pcre.scanner import PatternError, Scanner, UnsupportedPattern


def byte_set(members: Iterable[int]) -> int:
    return sum(1 << byte for byte in set(members))


ANY_BYTE = byte_set(range(1, 256)) & ~byte_set(b"\n")
_READABLE = f"{string.ascii_lowercase}1234567890,{string.ascii_uppercase}_-{string.punctuation} ".encode()
BYTES_BY_PREFERENCE = bytes(dict.fromkeys([*_READABLE, *range(256)]))
_REPEATS = {"*": (0, None), "+": (1, None), "?": (0, 1)}


def most_readable(members: int) -> int:
    """Return the byte of a set that reads best in an example."""
    return next(byte for byte in BYTES_BY_PREFERENCE if members >> byte & 1)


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
    return reader.choice(), reader.exact and reader.at_end()


class _Reader(Scanner):
    def __init__(self, text: str, caseless: bool) -> None:
        super().__init__(text)
        self.exact = True
        self._caseless = caseless

    def choice(self) -> Regular:
        branches = [self._sequence()]
        while self.take(r"\|"):
            branches.append(self._sequence())
        return Alternatives(tuple(branches))

    def _sequence(self) -> Regular:
        parts = []
        while not self.at_end() and self.text[self.position] not in "|)":
            part = self._item()
            if repeat := self.take(r"(?:([*+?])|\{([0-9]{1,5})(,?)([0-9]{0,5})\})\??"):
                sign, least, comma, most = repeat.groups()
                if sign:
                    part = Repeat(part, *_REPEATS[sign])
                else:
                    part = Repeat(part, int(least), int(most) if most else None if comma else int(least))
            parts.append(part)
        return Concatenation(tuple(parts))

    def _item(self) -> Regular:
        if anchor := self.take(r"(\^|\\A)|\$|\\[zZ]"):
            return Anchor.START if anchor[1] else Anchor.END
        if group := self.take(r"\((?:\?:|\?P?<[A-Za-z_]\w*>|(\?<?[=!])|(\?[a-zA-Z>|-]*:?))?"):
            inner = self.choice()
            closed = self.take(r"\)")
            self.exact &= bool(closed) and group.lastindex is None
            return _EMPTY if group[1] else inner
        if self.take(r"\."):
            return ANY_BYTE
        # These are a possessive repeat, a verb, a brace that versions read differently, and a back reference.
        members = 0 if self.take(r"[*+?{]|\\[1-9]") else ANY_BYTE & self._members()
        self.exact &= members != 0
        return members or _EMPTY

    def _members(self) -> int:
        """Read a class, an escape or a character, and return its bytes; none if they are not known."""
        start = self.position
        try:
            if self.text[start] == "[":
                return byte_set(read_class(self, self._caseless))
            item = read_escape(self, self._caseless) if self.skip("\\") else ord(self.next())
        except (PatternError, UnsupportedPattern):
            if self.text[start] == "[":
                self.position = len(self.text)
            return 0
        return byte_set(members_of(item, self._caseless))
