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


CYCLES = """[
    A = B + 1; B = A; P = Q ?: 5; Q = P ?: 7; S = isUndefined(S) ? 1 : 2; N = [y = N.y]; G = {[a = G.a]}
]"""
ABORTING = "unresolved(A, 1)"


# As the libraries of 25.7.2 and 25.14.1 answer them.
@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("A", ABORTS, "undefined"),
        ("P", ABORTS, "7"),
        ("S", ABORTS, "1"),
        ('MY["S"]', "error", "2"),
        ("N.y", ABORTS, "undefined"),
        ("G.a", ABORTS, "{ { undefined } }"),
        (f"isError(error || {ABORTING})", ABORTS, "true"),
        (f'isError("x" || {ABORTING})', ABORTS, ABORTS),
        (f'isError("x" || true || {ABORTING})', ABORTS, "true"),
        (f"isError(undefined || error || {ABORTING})", ABORTS, "true"),
        (f"isError(undefined ? {ABORTING} : 1)", ABORTS, "false"),
        (f'isError("x" ? {ABORTING} : 1)', ABORTS, ABORTS),
        pytest.param("||".join(["false"] * 401), "false", "false", id="chain-401"),
        pytest.param("||".join(["false"] * 402), "false", ABORTS, id="chain-402"),
        pytest.param("false?0:" * 450 + "1", "1", ABORTS, id="ladder-450"),
        pytest.param("true?0:" * 497 + "1", "0", "0", id="ladder-497"),
        pytest.param("true?0:" * 498 + "1", "0", DOES_NOT_PARSE, id="ladder-498"),
        pytest.param("(" * 166 + "1" + ")" * 166, "1", DOES_NOT_PARSE, id="parentheses-166"),
        pytest.param("ifThenElse(false,0," * 165 + "1" + ")" * 165, "1", "1", id="calls-165"),
        pytest.param("ifThenElse(false,0," * 166 + "1" + ")" * 166, "1", DOES_NOT_PARSE, id="calls-166"),
    ],
)
def test_cycles_and_depth_change_in_25_13(text, before, after):
    results = [outcome(text, CYCLES, version=parse_version(each)) for each in ("25.12", "25.13")]
    assert results == [before, after]


@pytest.mark.parametrize("version", ["23.0.3", "25.7.2", "25.14.1"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('([a=[b=[c=1]]]).a["b"].c', "undefined"),
        ('X["a"]["i"]', "1"),
        ('X["a"]["y"]', "undefined"),
        ("X.a.y", "5"),
        ('X["m"][0]', "undefined"),
        ('sum(X["m"])', "5"),
    ],
)
def test_a_subscript_gives_a_copy(text, expected, version):
    ad = "[X = [a = [i = 1; y = Z]; m = {Z}]; Z = 5]"
    assert outcome(text, ad, version=parse_version(version)) == expected
