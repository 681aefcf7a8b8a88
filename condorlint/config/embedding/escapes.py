"""Backslash escapes, as `printf`, `echo -e`, `$'...'` and Terraform's strings have them."""

from __future__ import annotations

import re

from condorlint.config.embedding.writes import unknown
from condorlint.source.traced import Traced

_ESCAPE = re.compile(r"\\(?:[0-7]{1,4}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}


def unescaped(text: Traced, quotes: str = "") -> Traced:
    """Return `text` with its escapes resolved. A backslash before one of `quotes` is dropped too."""
    parts = []
    settled = 0
    for found in _ESCAPE.finditer(text.text):
        start, end = found.span()
        letter = found[0][1]
        if letter in _LETTERS:
            meant = Traced.at(text.span(start, end), _LETTERS[letter])
        elif letter in "\\" + quotes:
            meant = text.slice(start + 1, end)
        elif end - start > 2 or letter in "01234567abcefv":
            meant = unknown(text, start, end)
        else:
            continue
        parts += [text.slice(settled, start), meant]
        settled = end
    return Traced.join([*parts, text.slice(settled)])


def without(text: Traced, pattern: str) -> Traced:
    """Return `text` with every match of `pattern` cut out."""
    parts = []
    settled = 0
    for found in re.finditer(pattern, text.text):
        parts.append(text.slice(settled, found.start()))
        settled = found.end()
    return Traced.join([*parts, text.slice(settled)])
