"""The printf formats that `$INT`, `$REAL` and `$STRING` take."""

from __future__ import annotations

import math
import re
from typing import NamedTuple

from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.source.errors import LimitError

_MAX_WIDTH_DIGITS = 4
_FORMAT = (
    r"(?s)(?P<before>(?:[^%]|%%)*)%(?P<flags>[-+ #0']*)(?P<width>(?:[1-9][0-9]*)?)"
    r"(?P<precision>(?:\.[0-9]*)?)(?P<length>[hlLqjzt]*)(?P<letter>[diouxXcfFeEgGs])(?P<after>.*)"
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
            is_finite = isinstance(value, float) and math.isfinite(value)
            form = (
                f"%{flags if is_finite else flags.replace('0', '')}{self.width}{self.precision}{self.letter}"
            )
            data = to_bytes(value) if isinstance(value, str) else value
            text = from_bytes(form.encode() % data)  # widths count bytes
        return self.before.replace("%%", "%") + text + self.after.replace("%%", "%")

    def _integer(self, value: int, flags: str) -> str:
        bits = 8 if self.letter == "c" else {"": 32, "h": 16, "hh": 8}.get(self.length, 64)
        value %= 2**bits
        prefix = ""
        if self.letter in "di":
            if value >= 2 ** (bits - 1):
                value -= 2**bits
            prefix = "-" if value < 0 else next((sign for sign in "+ " if sign in flags), "")
        elif self.letter in "xX" and "#" in flags and value:
            prefix = "0" + self.letter
        digits: str = f"%{self.letter}" % abs(value)
        if self.precision:
            digits = digits.lstrip("0").zfill(int(self.precision[1:] or 0))
        if self.letter == "o" and "#" in flags and not digits.startswith("0"):
            digits = "0" + digits
        width = int(self.width or 0)
        if "-" in flags:
            return (prefix + digits).ljust(width)
        if "0" in flags and not self.precision:
            digits = digits.zfill(width - len(prefix))
        return (prefix + digits).rjust(width)


def parse_format(text: str) -> Format | None:
    match = re.fullmatch(_FORMAT, text)
    if match is None:
        return None
    if any(len(match[part].lstrip(".0")) > _MAX_WIDTH_DIGITS for part in ("width", "precision")):
        raise LimitError(f"a format is wider than the limit of {10**_MAX_WIDTH_DIGITS - 1:,} characters")
    return Format(**match.groupdict())
