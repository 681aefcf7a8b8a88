"""Finding a string that passes some tests and fails others."""

from __future__ import annotations

from condorlint.classad.solver.automata import Automaton, find_string
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.domains import Domain
from condorlint.classad.solver.languages import equal_to
from condorlint.classad.strings import from_bytes, lower, to_bytes

Demands = tuple[tuple[Automaton, bool], ...]


class StringFinder:
    """Finds strings that meet demands, and caches them. A result of None proves that there is none."""

    def __init__(self, budget: Budget) -> None:
        self._budget = budget
        self._found: dict[Demands, str | None] = {}
        self._equalities: dict[tuple[str, bool], Automaton] = {}

    def anywhere(self, demands: Demands) -> str | None:
        self._budget.spend(len(demands))
        if demands not in self._found:
            found = find_string(demands, self._budget)
            self._found[demands] = None if found is None else from_bytes(found)
        return self._found[demands]

    def in_cell(self, domain: Domain, cell: int, demands: Demands) -> str | None:
        """Return a string of `cell` that meets the demands, or None.

        `cell` is that of all other strings, or that of a constant's other spellings.
        """
        sample = str(domain.values[cell])
        if all(automaton.matches(to_bytes(sample)) == wanted for automaton, wanted in demands):
            return sample
        if cell != domain.other_strings:
            excluded = ((self._equal_to(text, False), False) for text in domain.spellings[lower(sample)])
            return self.anywhere(((self._equal_to(sample, True), True), *demands, *excluded))
        while (found := self.anywhere(demands)) is not None and lower(found) in domain.spellings:
            demands += ((self._equal_to(found, True), False),)
        return found

    def _equal_to(self, text: str, caseless: bool) -> Automaton:
        if (text, caseless) not in self._equalities:
            self._equalities[text, caseless] = equal_to(to_bytes(text), caseless, self._budget)
        return self._equalities[text, caseless]
