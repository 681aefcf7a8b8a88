"""Escaping users' text, so that it cannot control a terminal or break a line of a report."""

from __future__ import annotations

import re
import sys

from condorlint.report.ci_guard import defused
from condorlint.source.holes import reveal

# Controls, line and paragraph separators, direction overrides, and bytes that were not UTF-8.
_UNSAFE = "[\x00-\x1f\x7f-\x9f\u200b-\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
_SURROGATE = "[\ud800-\udfff]"
_SHORT_FORMS = {"\n": "\\n", "\r": "\\r", "\t": " "}


def visible(text: str) -> str:
    """Return `text` on one line, with holes shown by their labels and unprintable characters escaped."""
    return text if text.isascii() and text.isprintable() else re.sub(_UNSAFE, _escape, reveal(text))


def inert(text: str) -> str:
    """Like `visible`, but also break up what a CI runner would take as a command."""
    return defused(visible(text))


def _escape(match: re.Match[str]) -> str:
    code = ord(match[0])
    if 0xDC80 <= code <= 0xDCFF:
        code -= 0xDC00
    return _SHORT_FORMS.get(match[0]) or (f"\\x{code:02x}" if code < 0x100 else f"\\u{code:04x}")


def unicode_text(text: str) -> str:
    """Return `text` as valid Unicode, for a format that does its own escaping."""
    return text if text.isascii() else re.sub(_SURROGATE, "\ufffd", reveal(text))


def fence_for(text: str, least: int) -> str:
    """Return the backticks that keep `text` inside Markdown's code."""
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def markdown_code(line: str) -> str:
    """Return a line that is already escaped as Markdown's inline code."""
    fence, padding = fence_for(line, 1), " " if line.strip("` ") != line or not line else ""
    return f"{fence}{padding}{line}{padding}{fence}"


def write_line(text: str) -> None:
    """Print `text` as exactly one line of standard output."""
    sys.stdout.write(visible(text) + "\n")


def as_sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:].rstrip('.')}."
