"""`explain-match` on a terminal."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from rich.text import Text

from condorlint.catalog.version import Version
from condorlint.dry_runs.matches import MatchResult, SlotSource
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.negotiator.flat_levels import FlatLevelCause
from condorlint.pool.negotiator.matching import JobMatch, SlotDetails
from condorlint.pool.negotiator.outlooks import Outlook, OutlookKind
from condorlint.pool.negotiator.ranking import JOB_RANK
from condorlint.pool.negotiator.remarks import RemarkTopic
from condorlint.pool.negotiator.verdicts import MatchKind, Objection
from condorlint.report.certainty_rich import print_answers
from condorlint.report.explain_match.outlook_wording import obstacles_of, reason_of
from condorlint.report.explain_match.queue_rich import OUTLOOK_STYLES, print_table, print_tally
from condorlint.report.explain_match.ranking_rich import level_key, ranking_table
from condorlint.report.explain_match.refusals_rich import NAMED_SLOTS, refusal_lines
from condorlint.report.explain_match.wording import (
    NOT_SIMULATED,
    flat_message,
    level_name,
    refusal_line,
)
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.rows_rich import Rows
from condorlint.report.safe_text import as_sentence
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    DIM,
    GOOD,
    console_for,
    hanging,
    marked,
    plain,
    print_lines,
    prose,
)
from condorlint.source.wording import count, first_few

_KINDS = {
    MatchKind.FREE: "free",
    MatchKind.RANK: "preemptible by rank",
    MatchKind.PRIORITY: "preemptible by priority",
}
_OUTLOOKS = {  # for a certain answer, and for an uncertain one
    OutlookKind.NOW: ("can start now", "may start now"),
    OutlookKind.WHEN_FREE: ("waits for a busy machine", "may be waiting for a busy machine"),
    OutlookKind.NEVER: ("can never start", "may never start"),
    OutlookKind.BLOCKED: ("is blocked", "may be blocked"),
}
_SLOT_SOURCES = {
    SlotSource.ADS: "Slot policy is from the ads (see --reconfigure-slots).",
    SlotSource.RECONFIGURED_ADS: "Slot policy is from the configuration.",
    SlotSource.MACHINES: "The slots are those of one idle machine for each site that has a `machine`.",
}


def write(result: MatchResult, display: Display) -> None:
    console, version = console_for(display), result.basis.version
    width = console.width
    if result.refused is not None:
        line = hanging(Text(), plain(f"The job is {refusal_line(result.refused)}", BAD), width)
        print_answers(console, [(result.refused.certainty, line)])
    elif result.tally is not None:
        print_tally(console, result.tally, version)
    elif result.is_queue:
        print_table(console, result.matches, version)
    else:
        knobs = result.rank_knobs
        print_answers(
            console, ((each.certainty, match_lines(each, knobs, version, width)) for each in result.matches)
        )
    sentences = (NOT_SIMULATED, _SLOT_SOURCES[result.slot_source], *map(as_sentence, result.assumptions))
    print_lines(console, footer_lines(result.basis, Rows(width), *sentences))


def match_lines(
    match: JobMatch, knobs: Mapping[str, KnobExpression], version: Version, width: int
) -> Iterator[Text]:
    details = match.details
    yield from hanging(Text(), _headline(match, version), width, Text("    "))
    yield from _outlook_lines(match.outlook, version, width)
    yield from _remarks(match, details, knobs, version, width)
    if details.candidates:
        kinds = Counter(each.verdict.kind for each in details.candidates)
        tally = ", ".join(f"{kinds[kind]:,} {label}" for kind, label in _KINDS.items() if kinds[kind])
        title = f"{len(details.candidates):,} of {count(len(details.verdicts), 'slot')} could take it"
        yield from (Text(), *hanging(Text(), Text.assemble((title, "bold"), f": {tally}"), width))
        yield from (*ranking_table(match, version, width), Text(), *level_key(match, knobs, width))
    yield from refusal_lines(details.verdicts, version, width)


def _outlook_lines(outlook: Outlook, version: Version, width: int) -> Iterator[Text]:
    """Draw where the cause is written, the obstacles after the first, and the slots that come as near."""
    if outlook.misses and outlook.misses[0].shortages:
        yield from hanging(Text("  "), plain(f"the nearest is {outlook.misses[0].slot}", DIM), width)
    yield from _where(outlook.objection, 2, width)
    for rank, miss in enumerate(outlook.misses):
        for index, (text, objection) in enumerate(obstacles_of(miss, version)):
            lead = ("    " if rank else "  ") + "also: " if index else "  or: " if rank else ""
            if lead:
                yield from hanging(Text(lead, DIM), prose(text), width)
            if not rank and outlook.objection is None:
                yield from _where(objection, len(lead) or 2, width)


def _where(objection: Objection | None, margin: int, width: int) -> list[Text]:
    if objection is None or objection.span is None:
        return []
    return hanging(Text(" " * margin), plain(f"in {objection.holder}, {objection.span.place}", DIM), width)


def _remarks(
    match: JobMatch, details: SlotDetails, knobs: Mapping[str, KnobExpression], version: Version, width: int
) -> Iterator[Text]:
    for flat in details.flat_levels:
        knob = knobs.get(flat.level)
        # A default or an absent rank that ties is no surprise; the key below the table says that it does.
        is_chosen = (
            flat.why is not FlatLevelCause.CONSTANT
            if flat.level == JOB_RANK
            else knob and knob.span.file.editable
        )
        if is_chosen and (flat.why is not FlatLevelCause.ALIKE or match.tied):
            yield from marked("!", CAUTION, flat_message(flat, version), width)
    for remark in match.remarks:
        if (remark == match.outlook.remark and remark.span is None) or (
            remark.topic is RemarkTopic.STATUS and match.outlook.state
        ):
            continue
        place = f" ({remark.span.place})" if remark.span else ""
        yield from marked("!", BAD if remark.blocks else CAUTION, remark.message + place, width)


def _headline(match: JobMatch, version: Version) -> Text:
    as_if = f"is {match.outlook.state}. If idle, it " if match.outlook.state else ""
    job = plain(f"Job {match.id} of {match.submitter} {as_if}", "bold")
    outlook, is_certain = match.outlook, match.certainty.is_certain
    verdict = match.winner
    if verdict is None or outlook.kind is not OutlookKind.NOW:
        words = _OUTLOOKS[outlook.kind][0 if is_certain else 1]
        style = OUTLOOK_STYLES[outlook.kind] if is_certain else CAUTION
        return Text.assemble(job, (words, style), prose(f": {reason_of(outlook, version, is_brief=True)}"))
    gets = "gets" if is_certain else "may get"
    if match.tied:
        how = (
            "free slots"
            if match.kind is MatchKind.FREE
            else f"slots, preempting by {match.kind and match.kind.value}"
        )
        return Text.assemble(job, (f"{gets} any of {len(match.tied):,} {how}: a tie", CAUTION))
    victim = first_few(verdict.evicts, NAMED_SLOTS) if verdict.evicts else verdict.slot.holder
    how = (
        "which is free"
        if match.kind is MatchKind.FREE
        else f"preempting {victim} by {match.kind and match.kind.value}"
    )
    level = f"; {level_name(match.deciding_level)} decides" if match.deciding_level else ""
    return Text.assemble(job, plain(f"{gets} {match.slot}", GOOD), plain(f", {how}{level}"))
