"""Searching for values that satisfy a formula: propagate, split, and on a conflict jump back to its cause."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.formulas import FALSE, TRUE, Formula, OneOf, bits, rewriter

_HOPELESS = 1_000_000


class TheoryVerdict(NamedTuple):
    accepted: bool
    culprits: int = 0  # the variables whose values caused the rejection; 0 if that is not known


class Theory(Protocol):
    """Tells the search what the variables mean. `domains` holds the values that each can still have."""

    def cost(self, variable: int, domain: int, values: int) -> int:
        """Return the cost of requiring one of `values`; 0 if the best value in `domain` is among them."""

    def contradiction(self, domains: Sequence[int], changed: int) -> int:
        """Variables whose domains cannot all hold, or 0."""

    def judge(self, domains: Sequence[int]) -> TheoryVerdict:
        """Whether the search may end with these domains."""


class _State:
    """The domains and goals at one point of the search.

    Each has its causes: the set of choices, by depth, that it follows from.
    """

    def __init__(self, domains: list[int], causes: list[int], goals: list[tuple[Formula, int]]) -> None:
        self.domains = domains
        self.causes = causes
        self.goals = goals

    def assuming(self, goal: Formula, causes: int) -> _State:
        return _State(self.domains.copy(), self.causes.copy(), [(goal, causes), *self.goals])

    def causes_of(self, variables: int) -> int:
        found = 0
        for variable in bits(variables):
            found |= self.causes[variable]
        return found

    def settle(self, test: OneOf) -> Formula:
        domain = self.domains[test.variable]
        possible = domain & test.values
        return FALSE if not possible else TRUE if possible == domain else test


def search(goal: Formula, domains: list[int], theory: Theory, budget: Budget) -> bool:
    """Offer `theory` each solution that it has not ruled out, and return whether it accepted one."""
    state = _State(domains.copy(), [0] * len(domains), [(goal, 0)])
    choices: list[tuple[_State, OneOf]] = []
    changed = goal.variables
    while True:
        conflict = _propagate(state, changed, theory, budget)
        changed = 0
        if conflict is None:
            chooser = _Chooser(state.domains, theory, budget)
            unmet = next((each for each, _ in state.goals if chooser.cost(each)), None)
            verdict = theory.judge(state.domains) if unmet is None else TheoryVerdict(False)
            if verdict.accepted:
                return True
            if state.goals and not verdict.culprits:
                test = chooser.test_for(unmet or state.goals[0][0])
                choices.append((state, test))
                state = state.assuming(test, 1 << len(choices) - 1)
                continue
            conflict = state.causes_of(verdict.culprits) if verdict.culprits else (1 << len(choices)) - 1
        if not conflict:
            return False
        depth = conflict.bit_length() - 1
        state, test = choices[depth]
        del choices[depth:]
        state = state.assuming(OneOf(test.variable, ~test.values), conflict ^ 1 << depth)


def _propagate(state: _State, changed: int, theory: Theory, budget: Budget) -> int | None:
    """Narrow the domains by all that the goals force. Returns the causes of a conflict, if there is one."""
    all_changed = 0
    while True:
        budget.spend(1 + len(state.goals))
        simplify = rewriter(state.settle, changed, budget)
        remaining: list[tuple[Formula, int]] = []
        forced = []
        for goal, causes in state.goals:
            if goal.variables & changed:
                causes |= state.causes_of(goal.variables & changed)
                goal = simplify(goal)
            if goal is FALSE:
                return causes
            required = goal.parts if not isinstance(goal, OneOf) and goal.is_all else (goal,)
            for part in required:
                if isinstance(part, OneOf):
                    forced.append((part, causes))
                else:
                    remaining.append((part, causes))
        state.goals = remaining
        if not forced:
            culprits = theory.contradiction(state.domains, all_changed)
            return state.causes_of(culprits) if culprits else None
        changed = 0
        for test, causes in forced:
            state.domains[test.variable] &= test.values
            state.causes[test.variable] |= causes
            if not state.domains[test.variable]:
                return state.causes[test.variable]
            changed |= test.variables
        all_changed |= changed


class _Chooser:
    """Finds the test to assume next: one on the cheapest way to satisfy a goal."""

    def __init__(self, domains: Sequence[int], theory: Theory, budget: Budget) -> None:
        self._domains = domains
        self._theory = theory
        self._budget = budget
        self._costs: dict[Formula, int] = {}

    def cost(self, formula: Formula) -> int:
        cost = self._costs.get(formula)
        if cost is None:
            self._budget.spend(1)
            if isinstance(formula, OneOf):
                domain = self._domains[formula.variable]
                is_possible = domain & formula.values  # Joining two tests can leave no value.
                cost = (
                    self._theory.cost(formula.variable, domain, formula.values) if is_possible else _HOPELESS
                )
            else:
                costs = [self.cost(part) for part in formula.parts]
                cost = sum(costs) if formula.is_all else min(costs)
            self._costs[formula] = cost
        return cost

    def test_for(self, formula: Formula) -> OneOf:
        while not isinstance(formula, OneOf):
            formula = (max if formula.is_all else min)(formula.parts, key=self.cost)
        return formula
