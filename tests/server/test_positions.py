import pytest
from lsprotocol.types import Position

from condorlint.server.positions import Positions

TEXT = "aé😀b\r\nc\rd\fe\n"


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 7), ("utf-16", 4), ("utf-32", 3)])
def test_columns_are_in_the_editors_units(encoding, column):
    positions = Positions(TEXT, encoding)
    assert positions.position(TEXT.index("b")) == Position(0, column)
    assert positions.offset(Position(0, column)) == TEXT.index("b")


def test_a_lone_carriage_return_ends_a_line_and_a_form_feed_does_not():
    assert Positions(TEXT, "utf-16").position(TEXT.index("e")) == Position(2, 2)


@pytest.mark.parametrize(("line", "column", "offset"), [(0, 99, 4), (9, 0, len(TEXT)), (0, 3, 2)])
def test_a_position_that_does_not_exist_moves_back_to_one_that_does(line, column, offset):
    assert Positions(TEXT, "utf-16").offset(Position(line, column)) == offset
