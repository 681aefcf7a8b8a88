"""`eval` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.evaluation import EvalAnswer, EvalResult
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report


def write(result: EvalResult, display: Display) -> None:
    write_report({**top_certainty_json(result.certainty), "results": list(map(_result, result.answers))})


def _result(answer: EvalAnswer) -> dict[str, Any]:
    if answer.at is not None:
        return {
            "error": answer.error,
            "path": answer.at.path,
            "line": answer.at.line,
            "column": answer.at.column,
        }
    if answer.value is None:
        return {"value": None, "unknown": answer.certainty.unknowns}
    return {
        "value": answer.value,
        **({} if answer.certainty.is_certain else certainty_json(answer.certainty)),
    }
