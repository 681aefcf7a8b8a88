"""The words that the formats of `explain-submit` share."""

from __future__ import annotations

from condorlint.pool.submit.submission import MAX_MESSAGES, Submission


def outcome_line(submission: Submission) -> str:
    refusal = submission.refusal
    said = "; ".join(dict.fromkeys(submission.messages[:MAX_MESSAGES])) or (
        "" if refusal is None else refusal.reason
    )
    return ": ".join(filter(None, ("accepted" if refusal is None else "refused", said)))
