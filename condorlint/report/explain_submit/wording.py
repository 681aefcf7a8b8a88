"""The words that the formats of `explain-submit` share."""

from __future__ import annotations

from condorlint.pool.submit.submission import MAX_MESSAGES, Submission


def stall_sentence(submission: Submission) -> str:
    """Return what befalls an accepted factory whose jobs are refused later, or an empty string."""
    job = submission.stalled_job
    if job is None or job.refusal is None:
        return ""
    said = job.refusal.message or job.refusal.reason
    return f"the factory stalls, since job {job.id} is refused when it is materialized: {said}"


def outcome_line(submission: Submission) -> str:
    refusal = submission.refusal
    said = "; ".join(dict.fromkeys(submission.messages[:MAX_MESSAGES])) or (
        "" if refusal is None else refusal.reason
    )
    line = ": ".join(filter(None, ("accepted" if refusal is None else "refused", said)))
    return "; later, ".join(filter(None, (line, stall_sentence(submission))))
