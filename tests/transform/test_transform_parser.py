import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.source.holes import hole
from condorlint.transform.bracketed import parse_bracketed
from condorlint.transform.problems import TransformFault
from condorlint.transform.statements import Assignment, Command, HeaderLine, IfBlock, InvalidLine, Keyword
from tests.transform.transforms import VERSION, parsed, traced

PIECES = (
    *(keyword.value for keyword in Keyword),
    *("if", "elif", "else", "endif", "include", "A", "x", "1"),
    *"\n\n\n   =:,/\"'()[];\\$@+",
    *("$(x)", "@=t", "@t", "set_A", hole("?")),
)


def test_statements_keep_their_parts_and_nesting():
    transform = parsed("x = 1\nif $(x)\n  COPY /^(a)/i , B\\1\nelse\n  UNIVERSE 5\nendif\nSET A = $(x) + 1")
    statements = list(transform.walk())
    assert [(type(each), len(arms)) for each, arms in statements] == [
        (Assignment, 0),
        (IfBlock, 0),
        (Command, 1),
        (HeaderLine, 1),
        (Command, 0),
    ]
    copy, store = transform.commands()
    assert (copy.keyword, copy.target.span().text, copy.flags, copy.value.text) == (
        Keyword.COPY,
        "^(a)",
        "i",
        "B\\1",
    )
    assert (store.target.text, store.value.span().text, store.value.span().line) == ("A", "$(x) + 1", 7)
    assert transform.universe.text == "5"


def test_the_last_requirements_count_but_all_must_parse():
    assert parsed("REQUIREMENTS a\nREQUIREMENTS b").requirements.text == "b"
    assert parsed("REQUIREMENTS a ) \nREQUIREMENTS b").problem.span.text == ")"
    assert parsed("REQUIREMENTS = a").requirements is None


def test_what_follows_transform_is_kept_apart():
    transform = parsed("SET A 1\nTRANSFORM 1\nREQUIREMENTS false")
    assert (transform.requirements, transform.rest.text) == (None, "REQUIREMENTS false")


@pytest.mark.parametrize(
    ("text", "cause", "at", "advice"),
    [
        ("EVALSTE A 1", TransformFault.UNKNOWN_KEYWORD, "EVALSTE", "EVALSET"),
        ("REQUIREMENTS(a)", TransformFault.UNKNOWN_KEYWORD, "REQUIREMENTS(a)", "space"),
        ("&& b", TransformFault.UNKNOWN_KEYWORD, "&&", "backslash"),
        ("queue = short", TransformFault.UNKNOWN_KEYWORD, "queue", "another name"),
        ("DELETE /a/b/", TransformFault.INVALID_REGEX, "b/", "flags"),
        ("DELETE", TransformFault.MISSING_ARGUMENT, "DELETE", ""),
        ("x @=t", TransformFault.UNCLOSED_BLOCK, "x @=t", ""),
        ("endif", TransformFault.UNBALANCED, "endif", ""),
    ],
)
def test_faults_are_data(text, cause, at, advice):
    (fault,) = parsed(text).statements
    assert isinstance(fault, InvalidLine)
    assert (fault.problem.cause, fault.problem.span.text) == (cause, at)
    assert advice in fault.problem.help


def test_unknown_text_is_never_a_fault():
    unknown = hole("{{ x }}")
    transform = parsed(f"{unknown}\nSET {unknown}\nREQUIREMENTS a {unknown} b")
    assert (transform.problem, transform.is_partly_unknown) == (None, True)


def test_a_bracketed_ad_becomes_statements_that_point_into_it():
    text = '[ eval_set_B = n + TARGET.A; set_Z = 1; n = 2*3; delete_Y = 0; copy_A = "C";'
    text += " Requirements = TARGET.A ]"
    transform = parse_bracketed("T", traced(text), VERSION)
    assert [(each.line.text.strip(), each.line.span().text) for each in transform.commands()] == [
        ("COPY A C", 'copy_A = "C"'),
        ("DELETE Y", "delete_Y"),
        ("SET Z 1", "set_Z = 1"),
        ("EVALSET B 6 + MY.A", "eval_set_B = n + TARGET.A"),
    ]
    assert (transform.requirements.text, transform.requirements.span().text) == ("A", "TARGET.A")


def test_a_bracketed_syntax_error_has_its_place():
    assert parse_bracketed("T", traced("[ a = 1 b = 2 ]"), VERSION).problem.span.text == "b"


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16), st.sampled_from(["", " "]))
def test_no_text_raises(pieces, joint):
    text = joint.join(pieces)
    for transform in (parsed(text), parse_bracketed("T", traced(f"[{text}]"), VERSION)):
        spans = [command.line.span() for command in transform.commands()]
        for span in [*spans, *([transform.problem.span] if transform.problem else [])]:
            assert 0 <= span.start <= span.end <= len(text) + 2
