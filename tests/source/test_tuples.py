from __future__ import annotations

import pytest

from condorlint.source.tuples import NamedTuple


class Place(NamedTuple):
    """Where something is."""

    line: int
    column: int = 1

    @property
    def is_first(self):
        return self == (1, 1)

    def __str__(self):
        return f"{self.line}:{self.column}"


def test_it_is_a_tuple_with_names_and_defaults():
    assert Place(3) == (3, 1)
    assert Place(column=2, line=3)._asdict() == {"line": 3, "column": 2}
    assert repr(Place(3)._replace(column=4)) == "Place(line=3, column=4)"
    with pytest.raises(TypeError):
        Place()


def test_it_keeps_the_body_of_the_class():
    assert Place(1).is_first
    assert str(Place(2, 5)) == "2:5"
    assert (Place.__doc__, Place.__module__) == ("Where something is.", __name__)
