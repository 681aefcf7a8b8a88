"""When the generated defaults of an old CE computed each request, and how a route can compute it itself.

They were `eval_set_` edits, so they ran among the site's own in alphabetical order. The stock transforms run
after the whole route.
"""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.version import Version
from condorlint.migrate.drafts import DraftLine, explained
from condorlint.pool.router.ce.expressions import CPUS, GPUS, MEMORY
from condorlint.pool.router.ce.reading import SECONDS_PER_MINUTE

# A route gives an attribute this prefix if a stock transform would overwrite it. One more transform, after
# those, copies it into place.
OVERRIDE_PREFIX = "route_"
NODE_RESOURCES = (CPUS, GPUS, MEMORY)
RECOUNTS = ("remote_NodeNumber", "remote_SMPGranularity")  # the cores, as other batch systems are told them


class ComputedRequest(NamedTuple):
    """A setting of an entry, and the lower-case attribute in whose `eval_set_` it was read."""

    setting: ce.CeSetting
    point: str


@cache
def computed_requests() -> list[ComputedRequest]:
    points = {each.request: each.original for each in NODE_RESOURCES}
    settings = (each for each in ce.entry_settings() if each.transform != "OnExitHold")
    return [ComputedRequest(each, points.get(each.result, each.result).lower()) for each in settings]


@cache
def queue_names(version: Version) -> dict[str, str]:
    """Return what `version` calls the queue, by the lower-case attributes that it no longer goes by."""
    return {name.lower(): setting.result for name, setting in ce.former_names(version).items()}


def queue_lines(version: Version) -> list[DraftLine]:
    """Return the statements that let a job name its queue as it did before."""
    old = ce.setting_of("Queue", ce.OLDEST_CE).requests[0]
    if (new := queue_names(version).get(old)) is None:
        return []
    remark = explained(f"as on the old CE, a job names its queue with {old}, not with {new}")
    return [DraftLine("DELETE", new, "", tuple(remark), True), DraftLine("COPY", old, new, is_shared=True)]


@cache
def overwritten_after_the_route(version: Version) -> frozenset[str]:
    """Return the lower-case attributes that a stock transform may write after the route."""
    after = (each for each in ce.stock_transforms(version).values() if "_POST_" in (each.list_knob or ""))
    return frozenset(name.lower() for each in after for name in (*each.replaces, *each.sets))


@cache
def formulas(version: Version) -> dict[str, tuple[str, str]]:
    """Return the name and expression with which a route computes what the old defaults did, by old name."""
    cores, memory, queue, time, names = (
        ce.setting_of(each, version) for each in ("Cpus", "Memory", "Queue", "BatchRuntime", "CERequirements")
    )
    width, minute = f"$({cores.name})", SECONDS_PER_MINUTE
    own_cores = f"ifThenElse(({CPUS.request} ?: 1) > 1, {CPUS.request}, {width})"
    megabytes = f"{memory.requests[0]} ?: ($({memory.name}))"
    found = {
        CPUS.original: f"{cores.requests[0]} ?: {own_cores}",
        **dict.fromkeys(RECOUNTS, f"{cores.requests[0]} ?: ({width})"),
        GPUS.original: GPUS.request,
        MEMORY.original: megabytes,
        f"remote_{MEMORY.original}": megabytes,
        time.result: f"({minute} * {time.requests[0]}) ?: orig_{time.result} ?: ({minute} * $({time.name}))",
        names.result: f'ifThenElse({names.name} is undefined, "CondorCE", strcat({names.name}, ",CondorCE"))',
    }
    asked = [queue.result, *queue.requests] if queue_names(version) else queue.requests
    of_queue = queue.result, " ?: ".join([*asked, f'"$({queue.name})"'])
    old_queue = ce.setting_of("Queue", ce.OLDEST_CE).result
    return {**{name.lower(): (name, text) for name, text in found.items()}, old_queue.lower(): of_queue}
