"""`explain-match` with one line for each job."""

from __future__ import annotations

from condorlint.dry_runs.matches import MatchResult
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.report import notices
from condorlint.report.certainty import write_answers
from condorlint.report.explain_match.wording import NOT_SIMULATED
from condorlint.report.formats import Display


def write(result: MatchResult, display: Display) -> None:
    write_answers((match.certainty, f"{match.id}: {_answer(match)}") for match in result.matches)
    notices.notice(NOT_SIMULATED)


def _answer(match: JobMatch) -> str:
    if match.kind is None:
        return "no slot"
    return f"{' or '.join(match.tied) or match.slot} ({match.kind.value})"
