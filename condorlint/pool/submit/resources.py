"""The `request_*` commands with their units and JOB_DEFAULT_ knobs, and what a job asks of a GPU."""

from __future__ import annotations

import re

from condorlint.catalog.jobs import GRID
from condorlint.classad.parser import expression_of
from condorlint.classad.references import references
from condorlint.classad.tree import Chain, Conditional, Scope
from condorlint.pool.submit.changes import SubmitNote, SubmitSetting, SubmitStage
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.sizes import KIB, MIB, set_size
from condorlint.pool.submit.universes import JobKind, grid_type
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

SHORTEST_RESOURCE_NAME = 2
_STANDARD = {"cpus": None, "gpus": None, "disk": KIB, "memory": MIB}  # with the unit of each that is a size
_ATTRIBUTES = {"cpus": "RequestCpus", "gpus": "RequestGPUs", "disk": "RequestDisk", "memory": "RequestMemory"}
_GPU_LIMITS = (
    ("gpus_minimum_capability", "GPUsMinCapability", "Capability", ">="),
    ("gpus_maximum_capability", "GPUsMaxCapability", "Capability", "<="),
    ("gpus_minimum_memory", "GPUsMinMemory", "GlobalMemoryMb", ">="),
    ("gpus_minimum_runtime", "GPUsMinRuntime", "MaxSupportedVersion", ">="),
)


def set_requests(draft: JobDraft, kind: JobKind) -> None:
    takes_defaults = kind.universe != GRID or grid_type(draft) != "batch"
    for resource, unit in _STANDARD.items():
        attribute = _ATTRIBUTES[resource]
        setting = draft.command(f"request_{resource}")
        if setting is None and attribute not in draft.ad and takes_defaults:
            setting = _default_request(draft, attribute)
        if setting is None or setting.text.lower() == "undefined":
            continue
        if unit is None:
            draft.set_expression(attribute, setting)
        else:
            set_size(draft, attribute, setting, unit)
    _set_custom_requests(draft)
    if "RequestGPUs" in draft.ad:
        _set_gpu_limits(draft)


def require_gpu_limits(draft: JobDraft) -> None:
    """Add a clause to RequireGPUs for each GPU limit, unless it already tests the same property."""
    given = draft.ad.text("RequireGPUs")
    if "RequestGPUs" not in draft.ad or has_hole(given or ""):
        return
    node = None if given is None else expression_of(given, draft.version)
    uses = [] if node is None else references(node)
    tested = {use.name.lower() for use in uses if use.scope is not Scope.TARGET}
    clauses = [
        f"{quality} {operator} {attribute}"
        for _, attribute, quality, operator in _GPU_LIMITS
        if attribute in draft.ad and quality.lower() not in tested and draft.behaves("submit-gpu-limits")
    ]
    if clauses and given is not None:
        binds_loosely = isinstance(node, Conditional) or (isinstance(node, Chain) and "||" in node.operators)
        clauses.insert(0, f"({given})" if binds_loosely else given)
    if clauses:
        draft.set_expression(
            "RequireGPUs", SubmitSetting("", Traced(" && ".join(clauses))), SubmitStage.REQUIREMENTS
        )


def _default_request(draft: JobDraft, attribute: str) -> SubmitSetting | None:
    if attribute == "RequestMemory" and "JobVMMemory" in draft.ad:
        return SubmitSetting("", Traced("MY.JobVMMemory"))
    return draft.knob(f"JOB_DEFAULT_{attribute.upper()}")


def _set_custom_requests(draft: JobDraft) -> None:
    for variable in draft.description.named("request_"):
        resource = variable.name[len("request_") :]
        if resource.lower() in _STANDARD or len(resource) < SHORTEST_RESOURCE_NAME or resource[0] == "_":
            continue
        setting = draft.description.setting(variable.name)
        if resource.lower() in ("cpu", "gpu"):
            advice = (
                f"{variable.name} is not a valid submit keyword, did you mean request_{resource.lower()}s?"
            )
            draft.warnings.append(SubmitNote(advice, variable.span))
        elif resource.lower() in ("gpu_memory", "gpus_memory") and draft.behaves(
            "submit-warns-of-gpu-memory"
        ):
            draft.warn(f"{variable.name} is not a submit command, did you mean gpus_minimum_memory?", setting)
        elif setting is not None:
            draft.set_expression(f"Request{resource}", setting)


def _set_gpu_limits(draft: JobDraft) -> None:
    if setting := draft.command("require_gpus"):
        draft.set_expression("RequireGPUs", setting)
    for command, attribute, _, _ in _GPU_LIMITS:
        setting = draft.command(command)
        if setting is None:
            continue
        if attribute == "GPUsMinMemory":
            set_size(draft, attribute, setting, MIB)
        elif attribute == "GPUsMinRuntime" and (runtime := _runtime_number(setting.text)) is not None:
            draft.set(attribute, runtime, setting)
        else:
            draft.set_expression(attribute, setting)


def _runtime_number(text: str) -> int | None:
    """Convert a CUDA version to its number, such as 12010 for `12.1`; None for other text."""
    match = re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,2}))?", text)
    if match is None:
        return None
    major = int(match[1])
    return major if match[2] is None and major > 1000 else major * 1000 + int(match[2] or 0) * 10
