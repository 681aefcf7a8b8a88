"""One mistake gives one finding, and hides only what repairing it cures."""

import pytest

from tests.running import findings_in


def alarms(text, *args):
    found = findings_in(text + "\n", *args)
    return [(each["rule"], each["severity"]) for each in found if each["severity"] != "info"]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("HasSsd = True \\\nHasTape = False\nSTARTD_ATTRS = HasSsd HasTape", "broken-line"),
        ("MAX_JOBS_RUNNING = 5 NEGOTIATOR_INTERVAL = 6 SCHEDD_INTERVAL = 7", "broken-line"),
        ("START = Memory > 5 && \\\n# Cpus > 1 &&\n  (Disk > 2)", "comment-in-continuation"),
        ("WAIT = 30 # seconds\nNEGOTIATOR_INTERVAL = $(WAIT)", "trailing-comment"),
        ("use ROLE : Execute # a worker", "trailing-comment"),
        ("ALLOW_READ = a.example.org\nALLOW_READ += b.example.org", "unsupported-append"),
        ("MAX_JOBS_RUNNING = 5\nMAX_JOBS_RUNNING ?= 6", "dropped-words"),
        ("SPARE = 2\nSTART = Cpus > $INT($(SPARE) + 6)", "bad-macro-function"),
        ("CAP = 5\nLIMIT = ${CAP}\nMAX_JOBS_RUNNING = $(LIMIT)", "malformed-macro-reference"),
        ("IDLE = KeyboardIdle > $(WAIT)\nSTART = $(IDLE)", "undefined-macro"),
        ("START = $(CpuIdle) && Memory > 5", "removed-macro"),
        ("BIG = 20G\nSTART = Disk > $(BIG)", "unit-suffix"),
        ('SITE = "North"\nSTART = TARGET.Owner == "$(SITE)-admin"', "doubled-quotes"),
        ("Scratch = /var/scratch\nSTARTD_ATTRS = Scratch", "unquoted-string"),
    ],
)
def test_a_cause_hides_its_symptoms(text, rule):
    assert [name for name, _ in alarms(text)] == [rule]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('START = (KeyboardIdle > > 900) && Owner != "$(WHO)"', ("undefined-macro", "warning")),
        ("START = $(WHO) && (KeyboardIdle > > 900)", ("undefined-macro", "warning")),
        ("START = (KeyboardIdle > > 900) # idle", ("trailing-comment", "warning")),
        ("CAP = 5\nSTART = Cpus > $CAP && (KeyboardIdle > > 900)", ("malformed-macro-reference", "error")),
    ],
)
def test_a_syntax_error_is_shown_if_the_repair_does_not_cure_it(text, cause):
    assert sorted(alarms(text)) == sorted([("expression-syntax", "error"), cause])


def test_an_empty_macro_that_is_no_operand_hides_nothing():
    assert alarms("START = $(WHO) KeyboardIdle > > 900") == [("expression-syntax", "error")]


def test_only_the_empty_macro_that_breaks_the_expression_is_blamed():
    found = findings_in('START = Memory > $(LEAST) && Owner != "$(WHO)"\n')
    assert [(each["severity"], each["effect"].startswith("START does not parse")) for each in found] == [
        ("error", True),
        ("warning", False),
    ]


def test_a_symptom_shows_if_its_cause_is_not_selected_but_not_if_it_is_ignored():
    text = "NEGOTIATOR_INTERVAL = 30 # seconds"
    assert alarms(text, "--select", "invalid-value") == [("invalid-value", "error")]
    assert alarms(text, "--ignore", "trailing-comment") == []


def test_a_repair_does_not_hide_that_the_configuration_is_refused():
    assert ("missing-source", "error") in alarms("LOCAL_CONFIG_FILE = $(WHERE)local.conf")
