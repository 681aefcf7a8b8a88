"""`eval` with one line for each expression."""

from __future__ import annotations

import sys
from collections.abc import Sequence

from condorlint.dry_runs.evaluation import EvalResult
from condorlint.report.safe_text import visible


def answer_line(answer: EvalResult) -> str:
    if answer.at is not None:
        return f"{answer.at.path}:{answer.at.line}:{answer.at.column}: error: {answer.error}"
    return f"not known: it depends on {', '.join(answer.unknowns)}" if answer.value is None else answer.value


def write_answers(answers: Sequence[EvalResult]) -> None:
    sys.stdout.writelines(visible(answer_line(answer)) + "\n" for answer in answers)
