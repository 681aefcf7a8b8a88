"""The expected values are those of HTCondor 25.7.2."""

import pytest

from tests.classad.evaluating import ABORTS, outcome


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("debug(1 + 1)", "2"),
        ("eval(5)", "5"),
        ('eval("1 +")', "error"),
        ("eval(undefined)", "error"),
        ("unparse(1)", "error"),
        ("unresolved(Nope)", "undefined"),
        ("evalInEachContext(a + 0, {[a = a]})", "{ error }"),
        ("countMatches(true, undefined)", "0"),
        ("evalInEachContext(relTime(2.5), {[]})", '{ relTime("02") }'),
        ('countMatches(true, "a")', "error"),
    ],
)
def test_call(text, expected):
    assert outcome(text) == expected


@pytest.mark.parametrize(
    ("text", "my", "target", "expected"),
    [
        ('eval("A + 1")', "[A = 2]", None, "3"),
        ("eval(A)", '[A = "eval(A)"]', None, ABORTS),
        ("unparse(A)", '[A = x is "a, {"]', None, r'"x is \"a, {\""'),
        (
            "unparse(A)",
            "[A = {f(1, 2), {}}]",
            None,
            '"\n   {\n      f(1,2),\n      \n         {\n         }\n   }"',
        ),
        (
            "unparse(A)",
            "[A = [b = c[-1]; d = 1]]",
            None,
            '"\n    [\n        b = c[-1]; \n        d = 1\n    ]"',
        ),
        ("unparse(A)", "[A = x.'b) }']", None, '"x.b) }"'),
        ("unparse(MY.A)", "[A = 1]", None, '""'),
        ("unresolved(A)", "[A = z + B + e.f + G; G = MY.h]", None, '"B,e.f,h,z"'),
        ("unresolved(A)", "[A = TARGET.x + CurrentTime]", None, '"x"'),
        ("unresolved(A)", "[A = TARGET.x + y]", "[x = 1; y = 2]", '"y"'),
        ("unresolved(A)", "[A = A + b]", None, '""'),
        ('unresolved(A, "^CA")', "[A = Cap > 1]", None, "true"),
        ("unresolved(L.a)", "[L = {[a = b]}]", None, '""'),
        ("evalInEachContext(a + b, {[a = 1], 3, undefined})", "[b = 10]", None, "{ 11,error,undefined }"),
        ("evalInEachContext(a + c, L)", "[L = {[a = 1]}]", "[c = 5]", "{ 6 }"),
        ("evalInEachContext(a, L)", "[L = {[a = 1]}]", None, "{ 1 }"),
        ("evalInEachContext(a, L)", "[L = {[a = 1]}]", "[]", "undefined"),
        ("evalInEachContext(parent.a, L)", "[L = {[a = 1]}]", "[]", "undefined"),
        ("countMatches(Loop.Name, {[]})", "[Loop = Loop]", None, "0"),
        ("countMatches(true, {Loop, []})", "[Loop = Loop]", None, "1"),
        ("evalInEachContext(W, {[]})", "[M = 1]", "[W = MY.M]", "{ 1 }"),
        ("countMatches(C, {[a = 1], [a = 2], []})", "[C = a > 1]", None, "1"),
    ],
)
def test_call_in_ads(text, my, target, expected):
    assert outcome(text, my, target) == expected
