"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("argsToList(\"a 'b c'd '' 'it''s'\")", '{ "a","b cd","","it\'s" }'),
        ("argsToList(\"a 'b c'\", 1)", '{ "a","\'b","c\'" }'),
        ('argsToList("it\'s")', "error"),
        ('argsToList("a", 3)', "error"),
        ('listToArgs({"a b", "", "it\'s", " \' "})', "\"a' 'b '' it''''s ' '' '\""),
        ('listToArgs({"", "a", "", "b"}, 1)', '"a  b"'),
        ('listToArgs({"a b"}, 1)', "error"),
        ("listToArgs({1})", "error"),
        ('envV1ToV2("b=1; A=x y;;b=2")', "\"A=x' 'y b=2\""),
        ('envV1ToV2("|A=1;2|B=")', '"A=1;2 B="'),
        ('envV1ToV2("A")', "error"),
        ('envV1ToV2("$$(A)")', "error"),
        ("envV1ToV2(undefined)", "undefined"),
        ('mergeEnvironment("A=1 B=\'x y\'", undefined, "A=2")', "\"A=2 B=x' 'y\""),
        ('mergeEnvironment("=1")', "error"),
        ("mergeEnvironment()", '""'),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
