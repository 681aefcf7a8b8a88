"""Answers that outlive a `Solver`, for a process that checks nearly the same files again and again.

The parser hands out one tree for one text, so a question about expressions that were not edited is the
same question. It is remembered only if nothing but its own text can bear on the answer.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.functions.registry import find_function
from condorlint.classad.parser import plain_value
from condorlint.classad.solver.questions import Answer, Condition, Witness
from condorlint.classad.tree import Call, Node, Reference, walk

_MAX_ANSWERS = 2_048


class RememberedAnswer(NamedTuple):
    answer: Answer
    steps: int  # what it cost. It costs that again, so that a budget lasts no longer than it otherwise would.


class AnswerMemory:
    def __init__(self) -> None:
        self._answers: dict[Hashable, RememberedAnswer] = {}

    def recall(self, question: Hashable) -> RememberedAnswer | None:
        found = self._answers.get(question)
        return found and found._replace(answer=_copied(found.answer))

    def keep(self, question: Hashable, answer: Answer, steps: int) -> None:
        if len(self._answers) >= _MAX_ANSWERS:
            self._answers.clear()
        self._answers[question] = RememberedAnswer(_copied(answer), steps)


current_memory: ContextVar[AnswerMemory | None] = ContextVar("current_memory", default=None)


@contextmanager
def remembering_answers() -> Iterator[None]:
    token = current_memory.set(AnswerMemory())
    try:
        yield
    finally:
        current_memory.reset(token)


def question_key(evaluator: Evaluator, base: Ad, conditions: Sequence[Condition]) -> Hashable | None:
    """Return what identifies a question, or None if the clock, chance or the site could change its answer."""
    ads = [base, *(each.my for each in conditions if each.my is not None)]
    texts = {text for ad in ads for _, text in ad.items() if plain_value(text) is None}
    if not all(text.isidentifier() and text.lower() != "currenttime" for text in texts):
        return None
    if not all(_stands_alone(node, evaluator) for each in conditions for node in walk(each.node)):
        return None
    asked = tuple((node, holds, seen, my is None) for node, holds, seen, my in conditions)
    return evaluator.version, asked, tuple(tuple(ad.items()) for ad in ads)


def _stands_alone(node: Node, evaluator: Evaluator) -> bool:
    if isinstance(node, Call):
        function = find_function(node.name, evaluator.version)
        is_plain = function is not None and function.pure and not _asks_elsewhere(function.name)
        return is_plain and evaluator.stand_in_for(node) is None
    return not (isinstance(node, Reference) and node.name.lower() == "currenttime")


def _asks_elsewhere(function: str) -> bool:
    from condorlint.classad.functions import site

    return function == "eval" or any(each.function.name == function for each in site.FUNCTIONS)


def _copied(answer: Answer) -> Answer:
    if not isinstance(answer, Witness):
        return answer
    target = None if answer.target is None else answer.target.copy()
    return Witness(answer.ad.copy(), answer.chosen.copy(), answer.natural, target)
