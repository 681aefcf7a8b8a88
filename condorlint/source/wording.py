"""Counts and lists of names, as messages give them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

_MAX_NAMES = 8


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(names: Iterable[str]) -> str:
    """Join names as `A`, `A and B` or `A, B and C`. A long list is cut short."""
    names = list(names)
    if len(names) > _MAX_NAMES:
        names[_MAX_NAMES - 1 :] = [f"{len(names) - _MAX_NAMES + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def first_few(names: Sequence[str], most: int, separator: str = ", ", link: str = "and") -> str:
    """Join at most `most` names, and count the rest."""
    more = f" {link} {len(names) - most:,} more" if names[most:] else ""
    return separator.join(names[:most]) + more
