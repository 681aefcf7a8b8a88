"""The `universe` command, and the images of container jobs."""

from __future__ import annotations

import re
from enum import IntEnum
from typing import NamedTuple

from condorlint.pool.submit.changes import SubmitNote, SubmitSetting
from condorlint.pool.submit.draft import JobDraft, unquoted
from condorlint.source.holes import has_hole


class Universe(IntEnum):
    VANILLA = 5
    SCHEDULER = 7
    MPI = 8
    GRID = 9
    JAVA = 10
    PARALLEL = 11
    LOCAL = 12
    VM = 13


class JobKind(NamedTuple):
    """What the `universe` command chose. `+JobUniverse` changes the ad, but not this."""

    universe: Universe = Universe.VANILLA
    is_docker: bool = False
    is_container: bool = False

    @property
    def has_image(self) -> bool:
        return self.is_docker or self.is_container

    @property
    def transfers_files(self) -> bool:
        return self.universe not in (Universe.SCHEDULER, Universe.LOCAL, Universe.GRID)

    @property
    def has_lease(self) -> bool:
        return self.transfers_files and self.universe is not Universe.MPI


class ImageKind(NamedTuple):
    job_attribute: str
    slot_attribute: str


DOCKER_IMAGE = ImageKind("WantDockerImage", "HasDockerURL")
_SIF_IMAGE = ImageKind("WantSIF", "HasSIF")
_FOLDER_IMAGE = ImageKind("WantSandboxImage", "HasSandboxImage")
_RETIRED = ("standard", "pipe", "linda", "pvm", "pvmd")
_REFUSED_SCHEMES = ("instance://", "library://", "shub://")


def image_kind(image: str) -> ImageKind:
    if image.startswith("docker:"):
        return DOCKER_IMAGE
    return _SIF_IMAGE if image.endswith(".sif") else _FOLDER_IMAGE


def grid_type(draft: JobDraft) -> str:
    return draft.string("GridResource").lower().partition(" ")[0]


def choose_universe(draft: JobDraft) -> JobKind:
    setting = draft.command("universe") or draft.knob("DEFAULT_UNIVERSE")
    kind = JobKind() if setting is None else _named_kind(draft, setting)
    if kind.universe is Universe.VANILLA and draft.behaves("image-implies-container"):
        kind = _with_image(draft, kind)
    draft.set("JobUniverse", kind.universe.value, setting)
    if kind.has_image:
        draft.set("WantDocker" if kind.is_docker else "WantContainer", True, setting)
        _set_images(draft, kind)
    if kind.universe is not Universe.VANILLA:
        draft.set("KillSig", "SIGTERM")
    if kind.universe is Universe.GRID:
        _set_grid_resource(draft)
    if kind.universe is Universe.VM:
        _set_machine(draft)
    return kind


def set_machine_count(draft: JobDraft, kind: JobKind) -> None:
    if kind.universe not in (Universe.PARALLEL, Universe.MPI):
        return
    setting = draft.command("machine_count")
    if setting is not None:
        draft.set("MinHosts", _leading_integer(setting.text), setting)
        draft.set("MaxHosts", _leading_integer(setting.text), setting)
    elif "MaxHosts" not in draft.ad:
        draft.refuse("No machine_count specified!")
    draft.set("RequestCpus", 1)
    if kind.universe is Universe.PARALLEL:
        draft.set("WantIOProxy", True)
        draft.set("JobRequiresSandbox", True)


def _leading_integer(text: str) -> int:
    match = re.match(r"[-+]?[0-9]{1,9}", text)
    return int(match[0]) if match else 0


def _named_kind(draft: JobDraft, setting: SubmitSetting) -> JobKind:
    name = setting.text.lower()
    if name in ("docker", "container"):
        return JobKind(is_docker=name == "docker", is_container=name == "container")
    for universe in Universe:
        if name in (universe.name.lower(), str(universe.value)):
            return JobKind(universe)
    if has_hole(name):
        draft.unmodelled.append(
            SubmitNote("the universe, which is not known and taken as vanilla", setting.span)
        )
    elif name in _RETIRED:
        draft.refuse(f"'{name.capitalize()}' is not a supported universe.", setting)
    else:
        draft.refuse(f"I don't know about the '{setting.text}' universe.", setting)
    return JobKind()


def _with_image(draft: JobDraft, kind: JobKind) -> JobKind:
    container, docker = draft.command("container_image"), draft.command("docker_image")
    if container and kind.is_docker:
        draft.refuse("docker universe does not allow use of container_image.", container)
    elif container and docker:
        draft.refuse("cannot declare both docker_image and container_image", container)
    return kind._replace(is_container=True) if (container or docker) and not kind.is_docker else kind


def _set_images(draft: JobDraft, kind: JobKind) -> None:
    if docker := draft.command("docker_image"):
        draft.set("DockerImage", unquoted(docker.text), docker)
        if kind.is_container:
            draft.set(DOCKER_IMAGE.job_attribute, True, docker)
    if kind.is_docker:
        if "DockerImage" not in draft.ad:
            draft.refuse("docker jobs require a docker_image")
    elif container := draft.command("container_image"):
        image = unquoted(container.text)
        if image.startswith(_REFUSED_SCHEMES) and draft.behaves("container-image-schemes"):
            draft.refuse(f"'{container.text}' is not a valid container image", container)
        draft.set("ContainerImage", image, container)
        if docker is None:
            draft.set(image_kind(image).job_attribute, True, container)
    elif "ContainerImage" not in draft.ad and "DockerImage" not in draft.ad:
        draft.refuse("container jobs require a container_image or docker_image")


def _set_grid_resource(draft: JobDraft) -> None:
    if setting := draft.command("grid_resource"):
        draft.set("GridResource", setting.text, setting)
        draft.unmodelled.append(SubmitNote("the checks and attributes of each type of grid", setting.span))
    elif "GridResource" not in draft.ad:
        draft.refuse("grid_resource attribute not defined for grid universe job")


def _set_machine(draft: JobDraft) -> None:
    hypervisor, memory = draft.command("vm_type"), draft.command("vm_memory")
    if hypervisor is None or memory is None:
        draft.refuse(f"{'vm_type' if memory else 'vm_memory'} cannot be found.")
        return
    draft.set("JobVMType", hypervisor.text.lower(), hypervisor)
    draft.set("JobVMMemory", _leading_integer(memory.text), memory)
    draft.set("JobVM_VCPUS", 1)
    for attribute in ("JobVMCheckpoint", "JobVMNetworking", "JobVMVNCConsole"):
        draft.set(attribute, False)
