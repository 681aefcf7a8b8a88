"""A job's timeline, or a queue's table, on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.catalog.attributes import attribute_values
from condorlint.dry_runs.policies import PolicyResult
from condorlint.pool.policy.explanation import JobPolicyAnswer, PolicyCause
from condorlint.pool.policy.timeline import PolicyEvent
from condorlint.report.certainty_rich import print_answers
from condorlint.report.explain_policy.queue_rich import STYLES, queue_lines
from condorlint.report.explain_policy.wording import PAST, codes, first_action, loop_text, sequel, when
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import CAUTION, CODE, DIM, GOOD, console_for, hanging, plain, print_lines
from condorlint.source.characters import shorten
from condorlint.source.durations import duration_text
from condorlint.source.files import NOWHERE
from condorlint.source.wording import count

_FIRST_EVENTS, _LAST_EVENTS = 5, 2


def write(result: PolicyResult, display: Display) -> None:
    console = console_for(display)
    rows = Rows(console.width)
    if result.tally is not None:
        print_answers(console, [(result.tally.certainty, queue_lines(result.tally, result.horizon, rows))])
    else:
        drawing = _JobDrawing(rows, result.horizon, display.verbose)
        print_answers(console, ((each.certainty, list(drawing.lines(each))) for each in result.answers))
    print_lines(console, footer_lines(result.basis, rows))


class _JobDrawing:
    def __init__(self, rows: Rows, horizon: int, verbose: bool) -> None:
        self._rows, self._horizon, self._verbose = rows, horizon, verbose

    def lines(self, answer: JobPolicyAnswer) -> Iterator[Text]:
        rows, timeline, first = self._rows, answer.timeline, answer.timeline.first
        status = attribute_values("JobStatus").get(answer.status, f"JobStatus {answer.status}").lower()
        subject = f"Job {answer.id} ({status}{f' on {answer.slot}' if answer.slot else ''}) is "
        verdict = plain(first_action(timeline, self._horizon), STYLES[first.action] if first else GOOD)
        ending = f", {later}" if (later := sequel(timeline)) else ""
        yield from rows.row(0, Text.assemble(plain(subject, "bold"), verdict, (ending, "bold")))
        yield from rows.section("Timeline", self._timeline(answer))
        if first is None or self._verbose:
            yield from rows.section("Asked, with the values of now", self._others(answer))
        if answer.remarks:
            yield Text()
        for text, span in answer.remarks:
            yield from rows.row(0, Text.assemble(("!", CAUTION), " ", plain(text)), span or NOWHERE)
        if timeline.events:
            daemons = dict.fromkeys(each.firing.trigger.daemon for each in timeline.events)
            looks = (f"the {each} looks every {duration_text(answer.intervals[each])}" for each in daemons)
            note = f"Only the clock moves. Each step can come a little later: {', '.join(looks)}."
            yield from (Text(), *hanging(Text(), plain(note, DIM), rows.width))

    def _timeline(self, answer: JobPolicyAnswer) -> Iterator[Text]:
        events, causes = answer.timeline.events, dict(answer.causes)
        hidden = range(0) if self._verbose else range(_FIRST_EVENTS, len(events) - _LAST_EVENTS)
        for index, event in enumerate(events):
            cause = causes.pop(event.firing.trigger, None)
            if index in hidden:
                if index == hidden[0]:
                    yield from self._rows.row(1, Text("... and so on; -v shows the steps", DIM))
                continue
            if event.skipped:
                yield from self._rows.row(1, Text(f"... {count(event.skipped, 'more round')} like that", DIM))
            yield from self._event(event, cause)
        if answer.timeline.loop:
            yield from self._rows.marked(1, "!", CAUTION, f"a loop: the job is {loop_text(answer.timeline)}")

    def _event(self, event: PolicyEvent, cause: PolicyCause | None) -> Iterator[Text]:
        """Only the first event of each cause has one, and is explained."""
        rows, knob, message = self._rows, event.firing.knob, event.message
        source = event.firing.name if knob else f"the job's {event.firing.name}"
        action = (PAST[event.action], STYLES[event.action])
        line = Text.assemble(f"{when(event.after)}: ", action, " by ", plain(source))
        yield from rows.row(1, line, knob.span if knob and cause else NOWHERE)
        if cause is None:
            return
        yield from self._clauses(cause)
        if message.reason:
            yield from rows.row(2, Text.assemble(("reason: ", DIM), plain(message.reason)))
        if message.code is not None:
            yield from rows.row(2, Text(codes(message)))
        if message.lost_reason:
            loss = f"the schedd loses the reason, as it has a double quote: {message.lost_reason}"
            yield from rows.marked(2, "!", CAUTION, loss)
        if event.note:
            yield from rows.row(2, plain(event.note, DIM))

    def _others(self, answer: JobPolicyAnswer) -> Iterator[Text]:
        for cause in answer.others:
            source = cause.name if cause.span else f"the job's {cause.name}"
            yield from self._rows.row(1, plain(f"{source} is {shorten(cause.value)}"), cause.span or NOWHERE)
            yield from self._clauses(cause)

    def _clauses(self, cause: PolicyCause) -> Iterator[Text]:
        for clause in cause.clauses:
            if clause.text == clause.value:
                continue
            is_elsewhere = clause.span and cause.span and clause.span.place != cause.span.place
            line = Text.assemble(plain(clause.text, CODE), plain(f" is {shorten(clause.value)}"))
            yield from self._rows.row(2, line, clause.span if clause.span and is_elsewhere else NOWHERE)
            values = [
                f"{name} = {shorten(text)}" for name, text in clause.values.items() if name != clause.text
            ]
            if values and clause.text.replace(" == ", " = ") not in values:
                yield from self._rows.row(3, plain(", ".join(values), DIM))
