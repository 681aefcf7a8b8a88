"""What the formats of `explain-route` say about the run as a whole."""

from __future__ import annotations

from condorlint.dry_runs.route_results import RoutingResult
from condorlint.dry_runs.route_slots import SlotFate, SlotOutcome
from condorlint.pool.submit.submission import Submission
from condorlint.report.notices import notice
from condorlint.report.router.delivery import destination_note
from condorlint.report.router.wording import route_names
from condorlint.report.safe_text import as_sentence
from condorlint.source.wording import count, listed

SLOT_FATES = {
    SlotFate.MATCHED: "gets a slot",
    SlotFate.UNMATCHED: "gets no slot",
    SlotFate.GRID_JOB: "is a grid job, and asks for no slot",
}


def slot_phrase(slot: SlotOutcome) -> str:
    from condorlint.pool.negotiator.verdicts import MatchKind

    match = slot.match
    if match is None:
        return f"it {SLOT_FATES[slot.fate]}"
    gets = "gets" if match.certainty.is_certain else "may get"
    if match.kind is None:
        return f"it {gets} no slot"
    how = "" if match.kind is MatchKind.FREE else f", preempting by {match.kind.value}"
    return f"it {gets} {f'one of {listed(match.tied)}' if match.tied else match.slot}{how}"


def refusal_line(submission: Submission) -> str:
    """Say why a submit file's jobs never reach the router."""
    return f"refused at submit, so the router never sees it: {'; '.join(dict.fromkeys(submission.messages))}"


def assumptions(result: RoutingResult) -> list[str]:
    sentences = [destination_note(result.destination)]
    if result.taken_as_full:
        sentences.append(f"Taken as full: {route_names(result.taken_as_full)}.")
    if result.submitted is not None:
        sentences += map(as_sentence, result.submitted.assumptions)
    if result.rank_knobs is not None:
        from condorlint.report.explain_match.wording import NOT_SIMULATED

        sentences.append(NOT_SIMULATED)
    if result.ads.filled:
        sentences.append(f"A job without ClusterId is a sketch: filled in {listed(result.ads.filled)}.")
    return sentences


def output_notice(result: RoutingResult) -> None:
    if result.output is not None and result.refused is None:
        notice(f"wrote {count(result.output.ad_count, 'routed ad')} to {result.output.path}")
        if result.output.left_out:
            notice(
                f"left out of {result.output.path}, since the value is not known here or cannot be "
                f"written in -long form: {listed(result.output.left_out)}"
            )
