"""`eval` as JSON."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from condorlint.dry_runs.evaluation import EvalResult
from condorlint.report.json_output import write_report


def write_answers(answers: Sequence[EvalResult]) -> None:
    write_report({"results": [_result(answer) for answer in answers]})


def _result(answer: EvalResult) -> dict[str, Any]:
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
