"""The JSON of `explain-policy`."""

from __future__ import annotations

import shutil
import sys
import tempfile
from typing import Any

from condorlint.dry_runs.policies import PolicyResult
from condorlint.pool.policy.explanation import JobPolicyAnswer, PolicyCause
from condorlint.pool.policy.tally import CauseGroup, PolicyTally
from condorlint.pool.policy.timeline import PolicyEvent
from condorlint.pool.policy.triggers import JOB_ACTIONS
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.dry_run_json import ads_json
from condorlint.report.formats import Display
from condorlint.report.json_output import SCHEMA, optional_place, to_json, unread_sources, write_report
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.limits import MIB

Entry = dict[str, Any]
_OF_AN_ACTION = ("action", "after", "reason", "code", "subcode")
_TIMES = ("now", "within_an_hour", "within_a_day", "later")


def write(result: PolicyResult, display: Display) -> None:
    if result.tally is not None:
        write_report({**_head(result, result.tally.certainty), **_summary(result.tally)})
        return
    # The jobs wait in a temporary file, since the top of the report speaks for all of them.
    with tempfile.SpooledTemporaryFile(MIB, "w+", encoding="ascii") as spool:
        certainty = CERTAIN
        for index, answer in enumerate(result.answers):
            certainty |= answer.certainty
            spool.write(f"{',' if index else ''}\n    {to_json(_job(answer), indent=None)}")
        head = to_json({"schema": SCHEMA, **_head(result, certainty)}).removesuffix("\n}")
        sys.stdout.write(f'{head},\n  "jobs": [')
        spool.seek(0)
        shutil.copyfileobj(spool, sys.stdout)
        sys.stdout.write("\n  ]\n}\n")


def _head(result: PolicyResult, certainty: Certainty) -> Entry:
    return {
        **top_certainty_json(certainty),
        "htcondor_version": str(result.basis.version),
        "unread": unread_sources(result.basis.unread),
        "now": result.now,
        "horizon": result.horizon,
        "startd_policy": result.has_slots,
        **ads_json(result.ads),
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
