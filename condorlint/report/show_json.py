"""`show` as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from condorlint.config.configuration import Config
from condorlint.project.knob_history import Fate, KnobHistory
from condorlint.report.json_output import place, unread_sources, write_report


def write_knobs(config: Config, histories: Sequence[KnobHistory]) -> None:
    write_report(
        {
            "htcondor_version": str(config.version),
            "files": [file.path for file in config.files],
            "unread": unread_sources(config.unread),
            "knobs": {history.name: _knob(history) for history in histories},
        }
    )


def _knob(history: KnobHistory) -> dict[str, Any]:
    return {
        "value": history.value,
        "raw": history.winner and history.winner.raw.text,
        "unknown": history.unknowns,
        "definitions": [
            {
                **place(definition.span),
                "name": definition.name,
                "raw": definition.written.text,
                "wins": fate is Fate.WINS,
                "status": fate.value,
            }
            for definition, fate in history.records
        ],
        "expansion": [{"depth": row.depth, "macro": row.written, "value": row.value} for row in history.tree],
    }
