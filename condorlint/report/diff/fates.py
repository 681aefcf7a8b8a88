"""What `diff` says about the jobs that periodic policy treats differently."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from condorlint.diff.fates import FateChange, FateGroup, PolicyFate, first_times
from condorlint.model.job_policy import DEFAULT_HORIZON
from condorlint.pool.policy.timeline import Timeline
from condorlint.report.diff.lines import REMARK, MarkedLine, doubt_lines, group_line
from condorlint.report.explain_policy.wording import PAST, codes, first_action, sequel


def fate_lines(group: FateGroup) -> Iterator[MarkedLine]:
    move = f"{_name(group.old)} -> {_name(group.new)}"
    is_same = group.old == group.new
    if group.action is not None and group.shift:
        shift = f"{PAST[group.action]} {'sooner' if group.shift < 0 else 'later'}"
        move = shift if is_same else f"{move}; {shift}"
    elif is_same:
        move = f"{_name(group.new)}, with other codes or times"
    yield group_line(group.is_destructive, group.jobs, move, group.examples)
    old, new = group.soonest
    if event := next((each for each in new.events if each.action is group.action), None):
        at_once = f"; {group.at_once:,} at once" if group.at_once else ""
        place = event.firing.knob.span.place if event.firing.knob else ""
        yield MarkedLine(REMARK, f"{PAST[event.action]} by {event.firing.name}{at_once}", 1, place)
        if event.firing.trigger.daemon == "shadow":
            yield MarkedLine(REMARK, "a job that is already running keeps the old policy for this run", 1)
    shows_codes = is_same and first_times(old) == first_times(new)
    stories = " -> ".join(_story(each, shows_codes) for each in (old, new))
    yield MarkedLine(REMARK, f"{group.soonest_id}: {stories}", 1)
    yield from doubt_lines(group.certainty)


def _name(fate: PolicyFate) -> str:
    names = ", then ".join(PAST[each] for each in fate.actions) or "left alone"
    return f"{names}, for ever" if fate.loops else names


def _story(timeline: Timeline, shows_codes: bool) -> str:
    first = timeline.first
    numbers = codes(first.message) if first and shows_codes else ""
    return ", ".join(filter(None, (first_action(timeline, DEFAULT_HORIZON), numbers, sequel(timeline))))


def fate_json(change: FateChange | None) -> dict[str, Any] | None:
    return change and {"old": _timeline(change.old), "new": _timeline(change.new)}


def _timeline(timeline: Timeline) -> dict[str, Any]:
    first = timeline.first
    return {
        "action": first and first.action.value,
        "after": first and first.after,
        "by": first and first.firing.name,
        "code": first and first.message.code,
        "subcode": first and first.message.subcode,
        "actions": {each.value: after for each, after in reversed(first_times(timeline).items()) if each},
        "loops": bool(timeline.loop),
    }


def fate_group_json(group: FateGroup) -> dict[str, Any]:
    return {
        "old_actions": [each.value for each in group.old.actions],
        "new_actions": [each.value for each in group.new.actions],
        "destructive": group.is_destructive,
        "jobs": group.jobs,
        "at_once": group.at_once,
        "examples": group.examples,
        "soonest": {"id": group.soonest_id, **(fate_json(group.soonest) or {})},
    }
