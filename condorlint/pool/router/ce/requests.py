"""The cores, GPUs, memory, queue and wall time that a routed job asks for.

The job's own request comes first, then the route's variable, then the package's fallback.
"""

from __future__ import annotations

from condorlint.catalog.ce import WHOLE_NODE_REQUEST, WHOLE_NODE_VARIABLE, packaged_knobs, setting_of
from condorlint.catalog.jobs import VANILLA
from condorlint.catalog.switches import behaves
from condorlint.pool.router.ce.expressions import CPUS, GPUS, HAS_STARTED, MEMORY, NodeResource, while_waiting
from condorlint.pool.router.ce.job import StockJob
from condorlint.pool.router.ce.reading import SECONDS_PER_MINUTE, tree_of
from condorlint.source.traced import Traced

_SLOT = "TARGET."


def note_whole_node(job: StockJob) -> None:
    """Note whether the job wants a whole node, and the route's TargetUniverse is the local pool's."""
    wish = job.text(f"MY.{WHOLE_NODE_REQUEST}").text or "false"
    verdict = job.value(f"{wish} && {job.text('TargetUniverse').text} == {VANILLA}")
    if verdict is not None:
        job.run.variables.values[WHOLE_NODE_VARIABLE.upper()] = Traced(verdict)


def request_cores(job: StockJob) -> None:
    setting = setting_of("Cpus", job.version)
    (asked,), default = setting.requests, job.default(setting)
    if job.has(asked):
        job.set(setting.result, job.value(asked))
    else:
        is_wide = job.value(f"1 < ({job.text(f'MY.{setting.result}').text or 0})")
        keeps_its_own = job.holds(is_wide, f"the job's {setting.result}")
        if keeps_its_own is None:
            job.set(setting.result, is_wide)
        elif not keeps_its_own:
            job.set(setting.result, job.value_of(setting, default), default)
    # Other batch systems are told the cores apart from that, and never those of RequestCpus.
    job.set("remote_SMPGranularity", *_asked_or_default(job, asked, default))
    job.copy("remote_SMPGranularity", "remote_NodeNumber")
    job.set("JobIsRunning", HAS_STARTED)
    if _take_whole_node(job, CPUS, CPUS.whole_slot(_SLOT)):
        job.set("JobIsRunning", while_waiting("false"))


def request_gpus(job: StockJob) -> None:
    _take_whole_node(job, GPUS, GPUS.whole_slot(_SLOT))


def request_memory(job: StockJob) -> None:
    setting = setting_of("Memory", job.version)
    default = job.default(setting)
    value, source = _asked_or_default(job, setting.requests[0], default)
    if value is None:
        job.skip(setting.result, default.text, default)
    job.set(setting.result, value, source)
    job.set("JobMemory", setting.result)
    # The package means to fall back on the original amount, but a `?:` that binds tightly never does.
    falls_back = not behaves(job.version, "tight-elvis")
    if _take_whole_node(job, MEMORY, MEMORY.whole_slot(_SLOT) if falls_back else MEMORY.share(_SLOT)):
        job.copy(MEMORY.original, f"remote_{MEMORY.original}")


def request_queue(job: StockJob) -> None:
    setting = setting_of("Queue", job.version)
    if asked := next(filter(job.has, setting.requests), None):
        job.set(setting.result, job.value(asked))
    else:
        default = job.default(setting)
        job.set(setting.result, job.value_of(setting, default), default)


def request_wall_time(job: StockJob) -> None:
    setting = setting_of("BatchRuntime", job.version)
    (minutes,) = setting.requests
    if job.has(minutes):
        job.set(setting.result, job.value(f"{minutes} * {SECONDS_PER_MINUTE}"))
    elif not job.has(f"orig_{setting.result}"):
        default = job.default(setting)
        if not (default or job.is_given(setting.name)):
            default = _packaged_limit(job, setting.fallback or "")
        job.set(setting.result, job.value_of(setting, default), default)


def _packaged_limit(job: StockJob, knob: str) -> Traced:
    """Return the package's value of a knob that the site has emptied."""
    return Traced(next(each.value or "" for each in packaged_knobs(job.version) if each.name == knob))


def _asked_or_default(job: StockJob, attribute: str, default: Traced) -> tuple[str | None, Traced]:
    """Return the attribute's value unless it is undefined, else the default's; and the default if it is used.

    A default that does not parse spoils both.
    """
    expression = f"({default.text})"
    if tree_of(expression, job.version) is None:
        return None, default
    asked = job.value(attribute) if attribute in job.ad else "undefined"
    return (job.value(expression), default) if asked == "undefined" else (asked, Traced())


def _take_whole_node(job: StockJob, resource: NodeResource, request: str) -> bool:
    """Make the job ask for all of a resource if it is to have a whole node, and return whether it is."""
    noted = job.text(WHOLE_NODE_VARIABLE).text or None
    is_whole = job.holds(noted, f"the job's {WHOLE_NODE_REQUEST}")
    if is_whole is None:
        job.set(resource.request, noted)
    elif is_whole:
        job.copy(resource.request, resource.original)
        for name, text in {resource.request: request, **resource.bookkeeping()}.items():
            job.set(name, text)
    return bool(is_whole)
