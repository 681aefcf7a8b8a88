"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("strcat()", '""'),
        ('strcat("a", 1, true)', '"a1true"'),
        ("strcat(undefined, error)", "undefined"),
        ('strcat(substr("é", 0, 1), substr("é", 1)) =?= "é"', "true"),
        ("join()", '""'),
        ('join("a")', '""'),
        ('join({1, "b"})', '"1b"'),
        ('join("-", {"", "a", "", "b"})', '"a--b"'),
        ('join("-", "a", undefined, "b")', '"a-b"'),
        ('join("-", undefined)', "undefined"),
        ('join(undefined, "a", "b")', '"ab"'),
        ('join("-", {1}, {2})', '"{ 1 }-{ 2 }"'),
        ('substr("abcdef", -2)', '"ef"'),
        ('substr("abcdef", 1, -2)', '"bcd"'),
        ('substr("abcdef", 1, 0)', '""'),
        ('substr("abcdef", 4294967297, 2)', '"bc"'),
        ('substr("café", 3)', '"é"'),
        ("substr(error, undefined)", "undefined"),
        ('substr("abc", true)', "error"),
        ('toUpper("café")', '"CAFé"'),
        ("toLower(1.5)", '"1.500000000000000e+00"'),
        ('strcmp("a", "B")', "1"),
        ('stricmp("a", "B")', "-1"),
        ('stricmp("é", "É")', "1"),
        ("strcmp(error, undefined)", "undefined"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    ("text", "my", "target", "expected"),
    [
        ("strcat(undefined, Loop)", "[Loop = Loop]", None, "undefined"),
    ],
)
def test_call_in_ads(text, my, target, expected):
    assert outcome(text, my, target) == expected
