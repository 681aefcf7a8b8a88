"""`explain-submit` with one line for each job."""

from __future__ import annotations

import sys

from condorlint.dry_runs.submissions import SubmitReport
from condorlint.pool.submit.submission import MAX_MESSAGES, Submission
from condorlint.report import notices
from condorlint.report.safe_text import visible


def write_submissions(report: SubmitReport) -> None:
    for assumption in report.assumptions:
        notices.notice(assumption)
    for submission in report.submissions:
        for note in submission.unmodelled:
            notices.notice(f"{note.span.place}: not modelled: {note.message}")
        outcome = visible(outcome_line(submission))
        sys.stdout.writelines(f"{visible(job.id)}: {outcome}\n" for job in submission.jobs)


def outcome_line(submission: Submission) -> str:
    refusal = submission.refusal
    said = "; ".join(dict.fromkeys(submission.messages[:MAX_MESSAGES])) or (
        "" if refusal is None else refusal.reason
    )
    line = ": ".join(filter(None, ("accepted" if refusal is None else "refused", said)))
    doubts = ", ".join(submission.unknowns)
    return f"{line} (hangs on {doubts})" if doubts else line
