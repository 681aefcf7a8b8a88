"""A bound on the solver's work, counted in steps so that answers do not depend on the machine."""

from __future__ import annotations

from condorlint.source.limits import MAX_SOLVER_STEPS, MAX_SOLVER_STEPS_PER_QUESTION

EVALUATION_STEPS = 5  # what one use of the evaluator costs


class OutOfBudget(Exception):
    pass


class Budget:
    """The steps left for a series of questions. No one question may take more than `per_question`."""

    def __init__(
        self, steps: int = MAX_SOLVER_STEPS, per_question: int = MAX_SOLVER_STEPS_PER_QUESTION
    ) -> None:
        self.left = steps
        self._per_question = per_question
        self._floor = 0

    @property
    def exhausted(self) -> bool:
        return self.left <= 0

    def start_question(self) -> None:
        self._floor = max(0, self.left - self._per_question)
        self.spend(1)

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < self._floor:
            raise OutOfBudget
