import pytest

from condorlint.source.durations import duration_text, seconds_in


@pytest.mark.parametrize(
    ("text", "seconds"),
    [
        ("90", 90),
        ("90m", 5400),
        ("1.5h", 5400),
        ("1d12h", 129_600),
        ("2 Days", 172_800),
        ("5 mins 3 sec", 303),
    ],
)
def test_a_duration_is_read(text, seconds):
    assert seconds_in(text) == seconds


@pytest.mark.parametrize("text", ["", "h", "5 months", "5mb", "5 ms", "-1", "3651d"])
def test_other_text_is_no_duration(text):
    assert seconds_in(text) is None


@pytest.mark.parametrize(("has_days", "text"), [(True, "2 d 3 h 1 s"), (False, "51 h 1 s")])
def test_a_duration_is_written_so_that_it_reads_back(has_days, text):
    assert duration_text(183_601, has_days=has_days) == text
    assert seconds_in(text) == 183_601
