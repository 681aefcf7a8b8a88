"""`explain-access` as JSON."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from condorlint.dry_runs.access import AccessGoal, AccessRow, ClientResult, StrangerResult
from condorlint.dry_runs.access_logs import ExplainedRefusal, LogResult
from condorlint.pool.access.clients import Peer
from condorlint.pool.access.decisions import AccessNote, Decision
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.dry_run_json import basis_json
from condorlint.report.explain_access.wording import AnyAccessResult, known_identity
from condorlint.report.formats import Display
from condorlint.report.json_output import optional_place, place, write_report


def write(result: AnyAccessResult, display: Display) -> None:
    if isinstance(result, ClientResult):
        answer = _of_client(result)
    else:
        answer = _of_log(result) if isinstance(result, LogResult) else _of_strangers(result)
    write_report(
        {
            **top_certainty_json(result.certainty),
            **basis_json(result.basis),
            "daemon": result.daemon,
            **answer,
        }
    )


def _of_client(result: ClientResult) -> dict[str, Any]:
    line = result.identification and result.identification.line
    return {
        "client": result.client.name,
        **_peer(result.client.peer),
        "identity": known_identity(result.identity),
        "mapped_by": {"text": line.written.text, **place(line.span)} if line else None,
        "notes": _notes(result.notes),
        "to": _goal(result.goal, result.rows[0]),
        "levels": _levels(result.rows, result.identity),
    }


def _of_strangers(result: StrangerResult) -> dict[str, Any]:
    return {
        "to": _goal(result.goal, result.rows[0]),
        "levels": _levels(result.rows),
        "submit": result.submitting and _row(result.submitting),
        "strangers": [
            {"description": each.description, "levels": _levels(each.rows)} for each in result.strangers
        ],
        "closed_methods": result.other_methods,
    }


def _of_log(result: LogResult) -> dict[str, Any]:
    return {
        "refusals": list(map(_refusal, result.refusals)),
        "unreadable": list(map(place, result.unreadable)),
    }


def _refusal(refusal: ExplainedRefusal) -> dict[str, Any]:
    logged = refusal.logged
    return {
        **place(logged.span),
        "times": logged.times,
        "commands": logged.commands,
        "level": logged.level,
        "identity": logged.identity,
        **_peer(logged.peer),
        "allowed": refusal.allowed,
        "decided_by": _decision(refusal.decision),
        "notes": _notes(refusal.notes),
        **certainty_json(refusal.certainty),
    }


def _peer(peer: Peer) -> dict[str, Any]:
    return {"host_names": peer.names, "address": peer.address and str(peer.address)}


def _goal(goal: AccessGoal | None, row: AccessRow) -> dict[str, Any] | None:
    if goal is None:
        return None
    action = goal.action
    return {
        "action": action and action.name,
        "level": goal.level,
        "allowed": row.access.allowed,
        "also_needs": action and action.also_needs,
    }


def _levels(rows: Iterable[AccessRow], identity: str | None = None) -> dict[str, Any]:
    return {row.access.level: _row(row, identity) for row in rows}


def _row(row: AccessRow, identity: str | None = None) -> dict[str, Any]:
    """`identity` is the client's at the other levels, which is also given where it does not connect."""
    access = row.access
    return {
        "client": row.client.name,
        "connects": access.login.connects.value,
        "method": access.login.method,
        "identity": known_identity(access.login.identity or identity),
        "allowed": access.allowed,
        "decided_by": _decision(access.decision),
        "notes": _notes(row.notes),
        **certainty_json(access.certainty),
    }


def _decision(decision: Decision) -> dict[str, Any]:
    return {
        "kind": decision.ground.value,
        "text": decision.summary,
        "knob": decision.knob,
        "entry": decision.entry,
        "list_level": decision.list_level,
        "implied_by": decision.implied_by,
        **optional_place(decision.span),
    }


def _notes(notes: Iterable[AccessNote]) -> list[dict[str, Any]]:
    return [{"text": note.text, **optional_place(note.span)} for note in notes]
