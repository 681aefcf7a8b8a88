"""`routes` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.route_listing import ListedRoute, RoutesResult
from condorlint.pool.router.reach import ExampleJob, Reachability
from condorlint.report.certainty import (
    top_certainty_json,
)
from condorlint.report.formats import Display
from condorlint.report.json_output import place, write_report
from condorlint.report.router.delivery import destination_json
from condorlint.report.router.table_json import hook_json, router_json
from condorlint.report.router.wording import reach_message
from condorlint.source.traced import Traced
from condorlint.transform.statements import Transform


def write(result: RoutesResult, display: Display) -> None:
    table = result.table
    write_report(
        {
            **top_certainty_json(result.certainty),
            **router_json(result.basis, table),
            "name": table.name,
            "destination": destination_json(result.destination),
            "round_robin": table.is_round_robin,
            "hash_ordered": table.is_hash_ordered,
            "source_constraint": table.source_constraint and table.source_constraint.text.text,
            "max_jobs": table.max_jobs.value,
            "pre_route_transforms": [_transform(each) for each in table.pre],
            "routes": [_route(each) for each in result.routes],
            "post_route_transforms": [_transform(each) for each in table.post],
            "overlaps": [
                {
                    "first": each.first.name,
                    "second": each.second.name,
                    "shadows": each.covers and not table.is_round_robin,
                    "witness": _witness(each.witness),
                    "witness_route": each.witness.route.name,
                    "witness_is_natural": each.witness.natural,
                }
                for each, _ in result.overlaps
            ],
            "undecided": [
                {"first": first.name, "second": second.name, "reason": reason}
                for first, second, reason in result.undecided_pairs
            ],
            "unexamined_pairs": result.unexamined_pairs,
            "hooks": [hook_json(each) for each in table.hooks],
        }
    )


def _text(written: Traced | None) -> str | None:
    return None if written is None else written.text


def _witness(example: ExampleJob) -> dict[str, str]:
    return dict(example.ad.items())


def _transform(transform: Transform) -> dict[str, Any]:
    return {"name": transform.name, "requirements": _text(transform.requirements), **place(transform.span)}


def _route(listed: ListedRoute) -> dict[str, Any]:
    reach, route = listed.reach, listed.reach.route
    is_reached = reach.access in (Reachability.REACHED, Reachability.NEARLY_SHADOWED)
    return {
        **_transform(route.transform),
        "universe": route.universe.value,
        "grid_resource": _text(route.grid_resource),
        "max_jobs": route.max_jobs.value,
        "max_idle_jobs": route.max_idle_jobs.value,
        "settings": {name: expression.text.text for name, expression in route.expressions.items()},
        "reach": reach.access.value,
        "covered_by": [each.name for each in reach.cover],
        "example": _witness(reach.example) if is_reached and reach.example else None,
        "notes": list(filter(None, (reach_message(reach), *listed.notes))),
    }
