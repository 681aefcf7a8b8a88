import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad import tree
from condorlint.classad.parser import ParseError, parse, plain_value
from condorlint.classad.tree import Scope, Syntax
from condorlint.classad.unparser import unparse
from condorlint.source.holes import hole
from condorlint.source.limits import MAX_EXPRESSION_NESTING
from tests.threads import in_four_threads

ROOT = Path(__file__).parents[2]
X = hole("$ENV(X)")


def test_shipped_tables_are_current():
    script = runpy.run_path(str(ROOT / "scripts" / "generate_parser_tables.py"))
    assert script["TARGET"].read_text(encoding="utf-8") == script["module_text"]()


def test_threads_can_parse_at_the_same_time():
    texts = [" && ".join(f"(a{number} > {bound})" for bound in range(300)) for number in range(8)]
    assert in_four_threads(lambda text: unparse(parse(text, VERSION)), texts) == texts


def test_ply_loads_late_needs_no_docstrings_and_writes_nothing(tmp_path):
    program = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
from condorlint.catalog.version import DEFAULT_VERSION as VERSION
from condorlint.classad.parser import parse
print(parse("12", VERSION).value, "ply" in sys.modules, parse("a + 1", VERSION).operators[0])
"""
    command = [sys.executable, "-B", "-OO", "-c", program]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert (run.stdout, run.stderr, list(tmp_path.iterdir())) == ("12 False +\n", "", [])


def test_each_node_spans_its_text():
    text = ' !(MY.a) || f ("x", {1})[0] '
    spans = [text[node.start : node.end] for node in tree.walk(parse(text, VERSION))]
    call = 'f ("x", {1})'
    assert spans == [text.strip(), "!(MY.a)", "(MY.a)", "MY.a", call + "[0]", call, '"x"', "{1}", "1", "0"]


def test_a_call_keeps_the_span_of_its_name():
    call = parse(" size (a)", VERSION)
    assert (call.start, call.name_end) == (1, 5)


def test_one_precedence_level_is_one_node():
    node = parse("a + b * c - d + e", VERSION)
    assert node.operators == ("+", "-", "+")
    assert node.operands[1].operators == ("*",)


@pytest.mark.parametrize(
    ("text", "scope", "prefix"),
    [
        ("x", Scope.BARE, None),
        ("my.x", Scope.MY, "my"),
        ("SELF.x", Scope.MY, "SELF"),
        ("Target . x", Scope.TARGET, "Target"),
        ("other.x", Scope.TARGET, "other"),
        ("JOB.x", Scope.OTHER, "JOB"),
        (".x", Scope.OTHER, ""),
    ],
)
def test_reference_scopes(text, scope, prefix):
    node = parse(text, VERSION)
    assert (node.name, node.scope, node.prefix, text[node.name_start :]) == ("x", scope, prefix, "x")


@pytest.mark.parametrize(
    ("text", "expression"),
    [
        ("1 2", "1"),
        ("(1) (", "(1)"),
        ("a.b (", "a.b"),
        ("f(1) # note", "f(1)"),
        ('""gpu""', '""'),
        ('1 "never closed', "1"),
        ("a = 2", "a"),
        ("a + 1; b", "a + 1"),
    ],
)
def test_prefix_stops_after_the_first_expression(text, expression):
    assert text[: parse(text, VERSION, prefix=True).end] == expression
    with pytest.raises(ParseError):
        parse(text, VERSION)


@pytest.mark.parametrize("text", ["1 +", "1 ? 2", "a (", "1 [", "(1 2)"])
def test_prefix_still_needs_a_complete_expression(text):
    with pytest.raises(ParseError):
        parse(text, VERSION, prefix=True)


@pytest.mark.parametrize("rest", [" junk", ")", " # note", ' "open'])
def test_text_after_an_outermost_conditional_is_ignored(rest):
    assert parse("a ? 1 : 2" + rest, VERSION).end == 9
    with pytest.raises(ParseError):
        parse("(a ? 1 : 2)" + rest, VERSION)


@pytest.mark.parametrize(
    ("text", "syntax", "value"),
    [
        (r'"a\nb"', Syntax.OLD, "a\\nb"),
        (r'"a\"b"', Syntax.OLD, 'a"b'),
        (r'"a\"', Syntax.OLD, "a\\"),
        (r'"a\nb\w\\"', Syntax.NEW, "a\nbw\\"),
        (r'"\303\251\400\351"', Syntax.NEW, "é 0\udce9"),
        ('"a" "b"', Syntax.NEW, "ab"),
    ],
)
def test_string_escapes(text, syntax, value):
    assert parse(text, VERSION, syntax=syntax).value == value


@pytest.mark.parametrize("text", ["0", "-0", "-12", "007.5", "-0.0", "TRUE", "undefined", '""', '"a b"'])
def test_the_fast_path_agrees_with_the_parser(text):
    assert repr(plain_value(text)) == repr(parse(text + " ", VERSION).value)


@pytest.mark.parametrize("text", ["010", "5.", "1.2.3", "²", "9" * 19, '"', '"a" + "b"', r'"a\"', "--1", "x"])
def test_the_fast_path_leaves_the_rest(text):
    assert plain_value(text) is None


@pytest.mark.parametrize("text", [X, f"a{X}b", f"1{X}", f"1.{X}", f"{X}.5", f'"a {X}"', f"MY.{X}", X + X])
def test_a_hole_takes_in_what_touches_it(text):
    node = parse(f"1 + {text} * 2", VERSION).operands[1].operands[0]
    assert (type(node), node.text) == (tree.Hole, text)


def test_a_long_chain_is_flat():
    text = " || ".join(f"a == {n}" for n in range(5000))
    node = parse(text, VERSION)
    assert (len(node.operands), unparse(node)) == (5000, text)


@pytest.mark.parametrize(
    ("opening", "closing"), [("(", " || b)"), ("a ? b : ", ""), ("f(", ")"), (" !", ""), ("{ ", " }")]
)
def test_nesting_limit(opening, closing):
    deepest = opening * (MAX_EXPRESSION_NESTING - 1) + "a" + closing * (MAX_EXPRESSION_NESTING - 1)
    assert unparse(parse(deepest, VERSION)) == deepest
    with pytest.raises(ParseError, match="nested more than 1,000 levels"):
        parse(opening + deepest + closing, VERSION)
