"""The last lines of a dry-run on a terminal: what it assumed, what it read, and for which version."""

from __future__ import annotations

from rich.text import Text

from condorlint.dry_runs.basis import ConfigBasis, PoolBasis
from condorlint.report.daemons_note import daemons_note
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import DIM, hanging, plain
from condorlint.source.wording import count, listed

_MAX_PATHS = 3


def footer_lines(basis: ConfigBasis | PoolBasis, rows: Rows, *sentences: str) -> list[Text]:
    if isinstance(basis, PoolBasis):
        sentences, read = (*sentences, daemons_note(basis)), "the configuration"
    else:
        paths = [file.path for file in basis.files]
        read = listed(paths) if 0 < len(paths) <= _MAX_PATHS else count(len(paths), "file")
    text = " ".join(filter(None, (*sentences, f"Read {read} as HTCondor {basis.version}.")))
    return [Text(), *hanging(Text(), plain(text, DIM), rows.width)]
