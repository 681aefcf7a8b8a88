"""Spans, traced text, holes and the wording of characters and names."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.source.characters import name_character, shorten
from condorlint.source.errors import InputError
from condorlint.source.files import NOWHERE, SourceFile, Span
from condorlint.source.holes import HoleKind, has_hole, hole, hole_labels, hole_ranges, reveal
from condorlint.source.reading import decode
from condorlint.source.suggestions import closest, did_you_mean, edit_distance
from condorlint.source.traced import Traced, Via

quick = settings(max_examples=100, derandomize=True, database=None, deadline=None)
FILE = SourceFile("f", "one two\r\nthree, four\n")


def test_lines_and_columns_count_from_one():
    span = Span(FILE, 4, 14)
    assert (span.line, span.column, span.end_line, span.end_column, span.place) == (1, 5, 2, 6, "f:1")
    assert [FILE.line_span(line).text for line in (1, 2, 3)] == ["one two", "three, four", ""]


def test_text_that_nobody_can_edit_has_no_line_in_its_place():
    assert Span(SourceFile("<default>", "x", editable=False), 0, 1).place == "<default>"


def test_an_error_names_file_line_and_cause():
    assert [str(InputError("bad", *place)) for place in ((), ("f",), ("f", 2))] == [
        "bad",
        "f: bad",
        "f:2: bad",
    ]


def test_words_keep_their_places():
    assert [(word.text, word.span().line, word.span().column) for word in Traced.of_file(FILE).words()] == [
        ("one", 1, 1),
        ("two", 1, 5),
        ("three", 2, 1),
        ("four", 2, 8),
    ]


@quick
@given(st.lists(st.tuples(st.integers(0, 21), st.integers(0, 21)), max_size=12))
def test_each_character_is_where_it_was_after_slicing_and_joining(ranges):
    joined = Traced.join(Traced.of_file(FILE).slice(*sorted(each)) for each in ranges).strip()
    assert "".join(joined.span(index, index + 1).text for index in range(len(joined))) == joined.text


def test_text_from_a_macro_is_placed_at_the_reference_when_a_range_goes_beyond_it():
    host, other = SourceFile("host", "a $(B) c"), SourceFile("other", "bbb")
    brought = Traced.at(Span(other, 0, 3), via=(Via("B", Span(host, 2, 6)),))
    text = Traced.join([Traced.at(Span(host, 0, 2)), brought, Traced.at(Span(host, 6, 8))])
    assert text.span(3, 4) == Span(other, 1, 2)
    assert text.span(0, 4).text == "a $(B)"
    assert text.span(7, 7) == Span(host, 8, 8)
    assert Traced("plain").span() is NOWHERE


def test_holes_are_found_and_shown_by_label():
    text = f"a{hole('$(É)')}{hole('x y')}b"
    assert (hole_labels(text), reveal(text), len(hole_ranges(text))) == (["$(É)", "x y"], "a$(É)x yb", 2)
    assert not set(text) & set("$ ()")


@quick
@given(st.binary())
def test_no_file_can_forge_a_hole(data):
    for prefix in (b"", b"\xff\xfe\x00\xd8", b"\xed\xa0\x80"):
        assert not has_hole(decode(prefix + data, "f").text)


@pytest.mark.parametrize(
    ("char", "name"),
    [
        (" ", "a space"),
        ("\u00a0", "a no-break space (U+00A0)"),
        ("\u201c", "a curly quote (U+201C)"),
        ("\udce9", "the byte 0xE9, which is not UTF-8"),
        ("\x07", "the character U+0007"),
        ("-", "`-`"),
    ],
)
def test_character_names(char, name):
    assert name_character(char) == name


def test_shorten():
    assert (shorten("a\nb"), shorten("abcdefgh", 6)) == ("a b", "abc...")


def test_suggestions_are_near_or_absent():
    assert [edit_distance("submit", other, 2) for other in ("submit", "sumbit", "subit", "zzzzzz")] == [
        0,
        1,
        1,
        3,
    ]
    assert closest("EXECUT", ["Submit", "Executes", "Execute"]) == "Execute"
    assert did_you_mean("worker", ["Submit"], "no idea") == "no idea"


@pytest.mark.parametrize("kind", HoleKind)
def test_a_label_gives_its_hole_back_with_its_kind(kind):
    text = hole("É", kind)
    (label,) = hole_labels(f"a{text}b")
    assert (label.kind, label.subject, label, hole(label)) == (kind, "É", reveal(text), text)
