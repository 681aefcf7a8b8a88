"""Differences between versions. With HTCondor installed, each row is also put to the real program."""

import subprocess

import pytest

from condorlint.catalog.version import parse_version
from tests.classad.evaluating import ABORTS, DOES_NOT_PARSE, outcome
from tests.real import real_program

OLD, NEW = ("10.1.0", "23.0.3"), ("24.0.10", "24.12.4", "25.7.2")
DIFFERENCES = [
    ("3 ?: 4 + 10", "3", "13"),
    ("3 ? : 4 + 10", "3", "3"),
    ("X ?: !false", "true", DOES_NOT_PARSE),
    ("2K == 2048", "true", DOES_NOT_PARSE),
    ("9223372036854775808", "9223372036854775807", "0"),
    ('isReal(relTime("02:00"))', "false", "true"),
    ('isError(absTime("x"))', "true", DOES_NOT_PARSE),
]
ROWS = [
    (version, text, old if version in OLD else new) for text, old, new in DIFFERENCES for version in OLD + NEW
]


@pytest.mark.parametrize(("version", "text", "expected"), ROWS)
def test_difference(version, text, expected):
    assert outcome(text, version=parse_version(version)) == expected


@pytest.mark.parametrize(("version", "text", "expected"), ROWS)
def test_htcondor_agrees(version, text, expected):
    environment = {"CONDOR_CONFIG": "ONLY_ENV", "_CONDOR_TEXT": f"({text})", "_CONDOR_PROBE": "$EVAL(TEXT)"}
    command = [real_program("condor_config_val", version), "PROBE"]
    run = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=20)
    expands_to_nothing = "Not defined: PROBE" in run.stderr
    assert (DOES_NOT_PARSE if expands_to_nothing else run.stdout.strip()) == expected


def test_a_spaced_elvis_becomes_tight():
    assert outcome("3 ? : 4 + 10", version=parse_version("25.14")) == "13"


def test_the_loose_elvis_evaluates_its_fallback():
    results = [outcome("1 ?: a", "[a = a]", version=parse_version(each)) for each in ("23.0", "24.0")]
    assert results == [ABORTS, "1"]


def test_references_could_nest_deeper():
    links = "".join(f"a{n} = a{n + 1};" for n in range(999))
    assert outcome("a0", f"[{links} a999 = 1]", version=parse_version("10.1.0")) == "1"
