"""`explain-route` as JSON. Each job is written on a line of its own, as soon as it is routed."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from condorlint.classad.ad import Ad
from condorlint.classad.unparser import unparse_value
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import ConditionResult, Poll, RouteExplanation, TriedRoute
from condorlint.pool.router.remarks import edit_remarks
from condorlint.pool.router.tally import JobCount, RouteTally
from condorlint.report.json_output import SCHEMA, place, to_json, write_report
from condorlint.report.pool_json import ads_json, optional_place
from condorlint.report.routes.json_format import hook_json, problem_json, router_json
from condorlint.report.routes.wording import clause_text, verdict_word
from condorlint.source.errors import InputError
from condorlint.source.traced import Traced

_MAX_CLAUSES = 20  # A job that is on no list of thousands fails each of its terms.


def write_jobs(run: RouteRun, explanations: Iterable[RouteExplanation]) -> None:
    """An `InputError` that cuts the list short becomes one of the run's faults, so the JSON stays whole."""
    head = to_json({"schema": SCHEMA, **router_json(run.config, run.table)}).removesuffix("\n}")
    opening, is_open = f'{head},\n  "jobs": [', False
    try:
        for explanation in explanations:
            sys.stdout.write(f"{',' if is_open else opening}\n    {_line(_job(run, explanation))}")
            is_open = True
    except InputError as error:
        if not is_open:
            raise
        run.ads.reject(error)
    sys.stdout.write(f"{'' if is_open else opening}\n  ],{to_json(ads_json(run.ads))[1:]}\n")


def write_tally(run: RouteRun, tally: RouteTally) -> None:
    failed, edited = (
        tally.total_of(fate) if tally.transforms else None for fate in (JobFate.FAILED, JobFate.EDITED)
    )
    write_report(
        {
            **router_json(run.config, run.table),
            "total": tally.total,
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
            **ads_json(run.ads),
        }
    )


def _size(group: JobCount[Any]) -> dict[str, Any]:
    return {"jobs": group.jobs, "first_job": group.first_job}


def _line(value: object) -> str:
    """Cleaning every string costs more than routing the job, and few need it."""
    line = json.dumps(value)
    return to_json(value, indent=None) if "\\ud" in line else line


def _job(run: RouteRun, job: RouteExplanation) -> dict[str, Any]:
    later = [_poll(run, each) for each in job.later_polls]
    return {"id": job.id, **_poll(run, job.first), "later_polls": later, "ending": job.ending.value}


def _poll(run: RouteRun, poll: Poll) -> dict[str, Any]:
    result = poll.result
    return {
        "route": result.route and result.route.name,
        "outcome": result.fate.value,
        "reason": result.reason and result.reason.text,
        "failure": result.failure and problem_json(result.failure),
        "ad": None if result.ad is None else _ad(run, result.ad),
        "unmet": [
            {"condition": each.text.text, **_finding(run, finding, each.text)} for each, finding in poll.unmet
        ],
        "tried": [_tried(run, each) for each in poll.tried],
        "transforms": [
            {
                "stage": each.stage.kind,
                "name": each.stage.name,
                "ran": each.ran,
                **_finding(run, each.finding, each.transform.requirements),
            }
            for each in poll.gates
        ],
        "steps": _steps(run, poll),
        "skipped_lines": [problem_json(each) for each in result.skipped],
        "hooks": [hook_json(each) for each in poll.hooks],
        "unknown": result.unknowns,
    }


def _ad(run: RouteRun, ad: Ad) -> dict[str, str]:
    return {name: run.writer.value(text) for name, text in ad.items()}


def _tried(run: RouteRun, tried: TriedRoute) -> dict[str, Any]:
    return {
        "route": tried.route.name,
        "verdict": tried.standing.value,
        **_finding(run, tried.second_stage, tried.route.requirements),
        "value_as_candidate": verdict_word(tried.first_stage.verdict),
        **place(tried.route.span),
    }


def _finding(run: RouteRun, finding: ConditionResult, condition: Traced | None) -> dict[str, Any]:
    version = run.config.version
    clauses = [
        {
            "clause": clause_text(clause, condition, version),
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


def _steps(run: RouteRun, poll: Poll) -> Sequence[dict[str, Any]]:
    remarks, value = dict(edit_remarks(poll, run.config)), run.writer.value
    return [
        {
            "stage": edit.stage.kind,
            "name": edit.stage.name or None,
            "attribute": edit.attribute,
            "old": edit.old and value(edit.old),
            "new": edit.new and value(edit.new),
            **optional_place(edit.span),
            "routine": edit.is_routine,
            "overwritten_by": edit.overwritten_by,
            "remark": remarks.get(index),
        }
        for index, edit in enumerate(poll.edits)
    ]
