"""`eval` with one line for each expression."""

from __future__ import annotations

from condorlint.dry_runs.evaluation import EvalResult
from condorlint.report.certainty import write_answers
from condorlint.report.evaluate.wording import answer_line
from condorlint.report.formats import Display


def write(result: EvalResult, display: Display) -> None:
    write_answers((answer.certainty, answer_line(answer)) for answer in result.answers)
