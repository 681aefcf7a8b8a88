"""The wildcards of users and host names in access lists."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.classad.strings import lower
from condorlint.source.holes import HOLE_CHARS, has_hole


class Wildcard(NamedTuple):
    """Only the first `*` is a wildcard, and a second one at the very end. Case is ignored."""

    head: str
    tail: str | None  # None if there is no `*`
    is_open_ended: bool  # The tail may occur anywhere after the head.

    @classmethod
    def of(cls, pattern: str, anchors_tail: bool = True) -> Wildcard:
        """`anchors_tail` is the switch `wildcard-tails-are-anchored`."""
        head, star, tail = folded(pattern).partition("*")
        if not star:
            return cls(head, None, False)
        return cls(head, tail.removesuffix("*"), not tail or tail.endswith("*") or not anchors_tail)

    def matches(self, text: str) -> bool | None:
        """Return None if that turns on the holes in either. Two holes with one label are the same text."""
        text = folded(text)
        if self._matches(text):
            return True
        if not has_hole(self.head + (self.tail or "") + text):
            return False
        return None if self._may_match(text) else False

    def _matches(self, text: str) -> bool:
        if self.tail is None:
            return text == self.head
        rest = text[len(self.head) :]
        return text.startswith(self.head) and (
            self.tail in rest if self.is_open_ended else rest.endswith(self.tail)
        )

    def _may_match(self, text: str) -> bool:
        """Compare what is known at the two ends."""
        mine = _known_parts(self.head) + ([] if self.tail is None else _known_parts(self.tail))
        theirs = _known_parts(text)
        if not (mine[0].startswith(theirs[0]) or theirs[0].startswith(mine[0])):
            return False
        return self.is_open_ended or mine[-1].endswith(theirs[-1]) or theirs[-1].endswith(mine[-1])


def folded(text: str) -> str:
    """Return `text` in lower case, with its holes kept."""
    return re.sub(f"[^{HOLE_CHARS}]+", lambda match: lower(match[0]), text) if has_hole(text) else lower(text)


def _known_parts(text: str) -> list[str]:
    return re.split(f"[{HOLE_CHARS}]+", text)
