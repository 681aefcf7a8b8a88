"""`explain-submit` with one line for each job."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.dry_runs.submissions import SubmitResult
from condorlint.report import notices
from condorlint.report.certainty import write_answers
from condorlint.report.explain_submit.wording import outcome_line
from condorlint.report.formats import Display
from condorlint.source.certainty import Certainty


def write(result: SubmitResult, display: Display) -> None:
    for assumption in result.assumptions:
        notices.notice(assumption)
    for submission in result.submissions:
        for note in submission.unmodelled:
            notices.notice(f"{note.span.place}: not modelled: {note.message}")
    write_answers(_answers(result))


def _answers(result: SubmitResult) -> Iterator[tuple[Certainty, str]]:
    for submission in result.submissions:
        certainty, outcome = submission.certainty, outcome_line(submission)
        yield from ((certainty, f"{job.id}: {outcome}") for job in submission.jobs)
