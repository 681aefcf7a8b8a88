"""`autocluster` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.pool.autocluster.queue import ClusteredQueue
from condorlint.pool.autocluster.significance import MissingAttribute
from condorlint.pool.autocluster.sources import ReferenceStep, SignificanceSource
from condorlint.report.dry_run_json import write_pool_report
from condorlint.report.formats import Display
from condorlint.report.json_output import optional_place, place


def write(result: AutoclusterResult, display: Display) -> None:
    report: dict[str, object] = {
        "complete": result.is_complete,
        "negotiator_attributes": result.negotiator_attributes,
        "schedd_attributes": result.schedd_attributes,
        "sources": {each[0].name: list(map(_source, each)) for each in result.sources.values()},
        "ignored_knobs": [{"knob": knob, **place(text.span())} for knob, text in result.overridden],
        "removals": [
            {"attribute": each.word.text, "outcome": each.outcome.value, **place(each.word.span())}
            for each in result.removals
        ],
        "missing": list(map(_missing, result.missing)),
        "jobs": result.queue and result.queue.size,
        "count": result.queue and len(result.queue.clusters),
        "splitters": [each._asdict() for each in result.splitters],
    }
    if result.rounding:
        report["rounding"] = {rule.attribute: rule.text.text for rule in result.rounding.values()}
        report["count_unrounded"] = result.count_unrounded
    if not result.is_summary:
        report["autoclusters"] = _autoclusters(result.queue) if result.queue else []
    write_pool_report(result.basis, result.ads, result.certainty, report)


def _source(source: SignificanceSource) -> dict[str, Any]:
    return {
        "reason": source.reason.value,
        "chain": f"{source.name} <- {source.chain}",
        "example": source.example,
        "steps": list(map(_step, source.steps)),
    }


def _step(step: ReferenceStep) -> dict[str, Any]:
    return {
        "attribute": step.attribute,
        "knob": step.knob,
        "macros": step.macros,
        **optional_place(step.span),
    }


def _missing(missing: MissingAttribute) -> dict[str, Any]:
    need = missing.need
    return {
        "attribute": need.name,
        "cause": missing.cause.value,
        "decides_match": need.decides_match,
        "needed_by": need.step and _step(need.step),
        "knob": missing.knob,
        **optional_place(None if missing.text is None else missing.text.span()),
    }


def _autoclusters(queue: ClusteredQueue) -> list[dict[str, Any]]:
    return [{"jobs": each.jobs, "attributes": each.layout.names} for each in queue.clusters]
