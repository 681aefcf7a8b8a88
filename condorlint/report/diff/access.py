"""The clients whose access a change alters."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from condorlint.pool.access.clients import NO_METHOD
from condorlint.report.certainty import certainty_json
from condorlint.report.diff.lines import ADDED, CHANGED, REMARK, REMOVED, MarkedLine, doubt_lines
from condorlint.report.json_output import place
from condorlint.source.holes import reveal
from condorlint.source.wording import listed

if TYPE_CHECKING:
    from condorlint.diff.access import AccessChange


def access_lines(change: AccessChange) -> list[MarkedLine]:
    client, decision = change.client, change.decision
    who = reveal(client.name) if client.method != NO_METHOD else "a client without credentials"
    origin = next(iter(client.peer.names or ()), None) or client.peer.address
    verbs = {"gains": change.gained, "loses": change.lost}
    what = "; ".join(f"{verb} {', '.join(levels)}" for verb, levels in verbs.items() if levels)
    at = f" at the {listed([each.lower() for each in change.daemons])}" if change.daemons else ""
    sign = CHANGED if bool(change.gained) == bool(change.lost) else ADDED if change.gained else REMOVED
    lines = [
        MarkedLine(sign, f"{who}{f' from {origin}' if origin else ''} {what or 'gets another identity'}{at}")
    ]
    old, new = (reveal(each or "unable to connect") for each in (change.old_identity, change.new_identity))
    if old != new:
        lines.append(MarkedLine(REMARK, f"was {old}, is now {new}", 1))
    if decision is not None:
        lines.append(
            MarkedLine(
                REMARK, f"now: {reveal(decision.summary)}", 1, decision.span.place if decision.span else ""
            )
        )
    return [*lines, *doubt_lines(change.certainty)]


def access_json(change: AccessChange) -> dict[str, Any]:
    client, decision = change.client, change.decision
    reason = None
    if decision is not None:
        reason = {"text": reveal(decision.summary), **(place(decision.span) if decision.span else {})}
    return {
        "client": reveal(client.name),
        "from": next(iter(client.peer.names or ()), None),
        "address": None if client.peer.address is None else str(client.peer.address),
        "daemons": list(change.daemons),
        "gained": list(change.gained),
        "lost": list(change.lost),
        "old_identity": change.old_identity and reveal(change.old_identity),
        "new_identity": change.new_identity and reveal(change.new_identity),
        "decided_by": reason,
        **certainty_json(change.certainty),
    }
