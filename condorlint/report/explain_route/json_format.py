"""`explain-route` as JSON. Each job is written on a line of its own, as soon as it is routed."""

from __future__ import annotations

from typing import Any

from condorlint.catalog.version import Version
from condorlint.classad.unparser import unparse_value
from condorlint.dry_runs.route_results import ExplainedJob, ExplainedPoll, PrintedValues, RoutingResult
from condorlint.dry_runs.route_slots import SlotOutcome
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import ConditionResult, TriedRoute
from condorlint.pool.router.tally import JobCount, RouteTally
from condorlint.report.certainty import (
    LOOK_AHEAD,
    certainty_json,
    top_certainty_json,
)
from condorlint.report.dry_run_json import ads_json
from condorlint.report.explain_route.wording import output_notice
from condorlint.report.formats import Display
from condorlint.report.job_stream_json import write_with_jobs
from condorlint.report.json_output import optional_place, place, to_json, write_report
from condorlint.report.router.delivery import delivery_json, destination_json
from condorlint.report.router.resources import resources_json
from condorlint.report.router.table_json import hook_json, problem_json, router_json
from condorlint.report.router.wording import clause_text, verdict_word
from condorlint.source.traced import Traced

_MAX_CLAUSES = 20  # A job that is on no list of thousands fails each of its terms.


def write(result: RoutingResult, display: Display) -> None:
    if result.tally is None:
        _write_jobs(result)
    else:
        _write_tally(result, result.tally)
    output_notice(result)


def _write_jobs(result: RoutingResult) -> None:
    jobs = ((job.certainty, to_json(_job(job, result.basis.version), None)) for job in result.explained)
    certainty = result.table.certainty if result.refused is None else result.refused.certainty
    write_with_jobs(jobs, lambda: (certainty, _head(result)), result.ads, LOOK_AHEAD)


def _head(result: RoutingResult) -> dict[str, Any]:
    return {
        **router_json(result.basis, result.table),
        "destination": destination_json(result.destination),
        "submission": _submission(result),
    }


def _write_tally(result: RoutingResult, tally: RouteTally) -> None:
    failed, edited = (
        tally.total_of(fate) if tally.transforms else None for fate in (JobFate.FAILED, JobFate.EDITED)
    )
    write_report(
        {
            **top_certainty_json(tally.certainty),
            **_head(result),
            "slots": [
                {"route": each.what[0].name, "outcome": each.what[1].value, **_size(each)}
                for each in (result.slot_counts.largest_first() if result.slot_counts else ())
            ],
            "total": tally.total,
            "uncertain": tally.uncertain_jobs,
            "routes": {route.name: jobs for route, jobs in tally.matched.items()},
            "unrouted": tally.total_of(JobFate.UNROUTED),
            "failed": failed,
            "edited": edited,
            "reasons": [
                {"obstacle": each.what.obstacle.value, "reason": each.what.text, **_size(each)}
                for each in tally.unrouted.largest_first()
            ],
            "failures": [
                {**problem_json(each.what), **_size(each)} for each in tally.failures.largest_first()
            ],
            "undelivered": [
                {"reason": each.what, **_size(each)} for each in tally.undelivered.largest_first()
            ],
            "skipped_lines": [
                {**problem_json(each.what), **_size(each)} for each in tally.skipped.largest_first()
            ],
            "later_polls": [
                {
                    "edited_by": each.what.editor.name,
                    "ending": each.what.ending.value,
                    "outcome": each.what.fate.value,
                    "route": each.what.route and each.what.route.name,
                    **_size(each),
                }
                for each in tally.later_polls.largest_first()
            ],
            "unknown": [{"what": each.what, **_size(each)} for each in tally.unknowns.largest_first()],
            **ads_json(result.ads),
        }
    )


def _submission(result: RoutingResult) -> dict[str, Any] | None:
    if result.submitted is None:
        return None
    messages = [message for each in result.submitted.submissions for message in each.messages]
    return {
        "accepted": result.refused is None,
        "messages": list(dict.fromkeys(messages)),
        "assumptions": result.submitted.assumptions,
    }


def _size(group: JobCount[Any]) -> dict[str, Any]:
    return {"jobs": group.jobs, "first_job": group.first_job}


def _match(slot: SlotOutcome, version: Version) -> dict[str, Any] | None:
    from condorlint.report.explain_match.json_format import match_json

    return slot.match and match_json(slot.match, version)


def _job(job: ExplainedJob, version: Version) -> dict[str, Any]:
    later = [_poll(each, version) for each in job.later_polls]
    opening = {"id": job.id, **certainty_json(job.certainty)}
    return {
        **opening,
        **_poll(job.first, version),
        "later_polls": later,
        "ending": job.ending.value,
        "delivery": delivery_json(job.delivery),
        "resources": job.resources and resources_json(job.resources),
        "match": job.slot and _match(job.slot, version),
    }


def _poll(explained: ExplainedPoll, version: Version) -> dict[str, Any]:
    poll, printed = explained.poll, explained.printed
    assert printed is not None
    result = poll.result
    return {
        "route": result.route and result.route.name,
        "outcome": result.fate.value,
        "reason": result.reason and result.reason.text,
        "failure": result.failure and problem_json(result.failure),
        "ad": printed.ad,
        "unmet": [
            {"condition": each.text.text, **_finding(version, finding, each.text)}
            for each, finding in poll.unmet
        ],
        "tried": [_tried(version, each) for each in poll.tried],
        "transforms": [
            {
                "stage": each.stage.kind,
                "name": each.stage.name,
                "ran": each.ran,
                **_finding(version, each.finding, each.transform.requirements),
            }
            for each in poll.gates
        ],
        "steps": _steps(explained, printed),
        "skipped_lines": [problem_json(each) for each in result.skipped],
        "hooks": [hook_json(each) for each in poll.hooks],
        "unknown": result.certainty.unknowns,
    }


def _tried(version: Version, tried: TriedRoute) -> dict[str, Any]:
    return {
        "route": tried.route.name,
        "verdict": tried.standing.value,
        **_finding(version, tried.second_stage, tried.route.requirements),
        "value_as_candidate": verdict_word(tried.first_stage.verdict),
        **place(tried.route.span),
    }


def _finding(version: Version, finding: ConditionResult, condition: Traced | None) -> dict[str, Any]:
    clauses = [
        {
            "clause": clause_text(clause, condition),
            "value": unparse_value(clause.value, version),
            "attributes": {name: unparse_value(value, version) for name, value in clause.readings},
        }
        for clause in finding.clauses[:_MAX_CLAUSES]
    ]
    more = len(finding.clauses) - len(clauses)
    return {
        "value": verdict_word(finding.verdict),
        "clauses": clauses,
        **({"more_clauses": more} if more else {}),
    }


def _steps(explained: ExplainedPoll, printed: PrintedValues) -> list[dict[str, Any]]:
    return [
        {
            "stage": edit.stage.kind,
            "name": edit.stage.name or None,
            "attribute": edit.attribute,
            "old": old,
            "new": new,
            **optional_place(edit.span),
            "routine": edit.is_routine,
            "overwritten_by": edit.overwritten_by,
            "remark": explained.remarks.get(index),
        }
        for index, (edit, (old, new)) in enumerate(zip(explained.poll.edits, printed.edits))
    ]
