import pytest

from condorlint.catalog.version import DEFAULT_VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.solver.budget import Budget
from condorlint.classad.solver.memory import question_key, remembering_answers
from condorlint.classad.solver.questions import Condition, Impossible, Witness
from condorlint.classad.solver.solver import Solver


def asking(text):
    return [Condition(parse(text, DEFAULT_VERSION))]


def solve(text, base=None, budget=None, now=None):
    return Solver(Evaluator(DEFAULT_VERSION, now=now), base, budget).solve(asking(text))


def test_a_question_is_solved_once_and_costs_the_same_again(monkeypatch):
    first, second = Budget(), Budget()
    with remembering_answers():
        solve("A == 3", budget=first).ad.set("A", "4")
        monkeypatch.delattr(Solver, "_solve")
        assert solve("A == 3", budget=second).ad.text("A") == "3"
    assert first.left == second.left


def test_another_base_or_clock_gives_another_answer():
    with remembering_answers():
        assert isinstance(solve("A == 3", Ad.of({"A": "3"})), Witness)
        assert isinstance(solve("A == 3", Ad.of({"A": "4"})), Impossible)
        assert [solve("A == time()", now=now).ad.text("A") for now in (5, 6)] == ["5", "6"]


@pytest.mark.parametrize(
    "text", ["random(2)", "CurrentTime > A", 'eval("time()")', 'userMap("m", A) == "b"', "ours(A)"]
)
def test_what_rests_on_more_than_its_text_is_not_remembered(text):
    assert question_key(Evaluator(DEFAULT_VERSION), Ad(), asking(text)) is None
