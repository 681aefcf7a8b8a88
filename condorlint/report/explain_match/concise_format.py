"""`explain-match` with one line for each job, or for each cause in a summary."""

from __future__ import annotations

from condorlint.catalog.version import Version
from condorlint.dry_runs.matches import MatchResult
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.outlooks import OutlookCause, OutlookKind
from condorlint.report import notices
from condorlint.report.certainty import write_answers, write_headline
from condorlint.report.explain_match.outlook_wording import (
    answer_of,
    example_of,
    reason_title,
    tally_headline,
)
from condorlint.report.explain_match.wording import NOT_SIMULATED, refusal_line
from condorlint.report.formats import Display
from condorlint.report.safe_text import write_line


def write(result: MatchResult, display: Display) -> None:
    version = result.basis.version
    if result.refused is not None:
        write_answers([(result.refused.certainty, refusal_line(result.refused))])
    elif result.tally is not None:
        write_headline(result.tally.certainty)
        write_line(tally_headline(result.tally))
        for each in result.tally.reasons:
            title = f"{each.jobs} {each.reason.kind.value}: {reason_title(each.reason)}"
            write_line(f"{title} (such as {example_of(each, version)})")
    write_answers((match.certainty, f"{match.id}: {_answer(match, version)}") for match in result.matches)
    for sentence in (NOT_SIMULATED, *result.assumptions):
        notices.notice(sentence)


def _answer(match: JobMatch, version: Version) -> str:
    outlook, answer = match.outlook, answer_of(match, version)
    if outlook.kind is not OutlookKind.NOW or outlook.cause is OutlookCause.NO_SLOT_NEEDED:
        answer = f"no slot ({outlook.kind.value}): {answer}"
    return f"{outlook.state}; if idle, {answer}" if outlook.state else answer
