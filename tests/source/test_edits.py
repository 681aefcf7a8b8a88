from hypothesis import given, settings
from hypothesis import strategies as st

from condorlint.source.edits import Edit, by_file, edited
from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced

FILE = SourceFile("a.conf", "0123456789")
PLACES = st.integers(0, len(FILE.text))


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(PLACES, PLACES, st.text("xy", max_size=3)), min_size=1, max_size=4), PLACES)
def test_edits_give_the_same_text_wherever_the_segments_meet(changes, cut):
    edits = by_file(Edit(Span(FILE, *sorted(ends)), text) for *ends, text in changes)[FILE]
    wanted = FILE.text
    for span, text in reversed(edits):
        wanted = wanted[: span.start] + text + wanted[span.end :]
    whole = Traced.of_file(FILE)
    assert edited(Traced.join([whole.slice(0, cut), whole.slice(cut)]), edits).text == wanted


def test_text_keeps_its_place_in_the_file_through_two_rounds():
    first = edited(Traced.of_file(FILE), [Edit(Span(FILE, 2, 4), "long")])
    second = edited(first, [Edit(Span(FILE, 2, 4), "x"), Edit(Span(FILE, 6, 6), "--")])
    assert second.text == "01x45--6789"
    assert (second.span(2, 3).text, second.span(7, 9).text) == ("23", "67")
