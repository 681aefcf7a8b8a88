"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import ABORTS, outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('floor("2.7kg")', "2"),
        ("floor(undefined)", "error"),
        ("ceiling(-0.5)", "0"),
        ("ceil(true)", "1"),
        ("round(2.5)", "2"),
        ("round(1e19)", "-9223372036854775808"),
        ('round(real("NaN"))', "-9223372036854775808"),
        ("floor(relTime(-1.5))", "-1"),
        ("pow(-2, 3)", "-7"),
        ("pow(2, 64)", "-9223372036854775808"),
        ("pow(2, -1)", "0.5"),
        ("pow(0, -1)", 'real("INF")'),
        ("pow(-0.0, -1)", 'real("-INF")'),
        ("pow(-8, 0.5)", 'real("NaN")'),
        ("pow(9223372036854775807, 9223372036854775807)", "-9223372036854775808"),
        ('pow("2", 2)', "4.0"),
        ("quantize(7, 4)", "8"),
        ("quantize(-7, 4)", "-4"),
        ("quantize(7, -4)", "0"),
        ("quantize(-0.5, 2)", "-0.0"),
        ('quantize("7", 0)', '"7"'),
        ("quantize(7, 1e-9)", "7"),
        ('quantize(3, {1, "4", 8})', '"4"'),
        ("quantize(9, {1, 4})", "12"),
        ("quantize(9, {})", "9"),
        ("quantize(9, {1, undefined, 10})", "error"),
        ("quantize(9223372036854775807, 1024)", "-9223372036854774784"),
        ("random(1)", "0"),
        ("isReal(random())", "true"),
        ("isError(random(0))", ABORTS),
        ("random(true)", "error"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
