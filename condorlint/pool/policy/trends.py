"""Which way a number moves with the clock, and where a test of it flips."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from typing_extensions import TypeGuard

EPOCH = ""  # the anchor of a time that is not counted from an attribute


class Trend(NamedTuple):
    """A number that never moves against `direction`. With direction 0 it is any value that stands still."""

    direction: int
    slope: float  # per second; unless `is_linear`, only an estimate
    anchors: frozenset[str]  # the date attributes from which it counts the time
    is_linear: bool = True

    def times(self, factor: float) -> Trend:
        if not factor:
            return STEADY
        return Trend(self.direction * sign(factor), self.slope * factor, self.anchors, self.is_linear)

    def rounded(self) -> Trend:
        return self._replace(is_linear=False) if self.direction else self

    def plus(self, other: Trend) -> Trend | None:
        """Return the trend of a sum; None if it can move both ways."""
        slope, anchors = self.slope + other.slope, self.anchors | other.anchors
        if self.is_linear and other.is_linear:
            return Trend(sign(slope), slope, anchors)
        if self.direction * other.direction < 0:
            return None
        return Trend(self.direction or other.direction, slope, anchors, is_linear=False)


STEADY = Trend(0, 0, frozenset())


def sign(number: float) -> int:
    return (number > 0) - (number < 0)


def is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, (int, float)) and math.isfinite(value)


def edge(holds: Callable[[int], bool], start: int, end: int, guess: int) -> int:
    """Return the last time from `start` towards `end`, either way, at which `holds` is still true.

    It is true at `start`, and never true again once it has been false.
    """
    inside, outside = start, end + (1 if end >= start else -1)
    for probe in (guess, guess + 1, guess - 1, guess + 2, guess - 2):
        if min(inside, outside) < probe < max(inside, outside):
            inside, outside = (probe, outside) if holds(probe) else (inside, probe)
    stride = 16  # Near times go first: far ones can make a product overflow, and so come back.
    while abs(outside - inside) > 1:
        room = abs(outside - inside)
        is_open = abs(outside - start) > abs(end - start)
        probe = inside + sign(outside - inside) * min(stride, room - 1 if is_open else room // 2)
        inside, outside = (probe, outside) if holds(probe) else (inside, probe)
        stride *= 16
    return inside
