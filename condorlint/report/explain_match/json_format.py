"""`explain-match` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.catalog.version import Version
from condorlint.classad.unparser import unparse_value
from condorlint.dry_runs.matches import MatchResult
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.ranking import LEVELS, Candidate
from condorlint.pool.negotiator.verdicts import Objection, SlotVerdict
from condorlint.report.certainty import certainty_json
from condorlint.report.dry_run_json import write_pool_report
from condorlint.report.explain_match.wording import NOT_SIMULATED, OBSTACLES, flat_message, level_scopes
from condorlint.report.formats import Display
from condorlint.report.json_output import optional_place
from condorlint.source.certainty import CERTAIN


def write(result: MatchResult, display: Display) -> None:
    jobs, certainty = [], CERTAIN
    for match in result.matches:
        jobs.append(match_json(match, result.basis.version))
        certainty |= match.certainty
    knobs = result.rank_knobs
    levels = [
        {
            "level": level,
            "expression": knobs[level].text.text if level in knobs else None,
            **optional_place(knobs[level].span if level in knobs else None),
            **_scopes(level_scopes(level)),
        }
        for level in LEVELS
    ]
    answer = {"limits": NOT_SIMULATED, "levels": levels, "jobs": jobs}
    write_pool_report(result.basis, result.ads, certainty, answer)


def _scopes(ads: tuple[str, str] | None) -> dict[str, str | None]:
    return dict(zip(("my", "target"), ads or (None, None)))


def match_json(match: JobMatch, version: Version) -> dict[str, Any]:
    ranked = [
        _slot(each.verdict, version) | _ranks(each, match.candidates[0], version) for each in match.candidates
    ]
    return {
        "id": match.id,
        **certainty_json(match.certainty),
        "submitter": match.submitter,
        "slot": match.slot,
        "kind": match.kind and match.kind.value,
        "tied": match.tied,
        "decided_by": match.deciding_level,
        "unknown": match.certainty.unknowns,
        "same_for_every_slot": [
            {
                "level": each.level,
                "cause": each.why.value,
                "attributes": each.names,
                "message": flat_message(each, version),
            }
            for each in match.flat_levels
        ],
        "notes": [
            {"topic": each.topic, "message": each.message, **optional_place(each.span)}
            for each in match.remarks
        ],
        "slots": ranked + [_slot(each, version) for each in match.verdicts if each.kind is None],
    }


def _slot(verdict: SlotVerdict, version: Version) -> dict[str, Any]:
    return {
        "name": verdict.slot.name,
        "kind": verdict.kind and verdict.kind.value,
        "held_by": verdict.slot.holder,
        "evicts": verdict.evicts,
        "objections": [_objection(each, version) for each in verdict.objections],
    }


def _ranks(candidate: Candidate, best: Candidate, version: Version) -> dict[str, Any]:
    scores = zip(LEVELS, candidate.scores)
    return {
        "ranks": {
            level: unparse_value(score.value, version) for level, score in scores if score.value is not None
        },
        "loses_at": candidate.differs_at(best),
    }


def _objection(objection: Objection, version: Version) -> dict[str, Any]:
    return {
        "obstacle": objection.obstacle.value,
        "clause": objection.clause or None,
        "value": unparse_value(objection.value, version),
        "readings": {each.name: unparse_value(each.value, version) for each in objection.readings},
        "in": objection.holder,
        **optional_place(objection.span),
        **_scopes(OBSTACLES[objection.obstacle][1]),
    }
