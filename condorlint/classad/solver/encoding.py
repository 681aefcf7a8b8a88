"""Restating formulas over atoms as formulas over the cells of attributes.

Where a cell does not settle a test, the test's outcome is a variable of its own. So the result has
a solution whenever some ad satisfies the original, and having none is a proof.
"""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad import tree
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import find_function
from condorlint.classad.solver.atoms import ANY_OUTCOME, IS_BOOLEAN, Atom, outcome_of
from condorlint.classad.solver.automata import find_string
from condorlint.classad.solver.budget import EVALUATION_STEPS, Budget
from condorlint.classad.solver.domains import ABSENT, Domain
from condorlint.classad.solver.formulas import TRUE, Formula, OneOf, all_of, any_of, bits, member, rewriter
from condorlint.classad.solver.hints import expected_types, values_to_try
from condorlint.classad.strings import from_bytes
from condorlint.classad.values import Scalar, Value


class OpenTest(NamedTuple):
    """A test that the cells of its attributes do not settle, so that its outcome is a variable too."""

    atom: Atom
    variable: int
    cells: int  # the cells of its one attribute that do not settle it; -1 for all values


class AtomTester:
    """Evaluates atoms, and remembers the outcomes for later questions."""

    def __init__(self, evaluator: Evaluator, budget: Budget) -> None:
        self.evaluator = evaluator
        self.budget = budget
        self._known: dict[tuple[object, ...], int] = {}
        self._texts: dict[tuple[Value, str], str] = {}

    def outcome(self, atom: Atom, *values: Value) -> int:
        """Return the outcome of `atom` when its attributes have `values`, at the evaluator's time."""
        key = (atom.term, *values, *map(type, values))
        self.budget.spend(1)
        if key not in self._known:
            self.budget.spend(EVALUATION_STEPS + len(atom.constants) // 16)
            texts = dict(zip(atom.attributes, map(self._text_of, values)))
            self._known[key] = outcome_of(self.evaluator.evaluate(atom.term, Ad.of(texts)))
        return self._known[key]

    def _text_of(self, value: Value) -> str:
        """Every domain has the same few samples of the rarer types, which are slow to spell."""
        key = (value, repr(value))  # 1, 1.0 and true are equal in Python.
        if key not in self._texts:
            self._texts[key] = text_of_value(value, self.evaluator.version)
        return self._texts[key]

    def clock_readings(self, atom: Atom) -> list[Scalar]:
        """Return a list of the current time if `atom` may read the clock, and else an empty one."""
        names = (node.name for node in tree.walk(atom.term) if isinstance(node, tree.Call))
        functions = filter(None, (find_function(name, self.evaluator.version) for name in names))
        if all(function.pure for function in functions):
            return []
        now = self.evaluator.evaluate(tree.Call(0, 0, "time", 0, ()))
        return [now] if isinstance(now, int) else []


class Encoding:
    """A goal over cells. Its first variables are the attributes `names`; the rest are `open_tests`."""

    def __init__(self, goal: Formula, atoms: list[Atom], tester: AtomTester) -> None:
        self._tester = tester
        self._atoms = {index: atoms[index] for index in bits(goal.variables)}
        self.names = list(dict.fromkeys(name for atom in self._atoms.values() for name in atom.attributes))
        self.variable_of = {name: variable for variable, name in enumerate(self.names)}
        self.domains = self._domains()
        self.open_tests: list[OpenTest] = []
        self._encoded = {index: self._encode(atom) for index, atom in self._atoms.items()}
        self.goal = rewriter(self._restate, goal.variables, tester.budget)(goal)

    def _domains(self) -> list[Domain]:
        tests: dict[str, list[Atom]] = {name: [] for name in self.names}
        for atom in sorted(self._atoms.values(), key=lambda atom: atom.opaque):
            for name in atom.attributes:
                tests[name].append(atom)
        domains = []
        for name, atoms in tests.items():
            constants = [value for atom in atoms if not atom.opaque for value in atom.constants]
            types = [each for atom in atoms for each in atom.types]
            for atom in atoms:
                if atom.opaque:
                    linked = [other for each in atom.attributes for other in tests[each]]
                    constants += self._guesses(atom, linked)
                    types = types or [each for other in linked for each in other.types]
            domains.append(Domain(constants, expected_types(name, types)))
            self._tester.budget.spend(len(domains[-1].values))
        return domains

    def _guesses(self, atom: Atom, linked: list[Atom]) -> list[Scalar]:
        """Values to try for an opaque atom, given all the tests on its attributes."""
        seeds = [*self._tester.clock_readings(atom), *atom.constants]
        for other in linked:
            example = other.language and find_string([(other.language, True)], self._tester.budget)
            seeds += [from_bytes(example)] if isinstance(example, bytes) else other.constants
        self._tester.budget.spend(len(linked) + len(seeds))
        return values_to_try(seeds, str in atom.types)

    def _encode(self, atom: Atom) -> tuple[dict[int, int], OpenTest | None]:
        """Return the cells on which `atom` has each outcome, and an `OpenTest` for any cells left over."""
        settled: dict[int, int] = {}
        open_cells = -1
        if len(atom.attributes) == 1 and not (atom.opaque and self._tester.clock_readings(atom)):
            domain = self.domains[self.variable_of[atom.attributes[0]]]
            open_cells = 0
            for cells in domain.groups(atom):
                sample = domain.values[cells.bit_length() - 1]
                is_wide = cells & ~domain.exact
                outcome = ANY_OUTCOME if is_wide and atom.opaque else self._tester.outcome(atom, sample)
                may_vary = is_wide and outcome & IS_BOOLEAN and type(sample) in atom.open_types
                if may_vary or outcome == ANY_OUTCOME:
                    open_cells |= cells
                else:
                    settled[outcome] = settled.get(outcome, 0) | cells
        if not open_cells:
            return settled, None
        variable = len(self.names) + len(self.open_tests)
        self.open_tests.append(OpenTest(atom, variable, open_cells))
        return settled, self.open_tests[-1]

    def _restate(self, test: OneOf) -> Formula:
        atom, (settled, open_test) = self._atoms[test.variable], self._encoded[test.variable]
        variables = [self.variable_of[name] for name in atom.attributes]
        if open_test is not None and open_test.cells == -1:
            defined = [OneOf(variable, ~ABSENT) for variable in variables]
            needs_values = not test.values & ANY_OUTCOME & ~IS_BOOLEAN and _passes_undefined_on(atom.term)
            return all_of(OneOf(open_test.variable, test.values), all_of(*defined) if needs_values else TRUE)
        where = member(
            variables[0], sum(cells for outcome, cells in settled.items() if outcome & test.values)
        )
        if open_test is None:
            return where
        return any_of(
            where, all_of(OneOf(variables[0], open_test.cells), OneOf(open_test.variable, test.values))
        )


def _passes_undefined_on(term: tree.Node) -> bool:
    """Whether `term` is neither true nor false when any of its attributes is undefined."""
    return not any(
        (isinstance(node, tree.Call) and node.arguments)
        or isinstance(node, tree.ListNode)
        or (isinstance(node, tree.Chain) and node.operators[0] == "=?=")
        for node in tree.walk(term)
    )
