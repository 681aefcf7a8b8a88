"""Turning the cells and outcomes that the search chose into real values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Callable

from condorlint.classad import tree
from condorlint.classad.solver.atoms import IS_TRUE
from condorlint.classad.solver.encoding import AtomTester, Encoding, OpenTest
from condorlint.classad.solver.formulas import bits
from condorlint.classad.solver.search import TheoryVerdict
from condorlint.classad.solver.strings import Demands, StringFinder
from condorlint.classad.values import UNDEFINED, ListValue, Value

_MOST_REJECTIONS = 30
_MOST_TRIALS = 5_000  # of values, for one group of opaque tests
_ATTRIBUTE_COST = 10
_OPAQUE_COST = 25

_Group = tuple[list[int], list[OpenTest]]  # attributes, and the tests on them


class TooManyRejections(Exception):
    """The search is abandoned, because too many of its solutions gave no witness."""


class WitnessFinder:
    """The `Theory` that turns a solution into values. It accepts them only if `confirm` does."""

    def __init__(
        self,
        encoding: Encoding,
        tester: AtomTester,
        strings: StringFinder,
        confirm: Callable[[dict[str, Value]], bool],
    ) -> None:
        self._encoding = encoding
        self._tester = tester
        self._strings = strings
        self._confirm = confirm
        self.doubts: list[list[OpenTest]] = []  # for each rejected solution, the open tests that it assumed
        self._transparent: dict[int, list[OpenTest]] = {}  # the open tests that are not opaque, by attribute
        for test in encoding.open_tests:
            if not test.atom.opaque:
                self._transparent.setdefault(self._attributes(test)[0], []).append(test)

    def cost(self, variable: int, domain: int, values: int) -> int:
        attributes = self._encoding.domains
        if variable >= len(attributes):
            return _OPAQUE_COST if self._encoding.open_tests[variable - len(attributes)].atom.opaque else 1
        if attributes[variable].rank(domain)[1] & values:
            return 0
        return _ATTRIBUTE_COST + attributes[variable].rank(domain & values)[0]

    def contradiction(self, domains: Sequence[int], changed: int) -> int:
        for attribute, tests in self._transparent.items():
            decided = [test for test in _decided(tests, domains) if test.atom.language]
            variables = 1 << attribute | sum(1 << test.variable for test in decided)
            if decided and variables & changed and self._has_no_string(attribute, decided, domains):
                return variables
        return 0

    def _has_no_string(self, attribute: int, tests: list[OpenTest], domains: Sequence[int]) -> bool:
        domain, cells = self._encoding.domains[attribute], domains[attribute]
        demands = _demands([test for test in tests if not cells & ~test.cells], domains)
        if not demands:
            return False
        if self._strings.anywhere(demands) is None:
            return True
        if cells & ~domain.strings:
            return False
        return all(self._strings.in_cell(domain, cell, demands) is None for cell in bits(cells))

    def judge(self, domains: Sequence[int]) -> TheoryVerdict:
        leant_on = _decided(self._encoding.open_tests, domains)
        values: dict[int, Value] = {}
        for attributes, tests in self._groups([test for test in leant_on if test.atom.opaque]):
            if not self._assign(attributes, tests, domains, values):
                tests += (test for each in attributes for test in self._transparent.get(each, ()))
                culprits = sum(
                    1 << variable for variable in [*attributes, *(test.variable for test in tests)]
                )
                return self._rejection(_decided(tests, domains), culprits)
        names = self._encoding.names
        if self._confirm(
            {names[each]: values[each] for each in sorted(values) if values[each] is not UNDEFINED}
        ):
            return TheoryVerdict(True)
        return self._rejection(leant_on, 0)

    def _rejection(self, tests: list[OpenTest], culprits: int) -> TheoryVerdict:
        self.doubts.append(tests)
        if len(self.doubts) >= _MOST_REJECTIONS:
            raise TooManyRejections
        return TheoryVerdict(False, culprits)

    def _attributes(self, test: OpenTest) -> list[int]:
        return [self._encoding.variable_of[name] for name in test.atom.attributes]

    def _groups(self, tests: list[OpenTest]) -> list[_Group]:
        """All attributes, in groups that no test links, each with its tests."""
        group_of: dict[int, _Group]
        group_of = {attribute: ([attribute], []) for attribute in range(len(self._encoding.names))}
        constant: list[_Group] = [([], [test]) for test in tests if not test.atom.attributes]
        for test in tests:
            attributes = self._attributes(test)
            for other in attributes[1:]:
                group, merged = group_of[attributes[0]], group_of[other]
                if merged is not group:
                    group[0].extend(merged[0])
                    group[1].extend(merged[1])
                    group_of.update(dict.fromkeys(merged[0], group))
            if attributes:
                group_of[attributes[0]][1].append(test)
        return [*constant, *(group for attribute, group in group_of.items() if group[0][0] == attribute)]

    def _assign(
        self, attributes: list[int], tests: list[OpenTest], domains: Sequence[int], values: dict[int, Value]
    ) -> bool:
        """Find values for `attributes` that give `tests` their outcomes, and add them to `values`.

        Return whether that succeeded.
        """
        wanted = _MOST_TRIALS if tests else 1
        candidates = [list(islice(self._candidates(each, domains), wanted)) for each in attributes]
        due: list[list[OpenTest]] = [[] for _ in range(len(attributes) + 1)]  # by how many values they need
        for test in tests:
            due[max((attributes.index(each) + 1 for each in self._attributes(test)), default=0)].append(test)

        def extend(count: int, choices: list[list[Value]], trials: Iterator[int]) -> bool:
            if not all(self._passes(test, domains, values) for test in due[count]):
                return False
            if count == len(attributes):
                return True
            for value, _ in zip(choices[count], trials):
                values[attributes[count]] = value
                if extend(count + 1, choices, trials):
                    return True
            return False

        without_reals = [[value for value in each if type(value) is not float] for each in candidates]
        return any(extend(0, choices, iter(range(_MOST_TRIALS))) for choices in (without_reals, candidates))

    def _passes(self, test: OpenTest, domains: Sequence[int], values: dict[int, Value]) -> bool:
        outcome = self._tester.outcome(test.atom, *(values[each] for each in self._attributes(test)))
        return bool(outcome & domains[test.variable])

    def _candidates(self, attribute: int, domains: Sequence[int]) -> Iterator[Value]:
        domain = self._encoding.domains[attribute]
        decided = _decided(self._transparent.get(attribute, []), domains)
        for cell in domain.by_preference(domains[attribute]):
            self._tester.budget.spend(1)
            value: Value | None = domain.values[cell]
            tests = [test for test in decided if test.cells >> cell & 1]
            if tests and isinstance(value, str):
                value = self._strings.in_cell(domain, cell, _demands(tests, domains))
            elif tests and isinstance(value, ListValue):
                items = (
                    tree.children(test.atom.term)[0] for test in tests if domains[test.variable] == IS_TRUE
                )
                value = ListValue(item for item in items if isinstance(item, tree.Literal))
            if value is not None and all(self._passes(test, domains, {attribute: value}) for test in tests):
                yield value


def _decided(tests: list[OpenTest], domains: Sequence[int]) -> list[OpenTest]:
    return [test for test in tests if domains[test.variable] != test.atom.outcomes]


def _demands(tests: list[OpenTest], domains: Sequence[int]) -> Demands:
    """Return each test's automaton, and whether it must accept.

    Those that must come first, because they rule out the most strings.
    """
    demands = (
        (test.atom.language, domains[test.variable] == IS_TRUE) for test in tests if test.atom.language
    )
    return tuple(sorted(demands, key=lambda demand: not demand[1]))
