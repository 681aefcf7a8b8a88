"""Finding an ad that meets some conditions, or proving that there is none.

Conditions become formulas over atoms (`translation`), and those become formulas over finitely many
cells of values (`domains`, `encoding`). A `search` solves them, and `witnesses` picks actual values.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.solver.atoms import ANY_OUTCOME, IS_TRUE, outcome_of
from condorlint.classad.solver.budget import EVALUATION_STEPS, Budget, OutOfBudget
from condorlint.classad.solver.encoding import AtomTester, Encoding, OpenTest
from condorlint.classad.solver.formulas import Formula, all_of, negate
from condorlint.classad.solver.memory import current_memory, question_key
from condorlint.classad.solver.questions import Answer, Condition, Impossible, Undecided, Viewpoint, Witness
from condorlint.classad.solver.search import search
from condorlint.classad.solver.strings import StringFinder
from condorlint.classad.solver.translation import CircularReference, Translator
from condorlint.classad.solver.views import MY_PREFIX, TARGET_PREFIX, View
from condorlint.classad.solver.witnesses import TooManyRejections, WitnessFinder
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.tree import Hole, Node, walk
from condorlint.classad.unparser import unparse
from condorlint.classad.values import Value
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError
from condorlint.source.holes import hole_labels

_MOST_TO_MINIMISE = 40  # attributes; each costs a check of all conditions
_CHARS_PER_STEP = 16
_LONGEST_QUOTE = 80


class Solver:
    """Answers a series of questions about one ad, and reuses its work on each expression.

    The attributes of `base` are fixed; one that must be absent has the value `undefined` there.
    """

    def __init__(self, evaluator: Evaluator, base: Ad | None = None, budget: Budget | None = None) -> None:
        self.budget = budget or Budget()
        self._evaluator = evaluator
        self._base = base or Ad()
        self._translator = Translator(evaluator, self._base, self.budget)
        self._tester = AtomTester(evaluator, self.budget)
        self._strings = StringFinder(self.budget)
        self._truths: dict[tuple[Node, View], Formula] = {}

    def solve(self, conditions: Iterable[Condition]) -> Answer:
        listed = list(conditions)
        try:
            self.budget.start_question()
            return self._answer(listed)
        except OutOfBudget:
            return Undecided("the analysis ran out of its budget", out_of_budget=True)
        except CircularReference as circle:
            return Undecided(f"{circle} refers to itself")
        except InputError as error:
            return Undecided(error.cause)

    def _answer(self, conditions: Sequence[Condition]) -> Answer:
        memory = current_memory.get()
        question = memory and question_key(self._evaluator, self._base, conditions)
        if memory and question and (known := memory.recall(question)):
            self.budget.spend(known.steps)
            return known.answer
        left = self.budget.left
        answer = with_deep_stack(lambda: self._solve(conditions))
        if memory and question:
            memory.keep(question, answer, left - self.budget.left)
        return answer

    def _solve(self, conditions: Sequence[Condition]) -> Answer:
        encoding = Encoding(all_of(*map(self._goal, conditions)), self._translator.atoms, self._tester)
        outcomes = [test.atom.outcomes for test in encoding.open_tests]
        confirmed: dict[str, Value] = {}

        def confirm(values: dict[str, Value]) -> bool:
            confirmed.clear()
            confirmed.update(values)
            return self._meets(conditions, values)

        for natural in (True, False):
            finder = WitnessFinder(encoding, self._tester, self._strings, confirm)
            cells = [domain.natural if natural else domain.everything for domain in encoding.domains]
            with suppress(TooManyRejections):
                if search(encoding.goal, cells + outcomes, finder, self.budget):
                    return self._witness(conditions, self._minimal(conditions, confirmed), natural)
        return Undecided(self._reason(finder.doubts)) if finder.doubts else Impossible()

    def _goal(self, condition: Condition) -> Formula:
        key = (condition.node, View(condition.seen, condition.my))
        if key not in self._truths:
            self._truths[key] = self._translator.outcomes(*key).true
        return self._truths[key] if condition.holds else negate(self._truths[key])

    def _witness(
        self, conditions: Sequence[Condition], values: dict[str, Value], natural: bool = True
    ) -> Witness:
        chosen, target = Ad(), Ad()
        in_match = any(condition.seen is Viewpoint.IN_MATCH for condition in conditions)
        for name, value in values.items():
            text = text_of_value(value, self._evaluator.version)
            if name.startswith(TARGET_PREFIX):
                target.set(name.removeprefix(TARGET_PREFIX), text)
            else:
                chosen.set(name.removeprefix(MY_PREFIX), text)
        return Witness(Ad(self._base.entries | chosen.entries), chosen, natural, target if in_match else None)

    def _meets(self, conditions: Sequence[Condition], values: dict[str, Value]) -> bool:
        witness = self._witness(conditions, values)
        for node, holds, seen, my in conditions:
            self.budget.spend(EVALUATION_STEPS + (node.end - node.start) // _CHARS_PER_STEP)
            ads = (my, witness.ad) if seen is Viewpoint.AS_TARGET else (witness.ad, witness.target)
            trace = self._evaluator.trace(node, *ads)
            outcome = outcome_of(trace.value)
            if outcome == ANY_OUTCOME or trace.used_random or (outcome == IS_TRUE) != holds:
                return False
        return True

    def _minimal(self, conditions: Sequence[Condition], values: dict[str, Value]) -> dict[str, Value]:
        """`values`, less those that are not needed."""
        if len(values) <= _MOST_TO_MINIMISE:
            for name in values:
                fewer = {each: value for each, value in values.items() if each != name}
                if self._meets(conditions, fewer):
                    return self._minimal(conditions, fewer)
        return values

    def _reason(self, doubts: list[list[OpenTest]]) -> str:
        atoms = [test.atom for tests in doubts for test in tests]
        if not atoms:
            return "no witness was found"
        for node in (node for atom in atoms for node in walk(atom.term)):
            if isinstance(node, Hole):
                return f"it depends on `{shorten(hole_labels(node.text)[0], _LONGEST_QUOTE)}`"
        hardest = max(atoms, key=lambda atom: atom.opaque)
        return f"it depends on `{shorten(unparse(hardest.term), _LONGEST_QUOTE)}`"
