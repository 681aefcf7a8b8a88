import sys

import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.values import ERROR, UNDEFINED, Unknown
from condorlint.source.errors import LimitError
from condorlint.source.holes import hole
from tests.classad.evaluating import ABORTS, ad_of, outcome

MY = "[A = 1; Loop = Loop; Back = TARGET.Forth]"
TARGET = "[T = 2; Forth = TARGET.Back]"
X, Y = hole("X"), hole("Y")

# As HTCondor 25.7.2 answers them with MY and TARGET.
OBSERVED = [
    ("-0x1F", "0"),
    ("0x1F.8", "31.5"),
    ("..5", "0.0"),
    ("int(absTime(0, 0) - relTime(2147483648))", "2147483648"),
    ('relTime(real("INF"))', 'relTime("-24855+-3:-14:-nan")'),
    ("{[r = relTime(2.5)]}.r", '{ relTime("02") }'),
    ("{[L = {[]}]}.L.A", "{ { undefined } }"),
    ("1 << 64", "1"),
    ("-8 >> -1", "-8"),
    ("-8 >>> 0", "0"),
    ("-9223372036854775808 / -1", "9223372036854775807"),
    ("9007199254740993 == 9007199254740992.0", "true"),
    ('"é" == "É"', "false"),
    ('"_" < "A"', "true"),
    ("-1.0 / 0", 'real("-INF")'),
    ("{1, 2}[4294967296]", "1"),
    ('split("a") =?= {1}', "false"),
    ('absTime("2020-01-02 03:04Z") - absTime("2020-01-02 03:04+0100")', 'relTime("01:00:00")'),
    ('absTime("2020-01-02 00:00Z") + relTime(90) * 2', 'absTime("2020-01-02T00:03:00-00:00")'),
    ("[x = T].x", "undefined"),
    ("[x = TARGET.T].x", "2"),
    ("[x = parent.A].x", "1"),
    ("[x = 1].A", "1"),
    ('[x = 1]["A"]', "undefined"),
    ("{[x = 1], [x = A], 3, {[x = 4]}}.x", "{ 1,1,error,{ 4 } }"),
    ("TARGET.TARGET.A + LEFT.A + RIGHT.T", "4"),
    (".A", "undefined"),
    ("Back", ABORTS),
    ("error && Loop", ABORTS),
    ("false && Loop", "false"),
    ("undefined ? Loop : 1", ABORTS),
    ("ifThenElse(undefined, Loop, 1)", "undefined"),
    ("isError(Loop)", ABORTS),
    ("isError({Loop}[0])", "true"),
    ('isError(MY["Loop"])', "true"),
]


def evaluate(text, my=None, **options):
    return Evaluator(VERSION, **options).evaluate(parse(text, VERSION), my)


def trace(text, my=None, target=None, **options):
    return Evaluator(VERSION, **options).trace(parse(text, VERSION), my, target)


@pytest.mark.parametrize(("text", "expected"), OBSERVED)
def test_operators_and_scopes(text, expected):
    assert outcome(text, MY, TARGET) == expected


def test_an_abort_can_be_told_from_error():
    ad = ad_of(MY)
    assert evaluate("Loop", ad) is ERROR
    assert (trace("Loop", ad).aborted, trace("error", ad).aborted) == (True, False)


def test_extra_scopes():
    job = Ad.of({"Big": "Cpus > 4", "Cpus": "8"})
    node = parse("job.Big && Cpus == 1 && SCHEDD.x =?= undefined", VERSION)
    assert Evaluator(VERSION).evaluate(node, Ad.of({"Cpus": "1"}), scopes={"JOB": job}) is True


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"false && {X}", False),
        (f"true || {X}", True),
        (f"error || {X}", ERROR),
        (f"{X} + error", ERROR),
        (f"true ? 1 : {X}", 1),
        (f"2 ?: {X}", 2),
        (f"{{1, {X}}}[0]", 1),
        (f"size({{{X}}})", 1),
    ],
)
def test_an_unknown_that_cannot_matter(text, expected):
    assert repr(evaluate(text)) == repr(expected)


