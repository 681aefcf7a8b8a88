"""`show` with one line for each knob."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from condorlint.project.knob_history import KnobHistory
from condorlint.report.safe_text import visible


def write_knobs(histories: Sequence[KnobHistory]) -> None:
    for history in histories:
        span = history.winner and history.winner.span
        where = (
            ""
            if span is None
            else f"{span.place}:{span.column}: "
            if span.file.editable
            else f"{span.path}: "
        )
        value = "is not defined" if history.winner is None else f"= {history.value or ''}".rstrip()
        sys.stdout.write(visible(f"{where}{history.name} {value}") + "\n")
