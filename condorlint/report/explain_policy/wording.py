"""The words for what policy does to a job, which `diff` and `test` use too."""

from __future__ import annotations

from collections.abc import Sequence

from condorlint.pool.policy.timeline import PolicyEvent, Timeline
from condorlint.pool.policy.triggers import PolicyAction, PolicyMessage
from condorlint.source.durations import duration_text
from condorlint.source.wording import listed

PAST = {
    PolicyAction.REMOVE: "removed",
    PolicyAction.EVICT: "evicted",
    PolicyAction.VACATE: "vacated",
    PolicyAction.HOLD: "held",
    PolicyAction.SUSPEND: "suspended",
    PolicyAction.RELEASE: "released",
    PolicyAction.RETIRE: "set to retire",
    PolicyAction.CONTINUE: "continued",
}
NO_STARTD = "the startd's policy is left out; --slots FILE adds it"


def when(after: int) -> str:
    return f"in {duration_text(after)}" if after else "now"


def nothing(horizon: int) -> str:
    return f"left alone for the next {duration_text(horizon)}" if horizon else "left alone now"


def first_action(timeline: Timeline, horizon: int) -> str:
    event = timeline.first
    return nothing(horizon) if event is None else f"{PAST[event.action]} {when(event.after)}"


def codes(message: PolicyMessage) -> str:
    return "" if message.code is None else f"code {message.code}, subcode {message.subcode}"


def loop_text(timeline: Timeline) -> str:
    order = list(dict.fromkeys(each.action for each in timeline.events if _is_in(each, timeline.loop)))
    return f"{listed(PAST[each] for each in order)} for ever, every {duration_text(timeline.period)}"


def _is_in(event: PolicyEvent, loop: Sequence[PolicyEvent]) -> bool:
    return any(each.firing.trigger is event.firing.trigger for each in loop)


def sequel(timeline: Timeline) -> str:
    """Return how the job ends up after its first action, or an empty string if that is all."""
    if timeline.loop:
        return f"then {loop_text(timeline)}"
    first = timeline.first
    if first is None or first is timeline.events[-1]:
        return ""
    last = timeline.events[-1]
    link = "then" if timeline.events[-2] is first else "and at last"
    return f"{link} {PAST[last.action]} {when(last.after)}"
