"""The parts of JSON that `routes` and `explain-route` share."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.basis import ConfigBasis
from condorlint.pool.router.table import Hook, OmittedRoute, RouteTable
from condorlint.report.dry_run_json import basis_json
from condorlint.report.json_output import optional_place, place
from condorlint.transform.problems import TransformProblem


def router_json(basis: ConfigBasis, table: RouteTable) -> dict[str, Any]:
    return {
        **basis_json(basis),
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
        "stand_ins": [{"attribute": each.attribute, "text": each.text} for each in hook.stand_ins],
        **place(hook.program.span()),
    }


def _omitted(omitted: OmittedRoute) -> dict[str, Any]:
    return {"name": omitted.name, "kind": omitted.kind.value, "reason": omitted.reason, **place(omitted.span)}
