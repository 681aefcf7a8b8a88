import os

import pytest

from condorlint.catalog.switches import behaves, switches
from condorlint.catalog.tables import DATA_FOLDER, escape, read_table, unescape
from condorlint.catalog.version import DEFAULT_VERSION


@pytest.mark.parametrize("text", ["", "plain", "a\n\tb", r"^(\.|\n)\\$", "caf\u00e9"])
def test_any_text_fits_in_a_cell(text):
    assert not {"\t", "\n"} & set(escape(text))
    assert unescape(escape(text)) == text


@pytest.mark.parametrize("name", sorted(name for name in os.listdir(DATA_FOLDER) if name.endswith(".tsv")))
def test_the_rows_of_a_table_are_equally_long(name):
    assert len({len(row) for row in read_table(name)}) == 1


def test_every_switch_is_defined_once_and_can_be_asked():
    files = os.listdir(os.path.join(DATA_FOLDER, "switches"))
    names = [row[0] for name in files for row in read_table(os.path.join("switches", name))]
    assert sorted(names) == sorted(switches())
    assert {behaves(DEFAULT_VERSION, name) for name in names} <= {True, False}


def test_a_misspelt_switch_is_an_error():
    with pytest.raises(KeyError):
        behaves(DEFAULT_VERSION, "no-such-switch")
