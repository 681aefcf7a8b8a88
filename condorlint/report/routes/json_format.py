"""`routes` as JSON, and the parts that `explain-route` shares with it."""

from __future__ import annotations

from typing import Any

from condorlint.config.configuration import Config
from condorlint.model.scripts.router import route_overlaps, route_reaches, route_table, router_config
from condorlint.pool.router.reach import ExampleJob, Reachability, RouteReach
from condorlint.pool.router.table import Hook, OmittedRoute, RouteTable
from condorlint.project.site import Site
from condorlint.report.json_output import place, unread_sources, write_report
from condorlint.report.pool_json import optional_place
from condorlint.report.routes.wording import reach_message, route_notes
from condorlint.source.traced import Traced
from condorlint.transform.problems import TransformProblem
from condorlint.transform.statements import Transform


def write_routes(site: Site) -> None:
    table, overlaps = route_table(site), route_overlaps(site)
    write_report(
        {
            **router_json(router_config(site), table),
            "name": table.name,
            "round_robin": table.is_round_robin,
            "hash_ordered": table.is_hash_ordered,
            "source_constraint": table.source_constraint and table.source_constraint.text.text,
            "max_jobs": table.max_jobs.value,
            "pre_route_transforms": [_transform(each) for each in table.pre],
            "routes": [_route(each, table) for each in route_reaches(site)],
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
                for each in overlaps.found
            ],
            "undecided": [
                {"first": first.name, "second": second.name, "reason": reason}
                for first, second, reason in overlaps.undecided
            ],
            "unexamined_pairs": overlaps.unexamined,
            "hooks": [hook_json(each) for each in table.hooks],
        }
    )


def router_json(config: Config, table: RouteTable) -> dict[str, Any]:
    return {
        "htcondor_version": str(config.version),
        "files": [file.path for file in config.files],
        "unread": unread_sources(config.unread),
        "enabled": table.enabled,
        "problems": [problem_json(each) for each in table.problems],
        "dropped": [_omitted(each) for each in table.omitted],
        "conditional_on": [{"what": each.text, **optional_place(each.span)} for each in table.caveats],
    }


def problem_json(problem: TransformProblem) -> dict[str, Any]:
    effect, advice = problem.outcome.value, problem.help or None
    return {"message": problem.message, "effect": effect, "help": advice, **place(problem.span)}


def hook_json(hook: Hook) -> dict[str, Any]:
    return {
        "event": hook.event,
        "knob": hook.knob,
        "program": hook.program.text,
        **place(hook.program.span()),
    }


def _omitted(omitted: OmittedRoute) -> dict[str, Any]:
    return {"name": omitted.name, "kind": omitted.kind.value, "reason": omitted.reason, **place(omitted.span)}


def _text(written: Traced | None) -> str | None:
    return None if written is None else written.text


def _witness(example: ExampleJob) -> dict[str, str]:
    return dict(example.ad.items())


def _transform(transform: Transform) -> dict[str, Any]:
    return {"name": transform.name, "requirements": _text(transform.requirements), **place(transform.span)}


def _route(reach: RouteReach, table: RouteTable) -> dict[str, Any]:
    route = reach.route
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
        "notes": list(filter(None, (reach_message(reach), *route_notes(route, table)))),
    }
