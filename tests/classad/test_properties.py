from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.catalog.version import DEFAULT_VERSION, parse_version
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import deciding_clauses
from condorlint.classad.lexer import OPERATOR_KINDS
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Syntax, children, shape, walk
from condorlint.classad.unparser import unparse
from condorlint.classad.values import Unknown, truth
from condorlint.source.holes import hole

quick = settings(max_examples=150, derandomize=True, database=None, deadline=None)

ATOMS = [
    "0",
    "-1",
    "7",
    "2.5",
    "true",
    "false",
    "undefined",
    "error",
    '"a"',
    '"B"',
    "a",
    "b",
    "MY.a",
    "'x y'",
]
FORMS = [
    "({})",
    "!({})",
    "-({})",
    "({} ? {} : {})",
    "({}) ?: ({})",
    "{{{}, {}}}[{}]",
    "[c = {}].c",
    "isError({})",
]
FORMS += [f"{{}} {operator} {{}}" for operator in OPERATOR_KINDS]
PIECES = [
    *"()[]{},;.?:\"'\\ =!<>-/*0eK#\n\0é",
    "\udce9",
    "0x",
    "is",
    "relTime(",
    "absTime(",
    hole("X"),
    *ATOMS,
]
AD = Ad.of({"a": "3", "b": "a > 1"})


def expressions(atoms=ATOMS):
    def combine(parts):
        return st.builds(str.format, st.sampled_from(FORMS), parts, parts, parts)

    return st.recursive(st.sampled_from(atoms), combine, max_leaves=12)


any_text = st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
versions = st.sampled_from([DEFAULT_VERSION, parse_version("23.0")])
syntaxes = st.sampled_from(Syntax)


@settings(quick, max_examples=500)
@given(any_text, versions, syntaxes, st.booleans())
def test_any_text_parses_or_gets_an_error_inside_it(text, version, syntax, prefix):
    try:
        found = parse(text, version, syntax=syntax, prefix=prefix)
    except ParseError as error:
        found = error
    assert 0 <= found.start <= found.end <= len(text)


@quick
@given(expressions(), versions, syntaxes)
def test_parse_unparse_parse_is_stable(text, version, syntax):
    node = parse(text, version, syntax=syntax)
    assert shape(parse(unparse(node, syntax), version, syntax=syntax)) == shape(node)


@quick
@given(expressions())
def test_each_span_holds_its_children_and_parses_to_its_node(text):
    for node in walk(parse(text, DEFAULT_VERSION)):
        assert all(node.start <= child.start < child.end <= node.end for child in children(node))
        assert shape(parse(text[node.start : node.end], DEFAULT_VERSION)) == shape(node)


@quick
@given(expressions([*ATOMS, *[hole("X")] * 4]), st.sampled_from(ATOMS))
def test_a_known_result_holds_whatever_fills_the_hole(text, filling):
    evaluator = Evaluator(DEFAULT_VERSION)
    value = evaluator.evaluate(parse(text, DEFAULT_VERSION), AD)
    filled = evaluator.evaluate(parse(text.replace(hole("X"), filling), DEFAULT_VERSION), AD)
    assert isinstance(value, Unknown) or repr(value) == repr(filled)


@quick
@given(expressions())
def test_what_is_not_true_has_a_deciding_clause(text):
    evaluator, node = Evaluator(DEFAULT_VERSION), parse(text, DEFAULT_VERSION)
    assert bool(deciding_clauses(evaluator, node, AD)) == (truth(evaluator.evaluate(node, AD)) is not True)
