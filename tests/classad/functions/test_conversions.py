"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("isInteger(true)", "false"),
        ("isError(error)", "true"),
        ("isUndefined(Nope)", "true"),
        ('int(" 0x1F.8p1 apples")', "63"),
        ('int("1e999")', "-9223372036854775808"),
        ('int("apples")', "error"),
        ("int(-2.9)", "-2"),
        ("int(absTime(5, 3600))", "5"),
        ('real("-infinity")', 'real("-INF")'),
        ('real("0x")', "0.0"),
        ("real(relTime(2.5))", "2.0"),
        ("real({})", "error"),
        ('bool("TRUE")', "true"),
        ('bool("yes")', "undefined"),
        ("bool(relTime(0.5))", "false"),
        ("bool(absTime(0, 0))", "error"),
        ("string(1.5)", '"1.500000000000000E+00"'),
        ('string({"é", 1 is 2})', r'"{ \"\303\251\",1 is 2 }"'),
        ("string(relTime(3725.5))", '"01:02:05"'),
        ("string(absTime(0, 3600))", '"1970-01-01T01:00:00+01:00"'),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
