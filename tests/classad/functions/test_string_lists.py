"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('stringListSize(" a,, b c ")', "3"),
        ('stringListSize("a b; ;c", ";")', "2"),
        ('stringListSize("a, b", "")', "1"),
        ("stringListSize(undefined)", "error"),
        ('stringListSum("1, 2")', "3"),
        ('stringListSum("1e, 2")', "3.0"),
        ('stringListSum("0x, 2")', "error"),
        ('stringListSum("0.1 0.2 0.3")', "0.6000000000000001"),
        ('stringListSum("")', "0.0"),
        ('stringListAvg("1, 2")', "1"),
        ('stringListMin("1e300")', "3.402823466385289E+38"),
        ('stringListMax("-1, -2")', "0"),
        ('stringListMax("-1.5")', "1.175494350822288E-38"),
        ('stringListMin("")', "undefined"),
        ('stringListMember("a", "A, b")', "false"),
        ('stringListIMember("a", "A, b")', "true"),
        ('stringListMember(undefined, "a")', "false"),
        ("stringListMember(undefined, undefined)", "undefined"),
        ('stringListMember("a", "a,b", undefined)', "true"),
        ('stringListMember(1, "1")', "error"),
        ('stringListSubsetMatch("b a", "a,b,c")', "true"),
        ('stringListSubsetMatch("", undefined)', "true"),
        ('stringListSubsetMatch(",", "a")', "false"),
        ('stringListISubsetMatch("A", "a")', "true"),
        ('stringListsIntersect("a; b", "b;c", ";")', "false"),
        ('stringListsIntersect("a b", "b,c", "")', "true"),
        ("stringListsIntersect(undefined, error)", "error"),
        ('split("a,,b, ,c  d,")', '{ "a","","b","","c","d" }'),
        ('split(",a;,;b", ",;")', '{ "a","b" }'),
        ('split("ab", "")', '{ "ab" }'),
        ('splitUserName("ann")', '{ "ann","" }'),
        ('splitSlotName("node")', '{ "","node" }'),
        ('splitSlotName("slot1@a@b")', '{ "slot1","a@b" }'),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected
