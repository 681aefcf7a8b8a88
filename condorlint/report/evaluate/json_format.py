"""`eval` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.evaluation import EvalAnswer, EvalResult
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report


def write(result: EvalResult, display: Display) -> None:
    write_report({"results": [_result(answer) for answer in result.answers]})


def _result(answer: EvalAnswer) -> dict[str, Any]:
    if answer.at is not None:
        return {
            "error": answer.error,
            "path": answer.at.path,
            "line": answer.at.line,
            "column": answer.at.column,
        }
    return (
        {"value": answer.value} if answer.value is not None else {"value": None, "unknown": answer.unknowns}
    )
