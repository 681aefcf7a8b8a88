"""Reading a long dump quickly, by learning the attributes that its ads have.

The ads of one queue share most names, and list them in one order, which is usually that of the alphabet.
So one regular expression, with an optional part for each name, can check a whole ad and find all its
values. Nothing is built for an attribute that nobody asks for.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from heapq import heappop, heappush
from itertools import compress
from operator import lt
from typing import Any, NamedTuple

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.texts import LITERALS

_EXPRESSION = ""  # the kind of any value that is none of the literals
_ABSENT = "(){0}"  # a last group that never takes part, to stand for any name that is not a column
_MAX_COLUMNS = 2_000
_FIRST_PATIENCE = 32  # ads read the slow way before a pattern is worth compiling


class Notation(NamedTuple):
    """How one form of file writes an ad's attributes, as regular expressions."""

    attribute: Callable[[str, str], str]  # given its name, and the pattern of its value
    literals: Mapping[str, str]  # those of `LITERALS` that the form writes in its own way
    any_value: str  # What it matches must still be checked.


class AdLayout:
    """One regular expression that matches all attributes of an ad, with an optional part for each column.

    A column is an attribute's name, with the kinds of value that were seen for it.
    """

    def __init__(self, columns: dict[str, tuple[str, set[str]]], notation: Notation) -> None:
        self.keys = list(columns)
        self.names = [columns[key][0] for key in self.keys]
        self.groups = {key: group for group, key in enumerate(self.keys, 1)}
        self.unchecked: list[int] = []  # the groups that take any value
        parts = []
        for key, group in self.groups.items():
            name, kinds = columns[key]
            if _EXPRESSION in kinds:
                self.unchecked.append(group)
                value = notation.any_value
            else:
                value = "|".join(notation.literals.get(kind, kind) for kind in sorted(kinds))
            parts.append(f"(?:{notation.attribute(name, f'({value})')}|)")
        self.match = re.compile("".join(parts) + _ABSENT).match
        self.groups_of = lru_cache(maxsize=256)(self._groups_of)

    def _groups_of(self, keys: tuple[str, ...]) -> tuple[int, ...]:
        absent = len(self.groups) + 1
        return tuple(self.groups.get(key, absent) for key in keys)


class MatchedAd(Ad):
    """An ad whose values stay in the regular expression's match until `entries` is first used."""

    def __init__(self, layout: AdLayout, match: re.Match[str]) -> None:
        self._layout = layout
        self._match: re.Match[str] | None = match

    @cached_property
    def entries(self) -> dict[str, Entry]:  # type: ignore[override]
        entries, self._match = self.copy().entries, None
        return entries

    def copy(self) -> Ad:
        if self._match is None:
            return super().copy()
        values = self._values(self._match)
        return Ad(dict(compress(zip(self._layout.keys, zip(self._layout.names, values)), values)))

    def _values(self, match: re.Match[str]) -> Sequence[Any]:
        return match.groups()

    def text(self, name: str) -> str | None:
        if self._match is None:
            return super().text(name)
        group = self._layout.groups.get(name.lower())
        return None if group is None else self._match[group]

    def texts(self, keys: tuple[str, ...]) -> Sequence[str | None]:
        if self._match is None:
            return super().texts(keys)
        groups = self._layout.groups_of(keys)
        return self._match.group(*groups) if len(groups) > 1 else [self._match[each] for each in groups]

    def __contains__(self, name: str) -> bool:
        return self.text(name) is not None


class LayoutLearner:
    """Extends `layout` to fit the ads that had to be read the slow way, at ever longer intervals."""

    def __init__(self, notation: Notation) -> None:
        self._notation = notation
        self.layout = AdLayout({}, notation)
        self._columns: dict[str, tuple[str, set[str]]] = {}
        self._kind_of = re.compile("|".join(f"({each})" for each in LITERALS)).fullmatch
        self._followers: dict[str, set[str]] = {}  # the keys that were seen next after each
        self._is_sorted_only = False  # Once ads disagree on the order, only sorted ones are learnt.
        self._widened = False
        self._misfits = 0
        self._patience = _FIRST_PATIENCE

    def watch(self, entries: dict[str, Entry]) -> None:
        keys = list(entries)
        if len(self._columns) + len(keys) > _MAX_COLUMNS:
            return
        if self._is_sorted_only and not all(map(lt, keys, keys[1:])):
            return
        for key, follower in zip(keys, keys[1:]):
            if follower not in self._followers.setdefault(key, set()):
                self._followers[key].add(follower)
                self._widened = True
        for key, (name, text) in entries.items():
            literal = self._kind_of(text)
            kind = LITERALS[literal.lastindex - 1] if literal and literal.lastindex else _EXPRESSION
            kinds = self._columns.setdefault(key, (name, set()))[1]
            if kind not in kinds:
                kinds.add(kind)
                self._widened = True
        self._misfits += 1
        if self._widened and self._misfits >= self._patience:
            self._widen()

    def _widen(self) -> None:
        order = _in_order(self._columns, self._followers)
        if len(order) < len(self._columns):
            self._is_sorted_only, self._followers = True, {}
            order = sorted(self._columns)
        self.layout = AdLayout({key: self._columns[key] for key in order}, self._notation)
        self._widened, self._misfits = False, 0
        self._patience *= 2


def _in_order(keys: Iterable[str], followers: dict[str, set[str]]) -> list[str]:
    """Sort the keys so that each comes before its followers, and otherwise by the alphabet.

    Where the followers form a cycle, the result lacks some keys.
    """
    waiting = Counter(key for each in followers.values() for key in each)
    ready = sorted(key for key in keys if not waiting[key])
    order = []
    while ready:
        order.append(heappop(ready))
        for key in followers.get(order[-1], ()):
            waiting[key] -= 1
            if not waiting[key]:
                heappush(ready, key)
    return order
