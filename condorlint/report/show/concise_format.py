"""`show` with one line for each knob."""

from __future__ import annotations

import sys

from condorlint.dry_runs.knob_history import KnobHistory, ShowResult
from condorlint.report.certainty import write_headline
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible


def write(result: ShowResult, display: Display) -> None:
    write_headline(result.certainty)
    sys.stdout.writelines(visible(_line(history)) + "\n" for history in result.histories)


def _line(history: KnobHistory) -> str:
    if history.winner is None:
        return f"{history.name} is not defined"
    span = history.winner.span
    where = f"{span.place}:{span.column}" if span.file.editable else span.path
    return f"{where}: {history.name} = {history.value or ''}".rstrip()
