import pytest

from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole
from tests.classad.evaluating import outcome

DOUBLINGS = "; ".join(f"S{level + 1} = strcat(S{level}, S{level})" for level in range(40))
GROWING = f'[S0 = "{"a," * 5000}"; {DOUBLINGS}]'


@pytest.mark.parametrize(
    "text",
    [
        "S40",
        'replaceAll("a", S0, S8)',
        "join(S8, split(S0))",
        "split(S9)",
        "eval(S7)",
        'regexp("(?:a{1000}){1000}", "a")',
        'regexp(S4, "a")',
    ],
)
def test_huge_work_is_refused(text):
    with pytest.raises(LimitError):
        outcome(text, GROWING)


@pytest.mark.parametrize(
    "text",
    [
        'formatTime(0, "%999999999999d")',
        "formatTime(0, S0)",
        "splitTime(9223372036854775807)",
        'regexp("(?R)", "a")',
    ],
)
def test_what_cannot_be_foretold_is_unknown(text):
    assert has_hole(outcome(text, GROWING))
