"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('regexp("^a", "Abc", "i")', "true"),
        ('regexp("^a", "Abc", "I")', "false"),
        ('regexp("*.edu", "a.edu")', "error"),
        ("regexp(undefined, error)", "error"),
        ("regexp(1, undefined)", "undefined"),
        ('regexpMember("b", {undefined, "abc"})', "true"),
        ('regexpMember("x", {undefined, "abc"})', "undefined"),
        ('regexpMember("(", {"abc"})', "false"),
        ('regexpMember("x", {1})', "error"),
        ('stringList_regexpMember("^B", "a, b", ",", "I")', "true"),
        ('stringList_regexpMember("a", "")', "undefined"),
        ('stringList_regexpMember("(", "")', "error"),
        (r'regexps("(b)(c)", "abcd", "\2\1\0\x")', r'"cbbc\x"'),
        ('regexps("x", "abc", "y")', '""'),
        (r'regexps("(a)|(b)", "b", "\1|\2")', '"|b"'),
        (r'regexps("(a)|(b)", "a", "\1|\2")', "error"),
        (r'regexps("\d", "a1b2", "<\0>", "g")', '"<1><2>"'),
        ('replace("b", "abab", "-")', '"a-ab"'),
        ('replace("^.", "éa", "") == substr("éa", 1)', "true"),
        ('replaceAll("b", "abab", "-")', '"a-a-"'),
        ('replaceAll("^", "ab", "-")', '"-ab"'),
        ('replaceAll("b*", "abc", "-")', "error"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
