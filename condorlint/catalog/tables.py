"""Reading the catalog's tab-separated data files."""

from __future__ import annotations

import os

DATA_FOLDER = os.path.join(os.path.dirname(__file__), "data")


def read_table(name: str, splits: int = -1) -> list[list[str]]:
    """The rows of `data/<name>`, without blank lines and `#` comments. `splits` is as for `split`."""
    with open(os.path.join(DATA_FOLDER, name), encoding="utf-8") as stream:
        return [line.split("\t", splits) for line in stream.read().split("\n") if line and line[0] != "#"]


def optional(cell: str) -> str | None:
    """A cell in which `-` means none, or not known."""
    return None if cell == "-" else cell


def words_in(cell: str) -> tuple[str, ...]:
    """A cell that lists words, or holds `-` for none."""
    return () if cell == "-" else tuple(cell.split())


def escape(text: str) -> str:
    """Any text as one cell of a table."""
    return text.encode("unicode_escape").decode("ascii")


def unescape(cell: str) -> str:
    return cell.encode("ascii").decode("unicode_escape") if "\\" in cell else cell
