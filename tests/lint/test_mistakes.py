"""Model-labelled mistakes, each with a corrected twin, and configurations that are correct throughout."""

import pytest

from tests.loading import FIXTURES, read_cases
from tests.running import findings_in

CASES = [
    case for path in sorted(FIXTURES.glob("cases/mistakes/*")) for case in read_cases(f"mistakes/{path.name}")
]


def alarms(findings):
    return [each["message"] for each in findings if each["severity"] != "info"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_the_mistake_is_caught_and_its_twin_is_quiet(case):
    good, bad = (findings_in(case[text], version=case["version"]) for text in ("good", "bad"))
    assert alarms(good) == []
    assert case["rule"] not in {each["rule"] for each in good}
    at_the_mistake = [
        each for each in bad if any(each["line"] <= line <= each["end_line"] for line in case["lines"])
    ]
    assert (case["rule"], case["severity"]) in [(each["rule"], each["severity"]) for each in at_the_mistake]


@pytest.mark.parametrize("name", ["condor_config", "fragment.conf"])
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("correct/*")), ids=lambda path: path.name)
def test_a_correct_configuration_raises_no_alarm(path, name):
    assert alarms(findings_in(path.read_bytes(), name=name)) == []
