"""`show` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.config.knobs import Provider
from condorlint.dry_runs.knob_history import DefinitionFate, DefinitionRecord, KnobHistory, ShowResult
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.dry_run_json import basis_json
from condorlint.report.formats import Display
from condorlint.report.json_output import place, write_report

_IGNORED = (DefinitionFate.NOT_TAKEN, DefinitionFate.OTHER_READER)


def write(result: ShowResult, display: Display) -> None:
    knobs = {history.name: _knob(history) for history in result.histories}
    write_report({**top_certainty_json(result.certainty), **basis_json(result.basis), "knobs": knobs})


def _knob(history: KnobHistory) -> dict[str, Any]:
    return {
        "value": history.value,
        "raw": history.winner and history.winner.raw.text,
        **certainty_json(history.certainty),
        "unknown": history.certainty.unknowns,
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
    definition, fate, variables = record
    facts = {
        "name": definition.name,
        "raw": definition.written.text,
        "wins": fate is DefinitionFate.WINS,
        "status": fate.value,
        "variables": list(map(place, variables)),
    }
    return {**place(definition.span), **facts}
