"""Families of names, written with `<NAME>` (the site's choice), `<SUBSYS>` (a daemon) and `<N>` (digits)."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from functools import lru_cache

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.source.tuples import NamedTuple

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
        ordered = sorted(patterns, key=_specificity, reverse=True)
        self._entries = [
            (each.partition("<")[0].upper(), each.rpartition(">")[2].upper(), each) for each in ordered
        ]
        self._by_initial: dict[str, list[tuple[str, str, str]]] = {}

    def match(self, name: str, daemons: Collection[str] = ()) -> PatternMatch | None:
        """`daemons` are further names that `<SUBSYS>` may stand for."""
        upper = name.upper()
        for prefix, suffix, pattern in self._starting_with(upper[:1]):
            # The fixed ends rule out nearly every pattern, so that few are ever compiled.
            if (
                upper.endswith(suffix)
                and upper.startswith(prefix)
                and (found := _match(pattern, name, daemons))
            ):
                return found
        return None

    def _starting_with(self, initial: str) -> list[tuple[str, str, str]]:
        if initial not in self._by_initial:
            self._by_initial[initial] = [each for each in self._entries if each[0][:1] in ("", initial)]
        return self._by_initial[initial]


def _match(pattern: str, name: str, daemons: Collection[str]) -> PatternMatch | None:
    subsystems: frozenset[str] = frozenset()
    if "<SUBSYS>" in pattern:
        upper = name.upper()
        subsystems = frozenset(each for each in SUBSYSTEMS.union(daemons) if each.upper() in upper)
        if not subsystems:
            return None
    found = _compile(pattern, subsystems).fullmatch(name)
    return found and PatternMatch(pattern, tuple(zip(re.findall(_PLACEHOLDER, pattern), found.groups())))


def _specificity(pattern: str) -> tuple[int, int]:
    # A daemon's name pins down about as much as a word of fixed text does.
    fixed = pattern.replace("<NAME>", "").replace("<N>", "0")
    return len(fixed), -pattern.count("<NAME>")


@lru_cache(maxsize=512)
def _compile(pattern: str, subsystems: frozenset[str]) -> re.Pattern[str]:
    longest_first = sorted(subsystems, key=len, reverse=True)
    groups = {"NAME": ".+?", "N": "[0-9]+", "SUBSYS": "|".join(map(re.escape, longest_first))}
    return re.compile(re.sub(_PLACEHOLDER, lambda found: f"({groups[found[1]]})", pattern), re.IGNORECASE)
