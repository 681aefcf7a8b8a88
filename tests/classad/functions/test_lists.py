"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('size("café")', "5"),
        ("size([a = 1; A = 2])", "1"),
        ("size(1)", "error"),
        ('member("A", {1, "a"})', "true"),
        ("member({}, {{}})", "error"),
        ("member(error, undefined)", "undefined"),
        ('member("a", "a,b")', "error"),
        ("identicalMember(undefined, {Nope})", "true"),
        ("identicalMember(1, {1.0, true})", "false"),
        ("identicalMember({}, undefined)", "undefined"),
        ("sum({})", "0"),
        ("sum({true})", "true"),
        ("sum({1, undefined, 2.5})", "3.5"),
        ("sum({9223372036854775807, 1})", "-9223372036854775808"),
        ('sum({1, "2"})', "error"),
        ("avg({1, 2})", "1.5"),
        ("avg({undefined})", "0"),
        ("max({3, 2.5})", "3.0"),
        ("min({true, true})", "1"),
        ("max({})", "undefined"),
        ("max(3, 4)", "error"),
        ('anyCompare("<", {5, undefined, 1}, 2)', "false"),
        ('anyCompare("is", {1, undefined}, undefined)', "true"),
        ('allCompare(">=", {}, 1)', "true"),
        ('allCompare("==", {1, "a"}, 1)', "error"),
        ('anyCompare("=?=", undefined, 1)', "error"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
