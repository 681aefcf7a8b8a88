import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.parser import parse
from condorlint.classad.tree import Syntax
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import AbsTime, ListValue, RelTime, Unknown
from condorlint.source.holes import reveal


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("(a+1)*2>3&&!b", "(a + 1) * 2 > 3 &&  !b", None),
        ("f( 1 ; TRUE )[0].x", "f(1,true)[0].x", None),
        ("a?b:c?:d", "a ? b : c ?: d", None),
        ("1 -1 - -1 - - 1", "1 - 1 - -1 -  -1", None),
        ("MY..x + .y", "MY.x + .y", None),
        ("[;bb=1;;A={};a={1,2};]", "[ A = { 1,2 }; bb = 1 ]", None),
        ("'a b' + 'TRUE' + parent.x", "'a b' + 'TRUE' + 'parent'.x", None),
        ("a IS b isnt c", "a =?= b =!= c", "a is b isnt c"),
        ("1e3 + 0.0", "1000.0 + 0.0", "1.000000000000000E+03 + 0.0"),
        ("-1e400", 'real("-INF")', None),
        (r'"é\d\"x"', r'"é\d\"x"', r'"\303\251\\d\"x"'),
        ('relTime("1h 2s")', 'relTime("01:00:02")', None),
        ('absTime("2020-01-02 03:04:05 -0530")', 'absTime("2020-01-02T03:04:05-05:30")', None),
    ],
)
def test_expressions(text, old, new):
    node = parse(text, VERSION)
    assert (unparse(node), unparse(node, Syntax.NEW)) == (old, new or old)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (1e16, "1E+16"),
        (-0.0, "-0.0"),
        (RelTime(-90061.5), 'relTime("-1+01:01:1.5")'),
        (AbsTime(0, 0), 'absTime("1970-01-01T00:00:00-00:00")'),
        (ListValue([True, ListValue([]), parse("a+1", VERSION)]), "{ true,{  },a + 1 }"),
    ],
)
def test_values(value, text):
    assert unparse_value(value, VERSION) == text


def test_an_unknown_is_printed_as_a_hole():
    text = unparse_value(Unknown(("$ENV(X)",)), VERSION)
    assert text != reveal(text) == "$ENV(X)"
