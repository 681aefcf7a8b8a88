"""What the driver does for every rule."""

import pytest

from tests.running import findings_in

MISTAKES = {
    "expression-syntax": "START = KeyboardIdle > > 900",
    "invalid-value": "MAX_JOBS_RUNNING = many",
    "bad-function-call": "START = max(1, 2) > 1",
    "bad-macro-function": "NUM_CPUS = $INT(no number)",
    "malformed-macro-reference": "START = $(JobStatus == 1)",
    "trailing-comment": "NEGOTIATOR_INTERVAL = 30 # seconds",
    "unit-suffix": "SCHEDD_INTERVAL = 5m",
    "removed-knob": "HOSTALLOW_READ = *.example.org",
    "removed-authentication-method": "SEC_READ_AUTHENTICATION_METHODS = GSI",
    "invalid-security-setting": "SEC_DEFAULT_INTEGRITY = Bogus",
    "arguments-in-path": "USER_JOB_WRAPPER = /opt/wrap --all",
    "invalid-line": "MAX_JOBS_RUNNING 500",
    "unquoted-string": "STARTD_ATTRS = Scratch\nScratch = /var/scratch",
    "invalid-transform": 'JOB_TRANSFORM_NAMES = A\nJOB_TRANSFORM_A = SET Site "North Campus" +',
}


def severities(text, rule):
    return [each["severity"] for each in findings_in(text + "\n") if each["rule"] == rule]


@pytest.mark.parametrize("rule", MISTAKES)
@pytest.mark.parametrize("condition", ["$ENV(BIG)", "defined NOT_HERE"])
def test_an_error_is_a_warning_in_a_branch_that_may_not_run(rule, condition):
    assert severities(MISTAKES[rule], rule) == ["error"]
    assert severities(f"if {condition}\n{MISTAKES[rule]}\nendif", rule) == ["warning"]


def test_text_that_several_knobs_share_is_reported_once():
    found = findings_in("SMALL = Memroy < 5\nSTART = $(SMALL)\nPREEMPT = $(SMALL)\n")
    assert [each["line"] for each in found if each["rule"] == "misspelt-attribute"] == [1]


def test_a_value_with_unknown_text_is_not_judged():
    assert severities("MAX_JOBS_RUNNING = many $ENV(MORE)", "invalid-value") == []


def test_a_guess_says_how_sure_it_is():
    found = findings_in("MAX_RUNNING_JOBS = 5\nRackNumber = 12\nNEGOTIATOR_INTERVAL = soon\n")
    assert [(each["rule"], each["severity"], each["confidence"]) for each in found] == [
        ("unknown-knob", "warning", "medium"),
        ("unused-setting", "info", "low"),
        ("invalid-value", "error", "high"),
    ]
