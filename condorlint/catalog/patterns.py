"""Families of names, written with `<NAME>` (the site's choice), `<SUBSYS>` (a daemon) and `<N>` (digits)."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from condorlint.catalog.daemons import SUBSYSTEMS

_PLACEHOLDER = r"<(NAME|SUBSYS|N)>"


class PatternMatch(NamedTuple):
    pattern: str
    parts: tuple[tuple[str, str], ...]
    """Each placeholder (`NAME`, `SUBSYS` or `N`) with the text that filled it, spelt as it was given."""


def is_pattern(name: str) -> bool:
    return "<" in name


def is_broad(pattern: str) -> bool:
    """Whether the pattern is so open that misspellings of other names fit it too."""
    return pattern.startswith("<NAME>") or pattern.endswith("<NAME>") or "<SUBSYS>_<NAME>" in pattern


class Patterns:
    """Finds the most specific pattern that a name fits, ignoring case."""

    def __init__(self, patterns: Iterable[str]) -> None:
        # Patterns are indexed by their longest fixed word, so that few are ever tried or compiled.
        self._by_word: dict[str, list[tuple[int, str]]] = {}
        for rank, pattern in enumerate(sorted(patterns, key=_specificity, reverse=True)):
            fixed = (word for word in pattern.upper().split("_") if not is_pattern(word))
            self._by_word.setdefault(max(fixed, key=len, default=""), []).append((rank, pattern))

    def match(self, name: str, daemons: Collection[str] = ()) -> PatternMatch | None:
        """Return the most specific pattern that `name` fits. `<SUBSYS>` may also be one of `daemons`."""
        upper = name.upper()
        words = {"", *upper.split("_")}
        for _, pattern in sorted(each for word in words for each in self._by_word.get(word, ())):
            start, end = _fixed_ends(pattern)
            if upper.startswith(start) and upper.endswith(end) and (found := _match(pattern, name, daemons)):
                return found
        return None


@cache
def _fixed_ends(pattern: str) -> tuple[str, str]:
    return pattern.partition("<")[0].upper(), pattern.rpartition(">")[2].upper()


def _match(pattern: str, name: str, daemons: Collection[str]) -> PatternMatch | None:
    subsystems: frozenset[str] = frozenset()
    if "<SUBSYS>" in pattern:
        padded = f"_{name.upper()}_"
        subsystems = frozenset(
            _subsystems_in(padded).union(each for each in daemons if each.upper() in padded)
        )
        if not subsystems:
            return None
    found = _compile(pattern, subsystems).fullmatch(name)
    return found and PatternMatch(pattern, tuple(zip(re.findall(_PLACEHOLDER, pattern), found.groups())))


def _subsystems_in(padded: str) -> set[str]:
    by_word = _subsystems_by_first_word()
    return {each for word in padded.split("_") for each in by_word.get(word, ()) if f"_{each}_" in padded}


@cache
def _subsystems_by_first_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in SUBSYSTEMS:
        found.setdefault(name.partition("_")[0], []).append(name)
    return found


def _specificity(pattern: str) -> tuple[int, int]:
    # `<SUBSYS>` counts as fixed text, because few names can fill it.
    fixed = pattern.replace("<NAME>", "").replace("<N>", "0")
    return len(fixed), -pattern.count("<NAME>")


@lru_cache(maxsize=512)
def _compile(pattern: str, subsystems: frozenset[str]) -> re.Pattern[str]:
    longest_first = sorted(subsystems, key=len, reverse=True)
    groups = {"NAME": ".+?", "N": "[0-9]+", "SUBSYS": "|".join(map(re.escape, longest_first))}
    return re.compile(re.sub(_PLACEHOLDER, lambda found: f"({groups[found[1]]})", pattern), re.IGNORECASE)
