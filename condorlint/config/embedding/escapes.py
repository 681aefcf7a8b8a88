"""Backslash escapes, as `printf`, `echo -e`, `$'...'` and Terraform's strings have them."""

from __future__ import annotations

import re
from collections.abc import Callable

from condorlint.config.embedding.writes import unknown
from condorlint.source.traced import Traced

_ESCAPE = re.compile(r"\\(?:[0-7]{1,4}|x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{4}|.)", re.DOTALL)
_LETTERS = {"n": "\n", "t": "\t", "r": "\r"}


def unescaped(text: Traced, quotes: str = "") -> Traced:
    """Return `text` with its escapes resolved. A backslash before one of `quotes` is dropped too."""

    def meant(found: re.Match[str]) -> Traced | None:
        start, end = found.span()
        letter = found[0][1]
        if letter in _LETTERS:
            return Traced.at(text.span(start, end), _LETTERS[letter])
        if letter in "\\" + quotes:
            return text.slice(start + 1, end)
        return unknown(text, start, end) if end - start > 2 or letter in "01234567abcefv" else None

    return replaced(text, _ESCAPE, meant)


def without(text: Traced, pattern: str) -> Traced:
    """Return `text` with every match of `pattern` cut out."""
    return replaced(text, pattern, lambda _found: Traced())


def unknown_at(text: Traced, pattern: str) -> Traced:
    """Return `text` with a hole for every match of `pattern`."""
    return replaced(text, pattern, lambda found: unknown(text, *found.span()))


def replaced(
    text: Traced, pattern: str | re.Pattern[str], meant: Callable[[re.Match[str]], Traced | None]
) -> Traced:
    """Return `text` with what `meant` gives in place of each match. One that it gives None for stays."""
    parts = []
    settled = 0
    for found in re.finditer(pattern, text.text):
        if (new := meant(found)) is not None:
            parts += [text.slice(settled, found.start()), new]
            settled = found.end()
    return Traced.join([*parts, text.slice(settled)])
