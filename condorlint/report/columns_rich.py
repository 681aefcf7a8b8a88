"""Columns of text and numbers, as lines between which others can be put."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text


def aligned(rows: Sequence[Sequence[Text]], text_columns: int = 1, gap: str = "  ") -> list[Text]:
    """Return a line for each row. The first columns are set flush left, and the others flush right."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows)]

    def padded(at: int, cell: Text) -> Text:
        padding = " " * (widths[at] - cell.cell_len)
        return Text.assemble(cell, padding) if at < text_columns else Text.assemble(padding, cell)

    return [Text(gap).join(padded(at, cell) for at, cell in enumerate(row)) for row in rows]
