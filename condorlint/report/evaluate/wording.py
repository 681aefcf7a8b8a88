"""The words that the formats of `eval` share."""

from __future__ import annotations

from condorlint.dry_runs.evaluation import EvalAnswer


def answer_line(answer: EvalAnswer) -> str:
    if answer.at is not None:
        return f"{answer.at.path}:{answer.at.line}:{answer.at.column}: error: {answer.error}"
    return "not known" if answer.value is None else answer.value
