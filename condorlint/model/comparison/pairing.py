"""Pairing the items of two sides off against each other."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_T = TypeVar("_T")


def unmatched(items: Iterable[_T], others: Iterable[_T], key: Callable[[_T], Hashable]) -> list[_T]:
    """Return the `items` that are left when each of the `others` has cancelled one with its key."""
    available = Counter(map(key, others))
    left = []
    for item in items:
        own = key(item)
        available[own] -= 1
        if available[own] < 0:
            left.append(item)
    return left
