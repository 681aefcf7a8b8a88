"""`show` as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from condorlint.config.configuration import Config
from condorlint.config.knobs import Provider
from condorlint.dry_runs.knob_history import DefinitionFate, DefinitionRecord, KnobHistory
from condorlint.report.json_output import place, unread_sources, write_report

_IGNORED = (DefinitionFate.NOT_TAKEN, DefinitionFate.OTHER_READER)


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
        "default": next((each.definition.raw.text for each in history.records if _is_default(each)), None),
        "definitions": [_definition(each) for each in history.records if _is_in_play(each)],
        "ignored_definitions": [_definition(each) for each in history.records if each.fate in _IGNORED],
        "expansion": [{"depth": row.depth, "macro": row.written, "value": row.value} for row in history.tree],
    }


def _is_default(record: DefinitionRecord) -> bool:
    return record.definition.provider is Provider.DEFAULT


def _is_in_play(record: DefinitionRecord) -> bool:
    return record.fate not in _IGNORED and not _is_default(record)


def _definition(record: DefinitionRecord) -> dict[str, Any]:
    definition, fate = record
    facts = {
        "name": definition.name,
        "raw": definition.written.text,
        "wins": fate is DefinitionFate.WINS,
        "status": fate.value,
    }
    return {**place(definition.span), **facts}
