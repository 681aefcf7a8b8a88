"""One line for each job, or for each cause in a queue."""

from __future__ import annotations

from condorlint.dry_runs.policies import PolicyResult
from condorlint.pool.policy.explanation import JobPolicyAnswer
from condorlint.pool.policy.tally import PolicyTally
from condorlint.report.certainty import write_answers, write_headline
from condorlint.report.explain_policy.wording import NO_STARTD, PAST, first_action, nothing, sequel, when
from condorlint.report.formats import Display
from condorlint.report.safe_text import write_line
from condorlint.source.files import Span
from condorlint.source.wording import count


def write(result: PolicyResult, display: Display) -> None:
    if result.tally is None:
        write_answers((each.certainty, _job(each, result.horizon)) for each in result.answers)
    else:
        _summary(result.tally, result.horizon)


def _by(name: str, span: Span | None) -> str:
    return f"by {name}" if span is None else f"by {name} ({span.place})"


def _job(answer: JobPolicyAnswer, horizon: int) -> str:
    timeline, event = answer.timeline, answer.timeline.first
    text = f"{answer.id}: {first_action(timeline, horizon)}"
    if event is None:
        return text
    knob = event.firing.knob
    cause = _by(event.firing.name, knob.span if knob else None)
    reason = f": {event.message.reason}" if event.message.reason else ""
    return "; ".join(filter(None, (f"{text} {cause}{reason}", sequel(timeline))))


def _summary(tally: PolicyTally, horizon: int) -> None:
    write_headline(tally.certainty)
    for each in tally.groups:
        cause = _by(each.name, each.span)
        write_line(f"{count(each.jobs, 'job')} {PAST[each.action]} {cause}, the first {when(each.earliest)}")
    if tally.untouched:
        write_line(f"{count(tally.untouched, 'job')} {nothing(horizon)}")
    if tally.without_startd:
        write_line(f"for {count(tally.without_startd, 'running job')}, {NO_STARTD}")
