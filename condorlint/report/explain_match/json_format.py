"""`explain-match` as JSON. Each job is written as soon as it is matched, with a line for each slot."""

from __future__ import annotations

import json
from typing import Any

from condorlint.catalog.version import Version
from condorlint.dry_runs.matches import MatchResult
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.misses import NearMiss
from condorlint.pool.negotiator.outlooks import Outlook
from condorlint.pool.negotiator.ranking import LEVELS
from condorlint.pool.negotiator.tally import OutlookTally
from condorlint.report.certainty import LOOK_AHEAD, certainty_json
from condorlint.report.dry_run_json import pool_basis_json, write_pool_report
from condorlint.report.explain_match.outlook_wording import miss_sentence, reason_of, reason_title
from condorlint.report.explain_match.slots_json import SlotLines, objection_json, scopes_json
from condorlint.report.explain_match.wording import NOT_SIMULATED, flat_message, level_scopes
from condorlint.report.formats import Display
from condorlint.report.job_stream_json import write_with_jobs
from condorlint.report.json_output import optional_place, to_json
from condorlint.source.certainty import CERTAIN, Certainty

_HELD_PAIRS = 100_000  # of a job and a slot. So many are held back at most.


def write(result: MatchResult, display: Display) -> None:
    if result.tally is None:
        _write_jobs(result)
    else:
        certainty = result.tally.certainty | _of_refusal(result)
        answer = {**_basis(result), **_tally(result.tally, result.basis.version)}
        write_pool_report(result.basis, result.ads, certainty, answer)


def _write_jobs(result: MatchResult) -> None:
    version = result.basis.version
    lines = SlotLines(version)

    def text(match: JobMatch) -> str:
        job = to_json(_job(match, version), None).removesuffix("}")
        return f'{job}, "slots": [\n      ' + ",\n      ".join(lines.of(match.details)) + "\n    ]}"

    write_with_jobs(
        ((each.certainty, text(each)) for each in result.matches),
        lambda: (
            _of_refusal(result),
            {**pool_basis_json(result.basis), **_basis(result), "levels": _levels(result)},
        ),
        result.ads,
        max(1, min(LOOK_AHEAD, _HELD_PAIRS // result.slot_count)),
    )


def _of_refusal(result: MatchResult) -> Certainty:
    return CERTAIN if result.refused is None else result.refused.certainty


def _basis(result: MatchResult) -> dict[str, Any]:
    return {
        "limits": NOT_SIMULATED,
        "slots_from": result.slot_source.value,
        "assumptions": result.assumptions,
        "refused_at_submit": None if result.refused is None else result.refused.messages,
    }


def _levels(result: MatchResult) -> list[dict[str, Any]]:
    knobs = result.rank_knobs
    return [
        {
            "level": level,
            "expression": knobs[level].text.text if level in knobs else None,
            **optional_place(knobs[level].span if level in knobs else None),
            **scopes_json(level_scopes(level)),
        }
        for level in LEVELS
    ]


def _tally(tally: OutlookTally, version: Version) -> dict[str, Any]:
    return {
        "total": tally.total,
        "not_waiting": tally.not_waiting,
        "uncertain": tally.uncertain_jobs,
        "outlooks": {kind.value: jobs for kind, jobs in tally.kinds.items()},
        "reasons": [
            {
                "outlook": each.reason.kind.value,
                "cause": each.reason.cause.value,
                "reason": reason_title(each.reason),
                "jobs": each.jobs,
                "example": {"id": each.example_id, "reason": reason_of(each.example, version)},
            }
            for each in tally.reasons
        ],
    }


def match_json(match: JobMatch, version: Version) -> dict[str, Any]:
    """Return one job whole, for another report to hold."""
    return {**_job(match, version), "slots": list(map(json.loads, SlotLines(version).of(match.details)))}


def _job(match: JobMatch, version: Version) -> dict[str, Any]:
    return {
        "id": match.id,
        **certainty_json(match.certainty),
        "submitter": match.submitter,
        "state": match.outlook.state,
        **_outlook(match.outlook, version),
        "slot": match.slot,
        "kind": match.kind and match.kind.value,
        "tied": match.tied,
        "candidates": match.candidate_count,
        "decided_by": match.deciding_level,
        "unknown": match.certainty.unknowns,
        "same_for_every_slot": [
            {
                "level": each.level,
                "cause": each.why.value,
                "attributes": each.names,
                "message": flat_message(each, version),
            }
            for each in match.details.flat_levels
        ],
        "notes": [
            {"topic": each.topic.value, "message": each.message, **optional_place(each.span)}
            for each in match.remarks
        ],
    }


def _outlook(outlook: Outlook, version: Version) -> dict[str, Any]:
    found = {
        "outlook": outlook.kind.value,
        "cause": outlook.cause.value,
        "reason": reason_of(outlook, version),
        "nearest": [_miss(each, version) for each in outlook.misses],
    }
    later = outlook.once_released
    return found if later is None else {**found, "once_released": _outlook(later, version)}


def _miss(miss: NearMiss, version: Version) -> dict[str, Any]:
    return {
        "slot": miss.slot,
        "slots": miss.slots,
        "message": miss_sentence(miss, version),
        "short_of": {each.resource: {"wants": each.wanted, "has": each.had} for each in miss.shortages},
        "objections": [objection_json(each, version) for each in miss.objections],
    }
