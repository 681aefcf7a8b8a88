"""Model-labelled mistakes, each with a corrected twin."""

import pytest

from tests.loading import read_cases
from tests.running import findings_in


@pytest.mark.parametrize("case", read_cases("mistakes.jsonl"), ids=lambda case: case["name"])
def test_the_mistake_is_caught_and_its_twin_is_quiet(case):
    good, bad = (findings_in(case[text], version=case["version"]) for text in ("good", "bad"))
    assert [each["message"] for each in good if each["severity"] != "info"] == []
    fresh = [each for each in bad if each["rule"] not in {noise["rule"] for noise in good}]
    assert any(each["line"] <= line <= each["end_line"] for each in fresh for line in case["lines"])
