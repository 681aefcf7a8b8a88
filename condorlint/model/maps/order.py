"""Which earlier line of a map takes a principal, and which lines no principal gets as far as.

A pattern with look-around or back references is called unreachable only behind a catch-all or its own copy.
"""

from __future__ import annotations

from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.solver.automata import Automaton, find_string
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.languages import equal_to
from condorlint.classad.solver.regular import read_pattern
from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.model.maps.flaws import MapFlaw, MapFlawKind, Weight, quoted
from condorlint.pool.access.clients import PRINCIPAL_FORMS

_GRAM = 6  # characters
_COMPILING_STEPS = 400
_MATCHING_STEPS = 4
_MAX_HIDERS = 8  # of one line
_MAX_SHOWN = 3

_Pattern = tuple[int, LineMatcher, list[str]]  # its position, and the texts that every match holds


class EarlierLines:
    """The lines of one method so far. A principal is tried only on the few that share some text with it.

    Its methods raise `OutOfBudget`.
    """

    def __init__(self, method: str, budget: Budget) -> None:
        self._method = method
        self._budget = budget
        self._count = 0
        self._literals: dict[str, tuple[int, LineMatcher]] = {}
        self._by_gram: dict[str, list[_Pattern]] = {}
        self._others: list[_Pattern] = []
        self._compiled: set[LineMatcher] = set()

    def add(self, line: LineMatcher) -> None:
        self._count += 1
        if line.only is not None:
            self._literals.setdefault(line.only, (self._count, line))
            return
        needles = line.needles
        grams = (
            each[end - _GRAM : end] for each in reversed(needles) for end in range(len(each), _GRAM - 1, -1)
        )
        best: str | None = None
        for gram in grams:
            if best is None or len(self._by_gram.get(gram, ())) < len(self._by_gram[best]):
                best = gram
                if best not in self._by_gram:
                    break
        (self._others if best is None else self._by_gram.setdefault(best, [])).append(
            (self._count, line, needles)
        )

    def matches(self, line: LineMatcher, principal: str) -> bool:
        self.charge_for(line)
        return line.matches(principal)

    def charge_for(self, line: LineMatcher) -> None:
        """Count one match of the line against the budget."""
        if line.needs_compiling:
            self._budget.spend(_MATCHING_STEPS if line in self._compiled else _COMPILING_STEPS)
            self._compiled.add(line)

    def same_literal(self, line: LineMatcher) -> LineMatcher | None:
        """Return the earlier line for the same single principal. That takes nothing from the budget."""
        return self._literals.get(line.only or "", (0, None))[1]

    def taker(self, principal: str) -> LineMatcher | None:
        """Return the first line that matches."""
        last, found = self._literals.get(principal, (self._count + 1, None))
        candidates = list(self._others)
        if self._by_gram:
            grams = {principal[start : start + _GRAM] for start in range(len(principal) - _GRAM + 1)}
            candidates += [each for gram in grams & self._by_gram.keys() for each in self._by_gram[gram]]
        self._budget.spend(len(candidates))
        for position, line, needles in candidates:
            if (
                position < last
                and all(each in principal for each in needles)
                and self.matches(line, principal)
            ):
                last, found = position, line
        return found

    def hiders(self, line: LineMatcher, example: str) -> list[LineMatcher]:
        """Return earlier lines that are proved to take, between them, all that `line` matches."""
        first = self.taker(example)
        if first is None or line.only is not None or _is_same_pattern(first, line):
            return [] if first is None else [first]
        found, budget = [first], self._budget
        if line.regular is None:
            return found if _takes_all(first, budget) else []
        demands = [(Automaton(line.regular, None, budget), True)]
        if form := PRINCIPAL_FORMS.get(self._method):
            demands.append((Automaton(read_pattern(form.pattern.encode(), False)[0], None, budget), True))
        while len(found) <= _MAX_HIDERS and (earlier := _automaton(found[-1], budget)):
            demands.append((earlier, False))
            if not (escaping := find_string(demands, budget)):
                return found
            if (taker := self.taker(from_bytes(escaping))) is None or taker in found:
                break
            found.append(taker)
        return []


def _is_same_pattern(one: LineMatcher, other: LineMatcher) -> bool:
    keys = one.entry.principal, other.entry.principal
    return one.entry.is_pattern and (keys[0].text, keys[0].options) == (keys[1].text, keys[1].options)


def _automaton(line: LineMatcher, budget: Budget) -> Automaton | None:
    if line.only is not None:
        return equal_to(to_bytes(line.only), False, budget)
    return None if line.regular is None else Automaton(line.regular, None, budget)


def _takes_all(line: LineMatcher, budget: Budget) -> bool:
    automaton = _automaton(line, budget)
    return automaton is not None and not find_string([(automaton, False)], budget)


def unreachable(line: LineMatcher, hiders: list[LineMatcher], example: str) -> MapFlaw:
    entry, first = line.entry, hiders[0]
    got, wanted = first.result_for(example) or "", line.result_for(example) or ""
    is_harmless = got == wanted
    place = first.entry.span
    where = f"line {place.line}" if place.file is entry.span.file else place.place
    who = f"{where} matches" if len(hiders) == 1 else f"{where} and {len(hiders) - 1} more match"
    advice = (
        f"move it above {where}" if place.file is entry.span.file else "move it to a file that is read first"
    )
    if is_harmless or first.only is not None or _is_same_pattern(first, line):
        advice = "remove one of them"
    return MapFlaw(
        MapFlawKind.UNREACHABLE,
        entry.principal.span,
        f"this line is never reached: {who} all that it does, and the first match wins",
        f"{quoted(example)} becomes {quoted(got)}"
        + (" either way" if is_harmless else f", not {quoted(wanted)}"),
        advice,
        weight=Weight.SLIGHT if is_harmless else Weight.PROVED,
        related=[(each.entry.principal.span, "matches first") for each in hiders[:_MAX_SHOWN]],
        habit=place.place,
    )
