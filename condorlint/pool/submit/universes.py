"""The `universe` command, and the images of container jobs."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.jobs import (
    GRID,
    LOCAL,
    MPI,
    PARALLEL,
    RETIRED_UNIVERSES,
    UNIVERSES,
    VANILLA,
    VM,
    WITHOUT_SLOT,
)
from condorlint.catalog.routing import GridUse, grid_types
from condorlint.classad.functions.c_numbers import leading_integer
from condorlint.pool.submit.changes import SubmitSetting
from condorlint.pool.submit.draft import JobDraft, unquoted
from condorlint.source.certainty import DoubtKind
from condorlint.source.holes import has_hole


class JobKind(NamedTuple):
    """What the `universe` command chose. `+JobUniverse` changes the ad, but not this."""

    universe: int = VANILLA
    is_docker: bool = False
    is_container: bool = False

    @property
    def has_image(self) -> bool:
        return self.is_docker or self.is_container

    @property
    def transfers_files(self) -> bool:
        return self.universe not in WITHOUT_SLOT

    @property
    def has_lease(self) -> bool:
        return self.transfers_files and self.universe != MPI


class ImageKind(NamedTuple):
    job_attribute: str
    slot_attribute: str


DOCKER_IMAGE = ImageKind("WantDockerImage", "HasDockerURL")
_SIF_IMAGE = ImageKind("WantSIF", "HasSIF")
_FOLDER_IMAGE = ImageKind("WantSandboxImage", "HasSandboxImage")
_NODE_MARKS = {PARALLEL: "#pArAlLeLnOdE#", MPI: "#MpInOdE#"}
_HIGHEST_PORT = 65535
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
    if _takes_images(draft, kind.universe):
        kind = _with_image(draft, kind)
    draft.set("JobUniverse", kind.universe, setting)
    if kind.has_image:
        draft.set("WantDocker" if kind.is_docker else "WantContainer", True, setting)
        _set_images(draft, kind)
        _set_services(draft)
    if remote := draft.command("remote_universe"):
        draft.set("Remote_JobUniverse", _named_kind(draft, remote).universe, remote)
    draft.description.mark_nodes(_NODE_MARKS.get(kind.universe, ""))
    if kind.universe != VANILLA:
        draft.set("KillSig", "SIGTERM")
    if kind.universe == GRID:
        _set_grid_resource(draft)
    if kind.universe == VM:
        _set_machine(draft)
    return kind


def set_machine_count(draft: JobDraft, kind: JobKind) -> None:
    if draft.flag("wantparallelscheduling", False):
        draft.set("WantParallelScheduling", True, draft.command("wantparallelscheduling"))
    if kind.universe not in _NODE_MARKS and draft.value("WantParallelScheduling") is not True:
        return
    setting = draft.command("machine_count")
    if setting is not None:
        draft.set("MinHosts", leading_integer(setting.text) or 0, setting)
        draft.set("MaxHosts", leading_integer(setting.text) or 0, setting)
    elif "MaxHosts" not in draft.ad:
        draft.refuse("No machine_count specified!")
    draft.set("RequestCpus", 1)
    if kind.universe == PARALLEL:
        draft.set("WantIOProxy", True)
        draft.set("JobRequiresSandbox", True)


def _named_kind(draft: JobDraft, setting: SubmitSetting) -> JobKind:
    name = setting.text.lower()
    if name in ("docker", "container"):
        return JobKind(is_docker=name == "docker", is_container=name == "container")
    universe = next((number for number, word in enumerate(UNIVERSES, 1) if name in (word, str(number))), None)
    if has_hole(name):
        draft.doubt("the universe, which is not known and taken as vanilla", setting)
    elif universe is None:
        draft.refuse(f"I don't know about the '{setting.text}' universe.", setting)
    elif universe in RETIRED_UNIVERSES:
        draft.refuse(f"'{RETIRED_UNIVERSES[universe]}' is not a supported universe.", setting)
    else:
        return JobKind(universe)
    return JobKind()


def _takes_images(draft: JobDraft, universe: int) -> bool:
    if universe == LOCAL:
        return draft.behaves("local-universe-takes-images")
    return universe == VANILLA and draft.behaves("image-implies-container")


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


def _set_services(draft: JobDraft) -> None:
    services = draft.command("container_service_names")
    if services is None:
        return
    draft.set("ContainerServiceNames", services.text, services)
    for name in (word.text for word in services.value.words()):
        port = draft.description.setting(f"{name}_container_port")
        if port is not None:
            draft.set_integer(f"{name}_ContainerPort", port)
        if not has_hole(name) and (
            port is None or not 0 <= (draft.number(f"{name}_ContainerPort") or 0) <= _HIGHEST_PORT
        ):
            fault = "was not assigned a port, or the assigned port was not valid."
            draft.refuse(f"Requested container service '{name}' {fault}", port or services)


def _set_grid_resource(draft: JobDraft) -> None:
    if setting := draft.command("grid_resource"):
        draft.set("GridResource", setting.text, setting)
        name = setting.text.partition(" ")[0]
        use = grid_types().get(name.lower())
        if use is GridUse.CLOUD or has_hole(name):
            draft.doubt(
                f"what condor_submit asks of a job for the grid type `{name}`",
                setting,
                DoubtKind.NOT_MODELLED,
            )
        elif use is not GridUse.ACCEPTED:
            choices = "Must be one of: condor, batch, arc, ec2, gce, or azure"
            draft.refuse(f"Invalid value '{name}' for grid type\n{choices}", setting)
    elif "GridResource" not in draft.ad:
        draft.refuse("grid_resource attribute not defined for grid universe job")


def _set_machine(draft: JobDraft) -> None:
    hypervisor, memory = draft.command("vm_type"), draft.command("vm_memory")
    if hypervisor is None or memory is None:
        draft.refuse(f"{'vm_type' if memory else 'vm_memory'} cannot be found.")
        return
    draft.set("JobVMType", hypervisor.text.lower(), hypervisor)
    draft.doubt("what condor_submit asks of a job in the vm universe", hypervisor, DoubtKind.NOT_MODELLED)
    draft.set("JobVMMemory", leading_integer(memory.text) or 0, memory)
    draft.set("JobVM_VCPUS", 1)
    for attribute in ("JobVMCheckpoint", "JobVMNetworking", "JobVMVNCConsole"):
        draft.set(attribute, False)
