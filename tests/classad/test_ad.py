import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.ad import Ad, text_of, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import expression_of, parse
from condorlint.classad.tree import Syntax
from condorlint.classad.values import ERROR, UNDEFINED, AbsTime, RelTime, Unknown


def stored(text, expression="x"):
    return Evaluator(VERSION).evaluate(parse(expression, VERSION), Ad.of({"x": text}))


def test_names_ignore_case_and_keep_order_and_first_spelling():
    ad = Ad.of({"Owner": '"ann"', "Cpus": "1", "Gone": "2"})
    ad.set("OWNER", '"bob"')
    ad.delete("gone")
    assert list(ad.items()) == [("Owner", '"bob"'), ("Cpus", "1")]
    assert ("cpus" in ad, "Gone" in ad, ad.text("CPUS"), ad.text("Gone")) == (True, False, "1", None)


def test_entries_are_adopted_and_a_copy_is_separate():
    entries = {"a": ("A", "1")}
    ad = Ad(entries)
    ad.copy().set("B", "2")
    assert ad.entries is entries
    assert list(entries) == ["a"]


@pytest.mark.parametrize(
    "value",
    [
        True,
        -5,
        0.1 + 0.2,
        "a\\",
        'a"\nb',
        UNDEFINED,
        ERROR,
        RelTime(90.0),
        AbsTime(5, 60),
        Unknown(("$ENV(X)",)),
    ],
)
def test_a_stored_value_is_exact(value):
    assert repr(stored(text_of_value(value, VERSION))) == repr(value)


def test_text_that_parses_back_is_a_plain_string():
    assert type(text_of(parse("a+1", VERSION), VERSION)) is str
    assert type(text_of_value(1.5, VERSION)) is str


def test_text_that_does_not_parse_back_carries_its_tree():
    node = parse(r'{"a\\", "b"}', VERSION, syntax=Syntax.NEW)
    text = text_of(node, VERSION)
    assert expression_of(text, VERSION) is node
    assert stored(text, "x[0]") == "a\\"


def test_a_cache_cannot_confuse_exact_text_with_plain():
    exact = text_of_value(0.1 + 0.2, VERSION)
    assert len({exact, "0.3", text_of_value(0.1 + 0.2, VERSION)}) == 2
    assert [stored("0.3"), stored(exact), stored("0.3")] == [0.3, 0.1 + 0.2, 0.3]
