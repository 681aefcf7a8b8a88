"""Holes: stretches of text whose content is unknown, such as `$ENV(X)` or a template variable.

A hole travels inside an ordinary string, so it survives expansion, splitting and parsing. It is
its label's bytes moved into the high surrogates, which decoding a file never produces: it holds
no space, quote or `$`, and input cannot forge one.
"""

from __future__ import annotations

import re

HOLE_CHARS = "\ud800-\ud900"  # for use inside a regular expression's [...]
_BASE = 0xD800
_END = "\ud900"
_ANY = re.compile(f"[{HOLE_CHARS}]")
_HOLE = re.compile(f"[\ud800-\ud8ff]+{_END}?|{_END}")


def hole(label: str) -> str:
    """Text that stands for something unknown; `label` is how reports show it."""
    spelling = reveal(label).encode("utf-8", "replace")
    return "".join(chr(_BASE + byte) for byte in spelling) + _END


def has_hole(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def hole_labels(text: str) -> list[str]:
    """The label of each distinct hole in `text`, in order."""
    return [] if text.isascii() else list(dict.fromkeys(map(_label, _HOLE.finditer(text))))


def hole_ranges(text: str) -> list[tuple[int, int]]:
    return [] if text.isascii() else [match.span() for match in _HOLE.finditer(text)]


def reveal(text: str) -> str:
    """`text` with each hole replaced by its label."""
    return text if text.isascii() else _HOLE.sub(_label, text)


def _label(match: re.Match[str]) -> str:
    return bytes(ord(char) - _BASE for char in match.group().rstrip(_END)).decode("utf-8", "replace")
