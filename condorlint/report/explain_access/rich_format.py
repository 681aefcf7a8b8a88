"""`explain-access` on a terminal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from rich.text import Text

from condorlint.dry_runs.access import AccessRow, ClientResult, StrangerResult
from condorlint.dry_runs.access_logs import LogResult
from condorlint.pool.access.decisions import AccessNote, Decision
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.explain_access import wording
from condorlint.report.explain_access.wording import AnyAccessResult
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    DIM,
    GOOD,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.files import NOWHERE

_VERDICT_WIDTH = len("allowed?")


def write(result: AnyAccessResult, display: Display) -> None:
    console = console_for(display)
    rows = Rows(console.width)
    print_lines(console, headline_lines(result.certainty, console.width))
    if isinstance(result, ClientResult):
        print_lines(console, _client_lines(result, rows))
    elif isinstance(result, LogResult):
        print_lines(console, _log_lines(result, rows))
    else:
        print_lines(console, _stranger_lines(result, rows))
    print_lines(console, footer_lines(result.basis, rows))


def _title(text: str, rows: Rows) -> list[Text]:
    return hanging(Text(), plain(text, "bold"), rows.width, Text("  "))


def _client_lines(result: ClientResult, rows: Rows) -> Iterator[Text]:
    yield from _title(wording.client_title(result), rows)
    yield from _note_lines([wording.mapping_note(result), *result.notes], 1, rows)
    yield Text()
    yield from _level_lines(result.rows, rows)
    if need := wording.further_need(result.goal, result.rows[0].access):
        yield from rows.marked(1, "!", CAUTION, need)


def _level_lines(
    levels: Sequence[AccessRow], rows: Rows, admission: str = GOOD, refusal: str = BAD
) -> Iterator[Text]:
    """Levels that follow each other and are decided alike share the lines that say why."""
    width = max(len(row.access.level) for row in levels)
    for index, row in enumerate(levels):
        access = row.access
        is_sure = access.certainty.is_certain
        style = CAUTION if access.allowed is None or not is_sure else admission if access.allowed else refusal
        word = wording.verdict(access.allowed, access.certainty).ljust(_VERDICT_WIDTH)
        lead = Text.assemble("  ", (access.level.ljust(width), "bold"), "  ", (word, style), " ")
        yield from hanging(lead, plain(wording.who(access)), rows.width, Text("      "))
        if [_why(row)] != [_why(each) for each in levels[index + 1 : index + 2]]:
            yield from _reason_lines(access.decision, row.notes, 3, rows)


def _why(row: AccessRow) -> tuple[object, ...]:
    return row.access.decision.summary, row.access.decision.span, row.notes


def _reason_lines(decision: Decision, notes: Iterable[AccessNote], depth: int, rows: Rows) -> Iterator[Text]:
    yield from rows.row(depth, prose(decision.summary), decision.span or NOWHERE)
    yield from _note_lines(notes, depth, rows, DIM)


def _note_lines(
    notes: Iterable[AccessNote | None], depth: int, rows: Rows, style: str = ""
) -> Iterator[Text]:
    for note in filter(None, notes):
        yield from rows.row(depth, prose(note.text, style), note.span or NOWHERE)


def _stranger_lines(result: StrangerResult, rows: Rows) -> Iterator[Text]:
    yield from _title(wording.stranger_title(result), rows)
    yield from _note_lines([result.submitting and wording.submitting_note(result.submitting)], 1, rows)
    if need := wording.further_need(result.goal, result.rows[0].access):
        yield from rows.marked(1, "!", CAUTION, need)
    for stranger in result.strangers:
        shown = [row for row in stranger.rows if result.goal or row.access.allowed is not False]
        heading = stranger.description[0].upper() + stranger.description[1:]
        if not shown:
            decision = stranger.rows[0].access.decision
            text = prose(f"nothing, not even {stranger.rows[0].access.level}: {decision.summary}")
            yield from rows.section(heading, rows.row(1, text, decision.span or NOWHERE))
            continue
        chosen = dict.fromkeys(row.client.principal for row in shown if row.client.method == "SCITOKENS")
        notes = [AccessNote(f"the token's issuer and subject are `{each}`") for each in chosen]
        yield from rows.section(
            heading, [*_note_lines(notes, 1, rows, DIM), *_level_lines(shown, rows, BAD, GOOD)]
        )
    if others := wording.other_methods_line(result):
        yield Text()
        yield from hanging(Text(), plain(others, DIM), rows.width)


def _log_lines(result: LogResult, rows: Rows) -> Iterator[Text]:
    yield from _title(wording.log_title(result), rows)
    yield from _note_lines([wording.unreadable_note(result)], 1, rows)
    for each in result.refusals:
        yield Text()
        yield from rows.row(0, plain(wording.refusal_title(each), "bold"), each.logged.span)
        yield from _reason_lines(each.decision, each.notes, 1, rows)
