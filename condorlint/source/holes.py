"""Holes: stretches of text whose content is unknown, such as `$ENV(X)` or a template variable.

A hole is part of an ordinary string, so it survives expansion, splitting and parsing. Each byte of
its subject is written as a high surrogate, a code point that decoding a file never produces, and one more
gives its kind. A hole therefore contains no space, quote or `$`, and no input can be mistaken for one.
"""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache


class HoleKind(Enum):
    """Why something is unknown. That decides what would make it known."""

    OTHER = 0
    MACRO = 1  # The subject is its text, such as `$ENV(X)`.
    TAG = 2  # of a template or a script
    HOST_FACT = 3  # The subject is a knob that HTCondor detects.
    UNDECIDED_KNOB = 4  # The subject is a knob that a conditional of unknown truth sets.
    FUNCTION = 5  # The subject is the name of a library's function.
    USER_MAP = 6
    LOST_TO_EXPAND = 7  # by `condor_config_val -dump -expand`
    PACKAGE = 8  # Only a copy of HTCondor-CE's files has it.
    BACK_END = 9  # It depends on the batch system of a CE.


_FIRST_BYTE, _FIRST_KIND = 0xD800, 0xD900
_KINDS = f"{chr(_FIRST_KIND)}-{chr(_FIRST_KIND + len(HoleKind) - 1)}"
HOLE_CHARS = f"\ud800-{_KINDS[-1]}"  # for use inside a regular expression's [...]
_ANY = re.compile(f"[{HOLE_CHARS}]")
_HOLE = re.compile(f"[\ud800-\ud8ff]+[{_KINDS}]?|[{_KINDS}]")
_FORMS = {HoleKind.HOST_FACT: "$({})", HoleKind.UNDECIDED_KNOB: "$({})", HoleKind.FUNCTION: "{}()"}


class HoleLabel(str):
    """What reports show for a hole. It keeps the hole's kind and subject while it travels as text."""

    kind: HoleKind
    subject: str


def hole_label(subject: str, kind: HoleKind = HoleKind.OTHER) -> HoleLabel:
    """Return the label of an unknown. A `subject` that is already a label stays as it is."""
    if isinstance(subject, HoleLabel):
        return subject
    label = HoleLabel(_FORMS.get(kind, "{}").format(subject))
    label.kind, label.subject = kind, subject
    return label


def hole(subject: str, kind: HoleKind = HoleKind.OTHER) -> str:
    """Return text that stands for something unknown. Reports show it as `hole_label` of the same."""
    return _spelt(subject.subject, subject.kind) if isinstance(subject, HoleLabel) else _spelt(subject, kind)


def macro_hole(name: str) -> str:
    """Return the hole for a `$(name)` whose value is not known."""
    return hole(f"$({name})", HoleKind.MACRO)


def has_hole(text: str) -> bool:
    return not text.isascii() and _ANY.search(text) is not None


def hole_labels(text: str) -> list[str]:
    """Return the label of each distinct hole in `text`, in order."""
    return [] if text.isascii() else list(dict.fromkeys(map(_label, _HOLE.findall(text))))


def hole_ranges(text: str) -> list[tuple[int, int]]:
    return [] if text.isascii() else [match.span() for match in _HOLE.finditer(text)]


def reveal(text: str) -> str:
    """Return `text` with each hole replaced by its label."""
    return text if text.isascii() else _HOLE.sub(lambda match: _label(match[0]), text)


@lru_cache(maxsize=256)  # Every load of a configuration makes the holes for the facts of the host.
def _spelt(subject: str, kind: HoleKind) -> str:
    spelling = reveal(subject).encode("utf-8", "replace")
    return "".join(chr(_FIRST_BYTE + byte) for byte in spelling) + chr(_FIRST_KIND + kind.value)


@lru_cache(maxsize=256)
def _label(text: str) -> HoleLabel:
    codes = list(map(ord, text))
    kind = HoleKind(codes.pop() - _FIRST_KIND if codes[-1] >= _FIRST_KIND else 0)  # A slice can lose it.
    return hole_label(bytes(code - _FIRST_BYTE for code in codes).decode("utf-8", "replace"), kind)
