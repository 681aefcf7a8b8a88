"""How reports show what a job asks of its batch system."""

from __future__ import annotations

import math
from typing import Any

from condorlint.classad.values import UNDEFINED, Special, Unknown
from condorlint.pool.router.resources import JobResource, JobResources, RequestedAmount
from condorlint.source.characters import shorten
from condorlint.source.durations import duration_text

RESOURCE_NAMES = {
    JobResource.CORES: "cores",
    JobResource.BATCH_CORES: "batch system's cores",
    JobResource.MEMORY: "memory",
    JobResource.GPUS: "GPUs",
    JobResource.WALL_TIME: "wall time",
    JobResource.QUEUE: "queue",
    JobResource.GROUP: "group",
}
_NAMED = (JobResource.QUEUE, JobResource.GROUP)


def amount_text(resource: JobResource, amount: RequestedAmount) -> str:
    """Return an amount with its unit, such as `8,000 MiB` or `1 h 30 min`."""
    value = amount.value
    if amount.is_up_to_slot:
        without = amount_text(resource, RequestedAmount(value))
        return "up to the slot" if isinstance(value, Special) else f"up to the slot, else {without}"
    if isinstance(value, Unknown):
        return "unknown"
    if isinstance(value, str):
        return shorten(value if resource in _NAMED else f'"{value}"')
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, (int, float)):
        return "not set" if value is UNDEFINED else "error"
    if resource is JobResource.WALL_TIME and 1 <= value < math.inf:
        return duration_text(int(value), has_days=False)
    number = f"{value:,}" if isinstance(value, int) else f"{value:,.10g}"
    return f"{number} MiB" if resource is JobResource.MEMORY else number


def amount_json(amount: RequestedAmount) -> Any:
    """Return a number, a string or null; for any other request, an object that says what it is."""
    value = amount.value
    if amount.is_up_to_slot:
        return {"is": "up to the slot", "otherwise": amount_json(RequestedAmount(value))}
    if isinstance(value, (str, int)) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return None if value is UNDEFINED else {"is": "unknown" if isinstance(value, Unknown) else "error"}


def resources_json(resources: JobResources) -> dict[str, Any]:
    return {resource.value: amount_json(amount) for resource, amount in resources.items()}
