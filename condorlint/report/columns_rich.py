"""Columns of text and numbers, as lines between which others can be put."""

from __future__ import annotations

from collections.abc import Sequence

from rich.text import Text


def aligned(rows: Sequence[Sequence[Text]], text_columns: int = 1) -> list[Text]:
    """Return a line for each row. The first columns are set flush left, and the others flush right."""
    widths = [max(cell.cell_len for cell in column) for column in zip(*rows)]
    lines = []
    for row in rows:
        line = Text()
        for at, (cell, width) in enumerate(zip(row, widths)):
            padding = " " * (width - cell.cell_len)
            line.append_text(
                Text.assemble(
                    "  " if at else "", *((cell, padding) if at < text_columns else (padding, cell))
                )
            )
        lines.append(line)
    return lines
