from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.ad import Ad
from condorlint.classad.parser import parse
from condorlint.classad.references import follow_references, function_calls, references
from condorlint.classad.tree import Scope
from condorlint.source.holes import hole


def reached(text, **attributes):
    return follow_references([parse(text, VERSION)], Ad.of(attributes), VERSION)


def test_references_in_written_order():
    uses = references(parse('a + MY.b + TARGET.c.d + JOB.e + eval("f") + size("g")', VERSION))
    assert [use[:2] for use in uses] == [
        ("a", Scope.BARE),
        ("b", Scope.MY),
        ("c", Scope.TARGET),
        ("e", Scope.OTHER),
    ]


def test_a_name_that_a_nested_ad_defines_is_local():
    assert [use.name for use in references(parse("[a = 1; b = a + c].b + a", VERSION))] == ["c", "a"]


def test_function_calls():
    calls = function_calls(parse(f"f(g(1)) + {hole('X')}(h())", VERSION))
    assert [call.name for call in calls] == ["f", "g", "h"]


def test_reach_follows_the_ad():
    found = reached(
        "Start && MY.Gone", START="false && Fits", Fits="TARGET.Req.Mem < Memory + Cpus", Cpus="4"
    )
    assert list(found.present) == ["start", "fits", "cpus"]
    assert set(found.external) == {"gone", "memory", "req"}
    assert set(found.missing) == {"gone", "memory"}
    assert (found.target["req"], found.missing["gone"]) == (("Req", "Fits"), ("Gone", None))
    assert found.complete


def test_the_clock_is_no_reference_unless_it_is_the_targets():
    found = reached("CurrentTime + MY.CurrentTime + time()")
    assert (found.present, found.missing) == ({}, {})
    assert list(reached("TARGET.CurrentTime").external) == ["currenttime"]


def test_a_cycle_ends():
    found = reached("a", a="b", b="a + c")
    assert list(found.present) == ["a", "b"]
    assert list(found.missing) == ["c"]


def test_unknown_text_makes_it_incomplete():
    assert not reached("a", a=hole("X")).complete
    assert not reached("a", a="b +").complete