@pytest.mark.parametrize(
    "text",
    [
        f"{X} && false",  # It could be error.
        f"undefined || {X}",
        f"undefined + {X}",
        f"{X} =?= undefined",
        f"!{X}",
        f"-{X}.a[0]",
        f"{X} ? 1 : 2",
        f"{X} ?: 2",
        f"ifThenElse({X}, 1, 2)",
        f"isUndefined({X})",
        f"sum({{1, {X}}})",
        f'"a{X}" == "b"',
        f"{X}(1)",
    ],
)
def test_an_unknown_that_can_matter(text):
    assert evaluate(text) == Unknown(("X",))


def test_unknowns_merge_their_reasons():
    assert evaluate(f"pow({X}, a) + {X}", Ad.of({"a": Y})) == Unknown(("X", "Y"))


def test_a_function_from_a_library_is_unknown():
    assert evaluate("siteScore(1)") is ERROR
    assert evaluate("siteScore(1)", unknown_functions=True) == Unknown(("siteScore()",))
    assert evaluate("size()", unknown_functions=True) is ERROR


def test_an_attribute_that_does_not_parse_is_unknown():
    (reason,) = evaluate("a > 1", Ad.of({"A": "1 +"})).reasons
    assert reason.startswith("attribute A, which does not parse")


def test_trace_lists_reads_present_or_absent():
    my, target = Ad.of({"A": "B + 1", "Unread": "1"}), Ad.of({"B": "2"})
    result = trace('A > 0 && eval("Nope") =?= undefined || Unread', my, target)
    assert (result.value, result.repeatable) == (True, True)
    assert (result.names_read(my), result.names_read(target)) == (("a", "b", "nope"), ("b", "nope"))


def test_trace_tells_what_cannot_be_cached():
    assert not trace("CurrentTime").repeatable
    fixed = trace("CurrentTime + time()", now=5)
    assert (fixed.value, fixed.used_clock, fixed.repeatable) == (10, True, True)
    assert trace("random(5)").used_random
    assert not trace("size(MY)").repeatable
    assert trace("MY.a").repeatable


def test_a_changed_ad_is_seen():
    ad = Ad.of({"a": "b + 1", "b": "1"})
    assert evaluate("a", ad) == 2
    ad.delete("b")
    assert evaluate("a", ad) is UNDEFINED


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" + ".join(["1"] * 5000), 5000),
        ("false || " * 5000 + "true", True),
        ("false ? 0 : " * 990 + "7", 7),
        ("(" * 990 + "true" + " && true)" * 990, True),
    ],
    ids=["sum", "alternatives", "conditionals", "parentheses"],
)
def test_long_and_deep_expressions(text, expected):
    usual = sys.getrecursionlimit()
    assert evaluate(text) == expected
    assert sys.getrecursionlimit() == usual


@pytest.mark.parametrize(("length", "expected"), [(399, "1"), (400, ABORTS)])
def test_references_nest_as_deep_as_in_htcondor(length, expected):
    links = "".join(f"a{n} = a{n + 1};" for n in range(length))
    assert outcome("a0", f"[{links} a{length} = 1]") == expected


def test_step_limit(monkeypatch):
    monkeypatch.setattr("condorlint.classad.evaluation.MAX_EVALUATION_STEPS", 10_000)
    doubling = Ad.of({"a0": "1", **{f"a{n + 1}": f"a{n} + a{n}" for n in range(60)}})
    with pytest.raises(LimitError, match="more than 10,000 steps"):
        evaluate("a60", doubling)


def test_string_limit(monkeypatch):
    monkeypatch.setattr("condorlint.classad.compiler.MAX_STRING_CHARS", 1000)
    doubling = Ad.of({"a0": '"x"', **{f"a{n + 1}": f"strcat(a{n}, a{n})" for n in range(10)}})
    assert evaluate("size(a9)", doubling) == 512
    with pytest.raises(LimitError, match="a string of more than 1,000 characters"):
        evaluate("a10", doubling)


def test_stack_limit():
    ad = Ad.of({f"a{n}": "!" * 900 + f"a{n + 1}" for n in range(12)})
    with pytest.raises(LimitError, match="nested too deeply"):
        evaluate("a0", ad)
