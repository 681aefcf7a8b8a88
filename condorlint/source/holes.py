"""Holes: stretches of text whose content is unknown, such as `$ENV(X)` or a template variable.

A hole is part of an ordinary string, so it survives expansion, splitting and parsing. Each byte of
its label is written as a high surrogate, a code point that decoding a file never produces. A hole
therefore contains no space, quote or `$`, and no input can be mistaken for one.
"""

from __future__ import annotations

import re
from functools import lru_cache

HOLE_CHARS = "\ud800-\ud900"  # for use inside a regular expression's [...]
_BASE = 0xD800
_END = "\ud900"
_ANY = re.compile(f"[{HOLE_CHARS}]")
_HOLE = re.compile(f"[\ud800-\ud8ff]+{_END}?|{_END}")


@lru_cache(maxsize=256)  # Every load of a configuration makes the holes for the facts of the host.
def hole(label: str) -> str:
    """Return text that stands for something unknown. Reports show it as `label`."""
    spelling = reveal(label).encode("utf-8", "replace")
    return "".join(chr(_BASE + byte) for byte in spelling) + _END


def has_hole(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def hole_labels(text: str) -> list[str]:
    """Return the label of each distinct hole in `text`, in order."""
    return [] if text.isascii() else list(dict.fromkeys(map(_label, _HOLE.finditer(text))))


def hole_ranges(text: str) -> list[tuple[int, int]]:
    return [] if text.isascii() else [match.span() for match in _HOLE.finditer(text)]


def reveal(text: str) -> str:
    """Return `text` with each hole replaced by its label."""
    return text if text.isascii() else _HOLE.sub(_label, text)


def _label(match: re.Match[str]) -> str:
    return bytes(ord(char) - _BASE for char in match.group().rstrip(_END)).decode("utf-8", "replace")
