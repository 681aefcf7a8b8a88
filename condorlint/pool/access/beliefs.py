"""Yes, no or unknown, with what that rests on."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from condorlint.source.certainty import CERTAIN, Certainty, Doubt


class Belief(NamedTuple):
    """A `value` with doubts is a best guess. None is no guess at all, and always has doubts."""

    value: bool | None
    certainty: Certainty = CERTAIN

    @classmethod
    def doubted(cls, value: bool | None, doubt: Doubt) -> Belief:
        return cls(value, Certainty((doubt,)))

    def is_surely(self, value: bool) -> bool:
        return self.value is value and self.certainty.is_certain

    @property
    def negated(self) -> Belief:
        return self if self.value is None else Belief(not self.value, self.certainty)

    def resting_on(self, certainty: Certainty) -> Belief:
        return Belief(self.value, self.certainty | certainty)


YES, NO = Belief(True), Belief(False)


def any_of(beliefs: Iterable[Belief]) -> Belief:
    """One sure yes settles it, whatever the others rest on."""
    seen = []
    for belief in beliefs:
        if belief.is_surely(True):
            return YES
        if not belief.is_surely(False):
            seen.append(belief)
    if guess := next((each for each in seen if each.value), None):
        return guess
    value = None if any(each.value is None for each in seen) else False
    return Belief(value, Certainty.joined(each.certainty for each in seen))


def all_of(beliefs: Iterable[Belief]) -> Belief:
    return any_of(belief.negated for belief in beliefs).negated
