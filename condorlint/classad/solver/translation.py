"""Translating an expression into formulas that say when it is true, false, undefined and error.

The variables of these formulas are atoms. Conditionals are lifted out of the tests that hold them:
`(a ?: b) > 1` is `a > 1` where `a` is defined, and `b > 1` where it is not.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import product
from typing import Callable, NamedTuple

from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import find_function, is_in_wrong_case, signature_of
from condorlint.classad.solver.atoms import ANY_OUTCOME, OUTCOME_VALUES, Atom, AtomReader, outcome_of
from condorlint.classad.solver.budget import EVALUATION_STEPS, Budget
from condorlint.classad.solver.formulas import FALSE, TRUE, Formula, OneOf, all_of, any_of, negate
from condorlint.classad.solver.runs import shortened_operands
from condorlint.classad.solver.views import FixedAttribute, NameResolver, View
from condorlint.classad.stand_ins import FunctionStandIn
from condorlint.classad.tree import COMPARISONS, Node
from condorlint.classad.unparser import node_of, unparse
from condorlint.classad.values import AdValue, Unknown
from condorlint.source.holes import hole

_MAX_COMBINATIONS = 256
_STEPS_PER_OPERAND = 20
_NEGATIONS = {"!=": "==", "=!=": "=?="}
# These functions use only the values of a list's items. Others may use the list's text.
_OVER_ITEMS = frozenset(("member", "identicalmember", "size", "sum", "avg", "min", "max", "regexpmember"))
_UNREPEATABLE = frozenset(("random", "eval"))
# The result of these functions depends on more than the values of their arguments.
_REFLECTIVE = _UNREPEATABLE | {"unparse", "unresolved", "countmatches", "evalineachcontext", "sloteval"}

Case = tuple[Formula, Node]  # a condition, and the term that gives the value when it holds


class CircularReference(Exception):
    """A fixed attribute, named by the argument, refers to itself."""


class Outcomes(NamedTuple):
    true: Formula
    false: Formula
    undefined: Formula
    error: Formula

    def negated(self) -> Outcomes:
        return self._replace(true=self.false, false=self.true)

    def cases(self) -> list[Case]:
        return [
            (when, tree.Literal(0, 0, value))
            for when, value in zip(self, OUTCOME_VALUES)
            if when is not FALSE
        ]


def _either(parts: Sequence[Outcomes]) -> Outcomes:
    """Return the outcomes of joining `parts` with `||`. Halving the chain keeps the formulas shallow."""
    if len(parts) == 1:
        return parts[0]
    left, right = _either(parts[: len(parts) // 2]), _either(parts[len(parts) // 2 :])
    true = any_of(left.true, all_of(negate(left.error), right.true))
    error = any_of(left.error, all_of(negate(left.true), right.error))
    false = all_of(left.false, right.false)
    return Outcomes(true, false, all_of(negate(true), negate(error), negate(false)), error)


class Translator:
    """Translates expressions to formulas, and collects their `atoms`. Equal tests share an atom."""

    def __init__(self, evaluator: Evaluator, base: Ad, budget: Budget) -> None:
        self.atoms: list[Atom] = []
        self._evaluator = evaluator
        self._version = evaluator.version
        self._budget = budget
        self._names = NameResolver(base, self._version)
        self._reader = AtomReader(self._version, budget)
        self._tests: dict[object, Outcomes] = {}
        self._definitions: dict[FixedAttribute, list[Case]] = {}
        self._expanding: set[FixedAttribute] = set()
        self._unseen: dict[object, Node] = {}

    def outcomes(self, node: Node, view: View) -> Outcomes:
        node = tree.without_parentheses(node)
        if isinstance(node, tree.Unary) and node.operator == "!":
            return self.outcomes(node.operand, view).negated()
        if isinstance(node, tree.Chain) and node.operators[0] in ("||", "&&"):
            operands = shortened_operands(node)
            self._budget.spend(len(node.operands) + _STEPS_PER_OPERAND * len(operands))
            parts = [self.outcomes(each, view) for each in operands]
            if node.operators[0] == "||":
                return _either(parts)
            return _either([part.negated() for part in parts]).negated()
        return self._outcomes_of_cases(self._cases(node, view))

    def _outcomes_of_cases(self, cases: list[Case]) -> Outcomes:
        if len(cases) == 1:
            return self._test(cases[0][1])
        tests = [(when, self._test(term)) for when, term in cases]
        return Outcomes(*(any_of(*(all_of(when, test[index]) for when, test in tests)) for index in range(4)))

    def _test(self, term: Node) -> Outcomes:
        if isinstance(term, tree.Chain) and term.operators[0] in _NEGATIONS:
            return self._test(tree.Chain(0, 0, term.operands, (_NEGATIONS[term.operators[0]],))).negated()
        if isinstance(term, tree.Literal):
            return Outcomes(*(TRUE if outcome_of(term.value) >> index & 1 else FALSE for index in range(4)))
        key = tree.shape(term)
        if key not in self._tests:
            self._budget.spend(len(key))
            self.atoms.append(self._reader.read(term))
            self._tests[key] = Outcomes(*(OneOf(len(self.atoms) - 1, 1 << index) for index in range(4)))
        return self._tests[key]

    def _cases(self, node: Node, view: View) -> list[Case]:
        """Return the terms that can give `node` its value, each with its condition. Exactly one holds."""
        self._budget.spend(1)
        node = tree.without_parentheses(node)
        if isinstance(node, tree.Literal):
            return [(TRUE, node)]
        if isinstance(node, tree.Reference):
            return self._reference(node, view)
        if isinstance(node, tree.Conditional) or tree.is_if_then_else(node):
            return self._conditional(node, view)
        if isinstance(node, tree.Elvis):
            return self._elvis(node, view)
        if isinstance(node, tree.Call):
            return self._call(node, view)
        if isinstance(node, tree.ListNode) and all(isinstance(item, tree.Literal) for item in node.items):
            return [(TRUE, node)]
        if isinstance(node, tree.Subscript):
            return self._apply(node, view, lambda base, index: tree.Subscript(0, 0, base, index))
        if isinstance(node, tree.Unary) and node.operator != "!":
            operator = node.operator
            return self._apply(node, view, lambda operand: tree.Unary(0, 0, operator, operand))
        if isinstance(node, tree.Chain) and node.operators[0] not in ("&&", "||"):
            return self._chain(node, view)
        if isinstance(node, (tree.Unary, tree.Chain)):
            return self.outcomes(node, view).cases()
        return self._unseen_value(node, view)

    def _reference(self, node: tree.Reference, view: View) -> list[Case]:
        meaning = self._names.meaning(node, view)
        if meaning is None:
            return self._unseen_value(node, view)
        if isinstance(meaning, Node):
            return [(TRUE, meaning)]
        if meaning not in self._definitions:
            if meaning in self._expanding:
                raise CircularReference(node.name)
            self._expanding.add(meaning)
            try:
                self._definitions[meaning] = self._cases(*meaning)
            finally:
                self._expanding.remove(meaning)
        return self._definitions[meaning]

    def _conditional(self, node: Node, view: View) -> list[Case]:
        condition, then, otherwise = tree.children(node)
        test = self.outcomes(condition, view)
        cases = _under(test.true, self._cases(then, view)) + _under(test.false, self._cases(otherwise, view))
        return self._merged(cases + test._replace(true=FALSE, false=FALSE).cases())

    def _elvis(self, node: tree.Elvis, view: View) -> list[Case]:
        preferred = self._cases(node.preferred, view)
        tests = [(when, term, self._is_undefined(term)) for when, term in preferred]
        kept = [case for when, term, missing in tests for case in _under(negate(missing), [(when, term)])]
        falls_back = any_of(*(all_of(when, missing) for when, _, missing in tests))
        return self._merged(kept + _under(falls_back, self._cases(node.fallback, view)))

    def _is_undefined(self, term: Node) -> Formula:
        if isinstance(term, tree.Reference):  # Testing its truth would suggest that it is a boolean.
            return self._test(tree.Call(0, 0, "isUndefined", 0, (term,))).true
        return self._test(term).undefined

    def _chain(self, node: tree.Chain, view: View) -> list[Case]:
        if node.operators[0] not in COMPARISONS:
            return self._apply(node, view, lambda *operands: tree.Chain(0, 0, operands, node.operators))
        cases: list[Case] | None = self._cases(node.operands[0], view)
        for operator, operand in zip(node.operators, node.operands[1:]):
            cases = cases and self._combine([cases, self._cases(operand, view)], _binary(operator))
        return cases or self._unseen_value(node, view)

    def _call(self, node: tree.Call, view: View) -> list[Case]:
        name = node.name.lower()
        function = find_function(node.name, self._version)
        if function is None and (stand_in := self._evaluator.stand_in_for(node)):
            return self._stand_in(stand_in, node, view)
        if function is None or not function.accepts(len(node.arguments)):
            failure = self._evaluator.evaluate(node)
            if outcome_of(failure) != ANY_OUTCOME:
                return [(TRUE, node_of(failure, self._version))]
        if not function or name in _REFLECTIVE or is_in_wrong_case(node.name, self._version):
            return self._unseen_value(node, view)
        arguments = [
            self._apply(each, view, lambda *items: tree.ListNode(0, 0, items))
            if name in _OVER_ITEMS and isinstance(each, tree.ListNode)
            else self._cases(each, view)
            for each in node.arguments
        ]
        cases = self._combine(arguments, lambda *terms: tree.Call(0, 0, function.name, 0, terms))
        return cases or self._unseen_value(node, view)

    def _stand_in(self, stand_in: FunctionStandIn, node: tree.Call, view: View) -> list[Case]:
        """A stand-in that reads only its arguments is tried on values, as a built-in function is."""
        parts = list(tree.walk(stand_in.node))
        names = {each.name.lower() for each in parts if isinstance(each, tree.Call)}
        if stand_in.free_names or names & {"time", *_REFLECTIVE} or not all(map(self._is_repeatable, parts)):
            return self._unseen_value(node, view)
        return self._apply(node, view, lambda *terms: tree.Call(0, 0, stand_in.name, 0, terms))

    def _apply(self, node: Node, view: View, build: Callable[..., Node]) -> list[Case]:
        operands = [self._cases(each, view) for each in tree.children(node)]
        return self._combine(operands, build) or self._unseen_value(node, view)

    def _combine(self, operands: list[list[Case]], build: Callable[..., Node]) -> list[Case] | None:
        """The cases of an operation on the values of `operands`; None if there would be too many."""
        operands = [self._decided(cases) for cases in operands]
        if math.prod(map(len, operands)) > max([_MAX_COMBINATIONS, *map(len, operands)]):
            return None
        cases = []
        for combination in product(*operands):
            self._budget.spend(len(combination))
            when = all_of(*(when for when, _ in combination))
            if when is not FALSE:
                cases.append((when, self._folded(build(*(term for _, term in combination)))))
        return self._merged(cases)

    def _decided(self, cases: list[Case]) -> list[Case]:
        """`cases`, with each test among them replaced by its possible results."""
        decided = []
        for when, term in cases:
            decided += _under(when, self._test(term).cases()) if self._is_test(term) else [(when, term)]
        return self._merged(decided)

    def _is_test(self, term: Node) -> bool:
        if isinstance(term, tree.Call):
            function = find_function(term.name, self._version)
            return function is not None and signature_of(function).returns == {bool}
        return isinstance(term, tree.Chain) and term.operators[0] in COMPARISONS

    def _folded(self, term: Node) -> Node:
        """The value of `term`, if that is a constant."""
        if isinstance(term, tree.ListNode) or not all(map(tree.is_constant, tree.children(term))):
            return term
        self._budget.spend(EVALUATION_STEPS)
        trace = self._evaluator.trace(term)
        if trace.used_clock or isinstance(trace.value, (Unknown, AdValue)):
            return term
        return node_of(trace.value, self._version)

    def _merged(self, cases: list[Case]) -> list[Case]:
        if len(cases) == 1:
            return cases
        alike: dict[object, tuple[list[Formula], Node]] = {}
        for when, term in cases:
            key = tree.shape(term)
            self._budget.spend(len(key))
            alike.setdefault(key, ([], term))[0].append(when)
        return [(any_of(*whens), term) for whens, term in alike.values()]

    def _unseen_value(self, node: Node, view: View) -> list[Case]:
        """Return a hole that stands for a value which the solver cannot work out.

        Two expressions share a hole only if they must have the same value.
        """
        is_repeatable = all(map(self._is_repeatable, tree.walk(node)))
        key = (tree.shape(node), view) if is_repeatable else len(self._unseen)
        if key not in self._unseen:
            text = hole(unparse(node)) + str(len(self._unseen))
            self._unseen[key] = tree.Hole(0, 0, text)
        return [(TRUE, self._unseen[key])]

    def _is_repeatable(self, node: Node) -> bool:
        if isinstance(node, tree.Call):
            return (
                node.name.lower() not in _UNREPEATABLE and find_function(node.name, self._version) is not None
            )
        return not isinstance(node, tree.Hole)


def _under(condition: Formula, cases: Iterable[Case]) -> list[Case]:
    narrowed = ((all_of(condition, when), term) for when, term in cases)
    return [case for case in narrowed if case[0] is not FALSE]


def _binary(operator: str) -> Callable[[Node, Node], Node]:
    return lambda left, right: tree.Chain(0, 0, (left, right), (operator,))
