"""The JSON of `explain-policy`."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.policies import PolicyResult
from condorlint.pool.policy.explanation import JobPolicyAnswer, PolicyCause
from condorlint.pool.policy.tally import CauseGroup, PolicyTally
from condorlint.pool.policy.timeline import PolicyEvent
from condorlint.pool.policy.triggers import JOB_ACTIONS
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.dry_run_json import ads_json, pool_basis_json
from condorlint.report.formats import Display
from condorlint.report.job_stream_json import write_with_jobs
from condorlint.report.json_output import optional_place, to_json, write_report
from condorlint.source.certainty import CERTAIN

Entry = dict[str, Any]
_OF_AN_ACTION = ("action", "after", "reason", "code", "subcode")
_TIMES = ("now", "within_an_hour", "within_a_day", "later")


def write(result: PolicyResult, display: Display) -> None:
    if result.tally is None:
        jobs = ((each.certainty, to_json(_job(each), None)) for each in result.answers)
        write_with_jobs(jobs, lambda: (CERTAIN, _head(result)), result.ads)
    else:
        certainty = top_certainty_json(result.tally.certainty)
        write_report({**certainty, **_head(result), **ads_json(result.ads), **_summary(result.tally)})


def _head(result: PolicyResult) -> Entry:
    return {
        **pool_basis_json(result.basis),
        "now": result.now,
        "horizon": result.horizon,
        "startd_policy": result.has_slots,
    }


def _action(event: PolicyEvent | None) -> Entry:
    if event is None:
        return dict.fromkeys(_OF_AN_ACTION)
    return dict(zip(_OF_AN_ACTION, (event.action.value, event.after, *event.message[:3])))


def _event(event: PolicyEvent) -> Entry:
    knob = event.firing.knob
    return {
        **_action(event),
        "daemon": event.firing.trigger.daemon,
        "by": event.firing.name,
        **optional_place(knob.span if knob else None),
        "lost_reason": event.message.lost_reason,
        "note": event.note or None,
        "skipped_rounds": event.skipped,
    }


def _clauses(cause: PolicyCause) -> list[Entry]:
    return [
        {"text": each.text, "value": each.value, "values": each.values, **optional_place(each.span)}
        for each in cause.clauses
    ]


def _job(answer: JobPolicyAnswer) -> Entry:
    timeline, causes = answer.timeline, dict(answer.causes)
    events = []
    for event in timeline.events:
        cause = causes.pop(event.firing.trigger, None)
        events.append({**_event(event), "clauses": cause and _clauses(cause)})
    return {
        "id": answer.id,
        **_action(timeline.first),
        "timeline": events,
        "loops": bool(timeline.loop),
        "slot": answer.slot,
        "not_firing": [
            {"by": each.name, **optional_place(each.span), "value": each.value, "clauses": _clauses(each)}
            for each in answer.others
        ],
        "remarks": [{"text": each.text, **optional_place(each.span)} for each in answer.remarks],
        **certainty_json(answer.certainty),
    }


def _summary(tally: PolicyTally) -> Entry:
    groups = tally.groups
    actions = {
        each.value: sum(group.jobs for group in groups if group.action is each) for each in JOB_ACTIONS
    }
    return {
        "jobs_read": tally.total,
        "actions": actions,
        "untouched": tally.untouched,
        "uncertain_jobs": tally.uncertain,
        "causes": list(map(_group, groups)),
    }


def _group(group: CauseGroup) -> Entry:
    return {
        "action": group.action.value,
        "by": group.name,
        **optional_place(group.span),
        "jobs": group.jobs,
        "earliest": group.earliest,
        "when": dict(zip(_TIMES, group.by_time)),
        "examples": group.examples,
        "first_example": {
            "timeline": list(map(_event, group.timeline.events)),
            "loops": bool(group.timeline.loop),
        },
    }
