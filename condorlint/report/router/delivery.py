"""How reports name the schedd that receives routed jobs, and its verdict on one."""

from __future__ import annotations

from typing import Any

from condorlint.pool.delivery import Delivery, Destination
from condorlint.report.json_output import place


def schedd_phrase(destination: Destination) -> str:
    if destination.is_own:
        return "the router's own schedd"
    if destination.site:
        return f"the schedd of site {destination.site}"
    return f"the schedd {destination.address}" if destination.address else "another schedd"


def destination_note(destination: Destination) -> str:
    """Return a sentence on where routed jobs go; an empty string in the plain case that they stay here."""
    going = f"Routed jobs go to {schedd_phrase(destination)}"
    if destination.fault:
        return f"{going}, whose policy cannot be read: {destination.fault}."
    if destination.policy is None:
        return f"{going}, whose policy is not checked; routes-to in the settings names its site."
    return "" if destination.is_own else f"{going}."


def destination_json(destination: Destination) -> dict[str, Any]:
    return {
        "site": destination.site,
        "own_schedd": destination.is_own,
        "checked": destination.policy is not None,
    }


def delivery_json(delivery: Delivery) -> dict[str, Any]:
    refusal = delivery.refusal
    steps = () if delivery.job is None else delivery.job.steps()
    return {
        "site": delivery.destination.site,
        "accepted": delivery.accepted,
        "messages": delivery.messages,
        "refusal": refusal and {"reason": refusal.reason, **place(refusal.span)},
        "steps": [
            {"attribute": each.attribute, "old": each.old, "new": each.new, **place(each.span)}
            for each in steps
        ],
    }
