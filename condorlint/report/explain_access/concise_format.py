"""`explain-access` with one line for each level, or for each refusal in a log."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.dry_runs.access import AccessRow, ClientResult, StrangerResult
from condorlint.dry_runs.access_logs import LogResult
from condorlint.pool.access.decisions import AccessNote, Decision
from condorlint.report.certainty import write_headline
from condorlint.report.explain_access import wording
from condorlint.report.explain_access.wording import AnyAccessResult, verdict, who, with_place
from condorlint.report.formats import Display
from condorlint.report.safe_text import write_line


def write(result: AnyAccessResult, display: Display) -> None:
    write_headline(result.certainty)
    if isinstance(result, ClientResult):
        lines = _client_lines(result)
    else:
        lines = _log_lines(result) if isinstance(result, LogResult) else _stranger_lines(result)
    for line in lines:
        write_line(line)


def _client_lines(result: ClientResult) -> Iterator[str]:
    if result.goal is not None:
        need = wording.further_need(result.goal, result.rows[0].access)
        yield "; ".join(filter(None, (wording.client_title(result), need)))
    yield from map(_row_line, result.rows)
    yield from _note_lines([wording.mapping_note(result), *result.notes])


def _stranger_lines(result: StrangerResult) -> Iterator[str]:
    yield wording.stranger_title(result)
    for stranger in result.strangers:
        rows = (row for row in stranger.rows if result.goal or row.access.allowed is not False)
        yield from (f"{row.client.name}: {_row_line(row)}" for row in rows)
    yield from _note_lines([result.submitting and wording.submitting_note(result.submitting)])


def _log_lines(result: LogResult) -> Iterator[str]:
    if not result.refusals:
        yield wording.log_title(result)
    for each in result.refusals:
        title = wording.refusal_title(each)
        yield f"{each.logged.span.place}: {title}: {_reasons(each.decision, each.notes)}"
    yield from _note_lines([wording.unreadable_note(result)])


def _row_line(row: AccessRow) -> str:
    access = row.access
    answer = f"{access.level} {verdict(access.allowed, access.certainty)}, {who(access)}"
    return f"{answer}: {_reasons(access.decision, row.notes)}"


def _reasons(decision: Decision, notes: Iterable[AccessNote]) -> str:
    return "; ".join([with_place(decision.summary, decision.span), *(with_place(*note) for note in notes)])


def _note_lines(notes: Iterable[AccessNote | None]) -> Iterator[str]:
    return (f"note: {with_place(*note)}" for note in notes if note)
