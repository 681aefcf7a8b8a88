"""Keeping users' text as text: nothing in it may steer a terminal or break a line of a report."""

from __future__ import annotations

import re

from condorlint.source.holes import reveal

# Controls, line and paragraph separators, direction overrides, and bytes that were not UTF-8.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_SHORT_FORMS = {"\n": "\\n", "\r": "\\r", "\t": " "}


def visible(text: str) -> str:
    """`text` on one line, with holes by their labels and anything unprintable as an escape."""
    return text if text.isascii() and text.isprintable() else _UNSAFE.sub(_escape, reveal(text))


def inert(text: str) -> str:
    """`visible`, and safe in a CI log too: a runner takes `##[` anywhere in a line as a command."""
    return visible(text).replace("##[", "## [")


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return _SHORT_FORMS.get(match[0]) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def unicode_text(text: str) -> str:
    """`text` for a format that has its own escapes but takes only valid Unicode."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", reveal(text))


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
