"""`explain-submit` with one line for each job."""

from __future__ import annotations

import sys

from condorlint.dry_runs.submissions import SubmitResult
from condorlint.report import notices
from condorlint.report.explain_submit.wording import outcome_line
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible


def write(result: SubmitResult, display: Display) -> None:
    for assumption in result.assumptions:
        notices.notice(assumption)
    for submission in result.submissions:
        for note in submission.unmodelled:
            notices.notice(f"{note.span.place}: not modelled: {note.message}")
        outcome = visible(outcome_line(submission))
        sys.stdout.writelines(f"{visible(job.id)}: {outcome}\n" for job in submission.jobs)
