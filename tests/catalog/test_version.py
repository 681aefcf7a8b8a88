import pytest

from condorlint.catalog.version import DEFAULT_VERSION, Version, parse_version
from condorlint.source.errors import InputError


@pytest.mark.parametrize(
    ("text", "expected"), [("25.7", "25.7.2"), ("23.9", "23.9.6"), ("10.0", "10.0.9"), (" 24.0.3 ", "24.0.3")]
)
def test_a_series_means_its_newest_release(text, expected):
    assert str(parse_version(text)) == expected


def test_the_default_is_fixed():
    assert Version(25, 0, 14) == DEFAULT_VERSION


@pytest.mark.parametrize("text", ["", "25", "v25.0", "9.0", "25.99", "25.0.1.2"])
def test_other_versions_are_refused(text):
    with pytest.raises(InputError):
        parse_version(text)


@pytest.mark.parametrize(
    ("ranges", "inside"),
    [
        ("..", True),
        ("never", False),
        ("24.0..", True),
        ("..24.0", False),
        ("24.0.3..24.1", True),
        ("24.0.4..", False),
        ("..24.0.3", False),
        ("..23.0, 23.10..25.0", True),
    ],
)
def test_ranges_hold_their_start_but_not_their_end(ranges, inside):
    assert Version(24, 0, 3).within(ranges) is inside


def test_the_nearest_bounds_around_a_gap():
    version, ranges = Version(24, 0, 3), "..10.1,23.0..23.4,24.2..24.5,25.0.."
    assert (version.last_end(ranges), version.next_start(ranges)) == ("23.4", "24.2")
    assert (version.last_end("25.0.."), version.next_start("..23.0")) == (None, None)
