"""The printf formats that `$INT`, `$REAL` and `$STRING` take."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.source.errors import LimitError

_MAX_WIDTH_DIGITS = 4
_FORMAT = re.compile(
    r"(?P<before>(?:[^%]|%%)*)%(?P<flags>[-+ #0']*)(?P<width>(?:[1-9][0-9]*)?)(?P<precision>(?:\.[0-9]*)?)"
    r"(?P<length>[hlLqjzt]*)(?P<letter>[diouxXcfFeEgGs])(?P<after>.*)",
    re.DOTALL,
)


class Format(NamedTuple):
    before: str
    flags: str
    width: str
    precision: str
    length: str
    letter: str
    after: str

    @property
    def takes(self) -> type:
        return str if self.letter == "s" else float if self.letter in "fFeEgG" else int

    def apply(self, value: int | float | str) -> str:
        flags = self.flags.replace("'", "")
        if isinstance(value, int):
            text = self._integer(value, flags)
        else:
            text = f"%{flags}{self.width}{self.precision}{self.letter}" % value
        return self.before.replace("%%", "%") + text + self.after.replace("%%", "%")

    def _integer(self, value: int, flags: str) -> str:
        bits = 8 if self.letter == "c" else {"": 32, "h": 16, "hh": 8}.get(self.length, 64)
        value %= 2**bits
        if self.letter not in "di":
            flags = flags.replace("+", "").replace(" ", "")
        elif value >= 2 ** (bits - 1):
            value -= 2**bits
        if self.precision:
            flags = flags.replace("0", "")
        text: str = f"%{flags}{self.width}{self.precision}{self.letter}" % value
        return text.replace("0o", "0")


def parse_format(text: str) -> Format | None:
    match = _FORMAT.fullmatch(text)
    if match is None:
        return None
    if any(len(match[part].lstrip(".0")) > _MAX_WIDTH_DIGITS for part in ("width", "precision")):
        raise LimitError(f"a format is wider than the limit of {10**_MAX_WIDTH_DIGITS - 1:,} characters")
    return Format(**match.groupdict())
