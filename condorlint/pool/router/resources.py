"""What a job asks of its batch system, as values: cores, memory, GPUs, wall time, queue and group.

Wall time is BatchRuntime, the queue is remote_queue or else BatchQueue, and the group is AccountingGroup.
The batch system's cores are a grid job's remote_NodeNumber or NodeNumber.
"""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.jobs import GRID
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Reference
from condorlint.classad.values import ERROR, UNDEFINED, AdValue, ListValue, Scalar, Unknown
from condorlint.pool.ad_values import value_in


class JobResource(Enum):
    CORES = "cores"
    BATCH_CORES = "batch_cores"  # what another batch system is told, which is never RequestCpus
    MEMORY = "memory"  # in MiB
    GPUS = "gpus"
    WALL_TIME = "wall_time"  # in seconds
    QUEUE = "queue"
    GROUP = "group"

    __hash__ = object.__hash__  # Enum's own is slow, and `diff` looks at every changed job.


# The first attribute that the job has counts. The gridmanager lets `remote_X` replace X.
_ATTRIBUTES = {
    JobResource.CORES: ("RequestCpus",),
    JobResource.BATCH_CORES: ("remote_NodeNumber", "NodeNumber"),
    JobResource.MEMORY: ("RequestMemory",),
    JobResource.GPUS: ("RequestGPUs",),
    JobResource.WALL_TIME: ("BatchRuntime",),
    JobResource.QUEUE: ("remote_queue", "BatchQueue"),
    JobResource.GROUP: ("AccountingGroup",),
}
_OF_THE_SLOT = frozenset(("target", "totalcpus", "totalmemory", "totalgpus"))


class RequestedAmount(NamedTuple):
    value: Scalar | Unknown = UNDEFINED  # undefined if the job does not ask
    is_up_to_slot: bool = False  # A slot can change it; `value` is what it is without one.


JobResources = dict[JobResource, RequestedAmount]
ResourceChanges = Mapping[JobResource, tuple[RequestedAmount, RequestedAmount]]
NOT_REQUESTED = RequestedAmount()


def resources_of(job: Ad, evaluator: Evaluator) -> JobResources:
    """Evaluate each request as it stands while the job waits."""
    found = {resource: _amount(job, names, evaluator) for resource, names in _ATTRIBUTES.items()}
    if value_in(job, "JobUniverse", evaluator) != GRID or found[JobResource.BATCH_CORES] == NOT_REQUESTED:
        del found[JobResource.BATCH_CORES]
    return found


def resource_changes(old: JobResources, new: JobResources) -> ResourceChanges:
    """Return the requests that differ. The batch system's cores are left out if they follow the job's."""
    cores = old[JobResource.CORES], new[JobResource.CORES]
    pairs = {each: (old.get(each, cores[0]), new.get(each, cores[1])) for each in JobResource}
    if pairs[JobResource.BATCH_CORES] == cores:
        del pairs[JobResource.BATCH_CORES]
    return {resource: pair for resource, pair in pairs.items() if pair[0] != pair[1]}


def replaced_requests(source: JobResources, routed: JobResources) -> JobResources:
    """Return what a job had asked for, where its routed copy asks for something else."""
    return {each: old for each, old in source.items() if old not in (NOT_REQUESTED, routed.get(each, old))}


def _amount(job: Ad, names: tuple[str, ...], evaluator: Evaluator) -> RequestedAmount:
    name = next((each for each in names if each in job), None)
    if name is None:
        return NOT_REQUESTED
    plain = plain_value(job.text(name) or "")
    if plain is not None:
        return NOT_REQUESTED if plain == "" else RequestedAmount(plain)
    trace = evaluator.trace(Reference(0, 0, name), job)
    value = ERROR if isinstance(trace.value, (ListValue, AdValue)) else trace.value
    reads_slot = any(key in _OF_THE_SLOT and key not in job for key in trace.names_read(job))
    return RequestedAmount(UNDEFINED if value == "" else value, reads_slot)
