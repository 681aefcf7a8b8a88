"""`explain-submit` as JSON."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from condorlint.classad.values import Unknown
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.pool.submit.changes import JobEdit, Refusal, SubmitNote
from condorlint.pool.submit.job_transforms import Application
from condorlint.pool.submit.submission import MAX_MESSAGES, Submission
from condorlint.pool.submit.submit_requirements import RequirementCheck
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.dry_run_json import basis_json
from condorlint.report.formats import Display
from condorlint.report.json_output import place, write_report


def write(result: SubmitResult, display: Display) -> None:
    submissions = result.submissions
    write_report(
        {
            **top_certainty_json(result.certainty),
            **basis_json(result.basis),
            "input": "submit file" if result.is_submit_file else "ads",
            "assumptions": result.assumptions,
            "unmodelled": _notes([note for each in submissions for note in each.unmodelled]),
            "unmeasured": _notes([note for each in submissions for note in each.unmeasured]),
            "warnings": _notes([note for each in submissions for note in each.warnings]),
            "total": sum(each.size for each in submissions) + result.unfollowed,
            "jobs": [job for each in submissions for job in _jobs(each)],
        }
    )


def _notes(notes: Sequence[SubmitNote]) -> list[dict[str, Any]]:
    return [{"message": note.message, **place(note.span)} for note in notes]


def _jobs(submission: Submission) -> Iterator[dict[str, Any]]:
    """Yield an entry for each job. `accepted` is about the whole submission, and `refusal` about the job."""
    verdict = {"accepted": submission.refusal is None, "messages": submission.messages[:MAX_MESSAGES]}
    verdict.update(certainty_json(submission.certainty))
    for job in submission.jobs:
        yield {
            "id": job.id,
            **verdict,
            "refusal": None if job.refusal is None else _refusal(job.refusal),
            "unknown": job.certainty.unknowns,
            "ad": dict(job.ad.items()),
            "steps": [_step(change) for change in job.steps()],
            "transforms": [_transform(each) for each in job.applications],
            "requirements": [_requirement(each) for each in job.checks],
        }


def _refusal(refusal: Refusal) -> dict[str, Any]:
    return {
        "stage": refusal.stage.value,
        "message": refusal.message,
        "reason": refusal.reason,
        **place(refusal.span),
    }


def _step(change: JobEdit) -> dict[str, Any]:
    return {
        "stage": change.stage.value,
        "attribute": change.attribute,
        "old": change.old,
        "new": change.new,
        "remark": change.remark,
        **place(change.span),
        "settings": [
            {"name": each.name, "value": each.text, **place(each.span)}
            for each in change.settings
            if each.name
        ],
    }


def _transform(application: Application) -> dict[str, Any]:
    if application.verdict is None:
        result = "ignored"
    elif isinstance(application.verdict, Unknown):
        result = "unknown"
    else:
        result = "failed" if application.failure else "applied" if application.is_applied else "skipped"
    return {
        "name": application.listed.name,
        "result": result,
        "ignored": application.listed.ignored and str(application.listed.ignored),
        "skipped_lines": [{"message": each.message, **place(each.span)} for each in application.skipped],
        **place(application.listed.span),
    }


def _requirement(check: RequirementCheck) -> dict[str, Any]:
    test = check.requirement.test
    return {
        "name": check.requirement.name,
        "result": check.result.value,
        "ignored": test.ignored and str(test.ignored),
        "message": check.message,
        "remarks": check.remarks,
        **place(check.requirement.span),
    }
