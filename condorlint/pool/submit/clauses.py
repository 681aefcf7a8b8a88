"""Rank and Requirements: the user's part, the site's, and the clauses that condor_submit generates."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.catalog.jobs import GRID, JAVA, MPI, VANILLA, VM
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import Scope
from condorlint.classad.values import UNDEFINED, Unknown
from condorlint.pool.submit.changes import JobEdit, SubmitNote, SubmitSetting, SubmitStage
from condorlint.pool.submit.deferral import deferral_clauses
from condorlint.pool.submit.description import CUSTOM_PREFIX
from condorlint.pool.submit.draft import JobDraft
from condorlint.pool.submit.resources import SHORTEST_RESOURCE_NAME
from condorlint.pool.submit.transfer import CATALOGS, file_names, url_scheme
from condorlint.pool.submit.universes import DOCKER_IMAGE, JobKind, grid_type, image_kind
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_OPSYS_NAMES = frozenset(
    ("opsys", "opsysandver", "opsyslongname", "opsysshortname", "opsysname", "opsyslegacy")
)
_SITE_KNOBS = {VANILLA: ("APPEND_REQ_VANILLA",), VM: ("APPEND_REQ_VM",)}
_ENCRYPTION_LISTS = (
    "EncryptInputFiles",
    "EncryptOutputFiles",
    "DontEncryptInputFiles",
    "DontEncryptOutputFiles",
)
_SAME_DOMAIN = "(TARGET.FileSystemDomain == MY.FileSystemDomain)"
_ENOUGH_DISK = "(TARGET.Disk >= RequestDisk)"


def set_rank(draft: JobDraft, kind: JobKind) -> None:
    suffixes = ("_VANILLA", "") if kind.universe == VANILLA else ("",)
    own = draft.command("rank") or draft.knob(*(f"DEFAULT_RANK{suffix}" for suffix in suffixes))
    parts = tuple(filter(None, (own, draft.knob(*(f"APPEND_RANK{suffix}" for suffix in suffixes)))))
    if not parts:
        draft.set("Rank", 0.0)
        return
    text = " + ".join(f"({part.text})" for part in parts) if len(parts) > 1 else parts[0].text
    draft.set_composed("Rank", text, parts, SubmitStage.RANK)


def set_requirements(draft: JobDraft, kind: JobKind) -> None:
    own = draft.command("requirements")
    site = draft.knob(*_SITE_KNOBS.get(kind.universe, ()), "APPEND_REQUIREMENTS")
    if draft.description.setting(CUSTOM_PREFIX + "Requirements"):
        if own is not None:
            draft.warnings.append(
                SubmitNote("Use of MY.Requirements or +Requirements overrides requirements.", own.span)
            )
        if site is not None:
            remark = f"+Requirements keeps {site.name} and the generated clauses out"
            draft.changes.append(
                JobEdit(SubmitStage.REQUIREMENTS, "Requirements", None, None, (site,), remark)
            )
        return
    written = tuple(filter(None, (own, site)))
    text = " && ".join(f"({part.text})" for part in written)
    mentioned = _names_in(draft, text)
    if "requirements" in mentioned and draft.behaves("submit-refuses-circular-requirements"):
        message = f"Requirements = {text}\nIs Circular. Did you intend to use $(Requirements) ?"
        draft.refuse(message, written[0], stage=SubmitStage.REQUIREMENTS)
    generated = list(_generated(draft, kind, mentioned)) if _is_matched(draft, kind) else []
    parts = (*written, *(SubmitSetting("", Traced(clause)) for clause in generated))
    whole = " && ".join(filter(None, (text, *generated)))
    draft.set_composed("Requirements", whole or "true", parts, SubmitStage.REQUIREMENTS)


def _names_in(draft: JobDraft, text: str) -> set[str]:
    """Return the lower-case names in `text`. condor_submit takes all for the slot's, even `MY.Arch`."""
    try:
        uses = references(parse(text, draft.version)) if text else []
    except ParseError:
        return set()
    return {(use.node.prefix or use.name if use.scope is Scope.OTHER else use.name).lower() for use in uses}


def _is_matched(draft: JobDraft, kind: JobKind) -> bool:
    if kind.universe != GRID:
        return True
    return (
        grid_type(draft) == "condor"
        and draft.behaves("submit-condor-c-requirements")
        and draft.config.boolean("SUBMIT_GENERATE_CONDOR_C_REQUIREMENTS", True)
    )


def _generated(draft: JobDraft, kind: JobKind, mentioned: set[str]) -> Iterator[str]:
    yield from _platform(draft, kind, mentioned)
    yield from _standard_resources(draft, kind, mentioned)
    yield from _custom_resources(draft, mentioned)
    if "ToolDaemonCmd" in draft.ad and "hastdp" not in mentioned:
        yield "TARGET.HasTDP"
    if draft.value("EncryptExecuteDirectory") is True and "encryptexecutedirectory" not in mentioned:
        yield "TARGET.HasEncryptExecuteDirectory"
    if kind.universe == MPI and "hasmpi" not in mentioned and draft.behaves("submit-mpi-clause"):
        yield "TARGET.HasMPI"
    if kind.transfers_files:
        yield from _file_transfer(draft, mentioned)
    yield from deferral_clauses(draft, kind)
    yield from _last_clauses(draft, mentioned)


def _last_clauses(draft: JobDraft, mentioned: set[str]) -> Iterator[str]:
    if draft.value("WantFTOnCheckpoint") is True and "hasselfcheckpointtransfers" not in mentioned:
        yield "TARGET.HasSelfCheckpointTransfers"
    if cuda := draft.string("CUDAVersion"):
        setting = draft.command("cuda_version")
        if number := re.fullmatch(r"([0-9]{1,9})(?:\.([0-9]{1,9}))?", cuda):
            major, minor = int(number[1]), int(number[2] or 0)
            is_whole = number[2] is None and major >= 1000
            draft.set("CUDAVersion", major if is_whole else major * 1000 + minor % 100, setting)
        elif not has_hole(cuda):
            form = "'x' or 'x.y', where x and y are positive integers."
            draft.refuse(f"cuda_version must be of the form {form}", setting)
        yield "CUDAVersion <= TARGET.CUDAMaxSupportedVersion"
    if draft.value("OCUWanted") is True and draft.behaves("submit-ocu-clause"):
        yield "TARGET.OCU =?= true"


def _platform(draft: JobDraft, kind: JobKind, mentioned: set[str]) -> Iterator[str]:
    if kind.universe == JAVA:
        yield "TARGET.HasJava"
        return
    if "arch" not in mentioned and (not kind.has_image or draft.behaves("container-checks-arch")):
        yield f'(TARGET.Arch == "{_host_fact(draft, "ARCH")}")'
    if kind.universe == VM:
        tests = {"HasVM": "=?= true", "VM_Type": "== MY.JobVMType", "VM_AvailNum": "> 0"}
        yield from (
            f"(TARGET.{name} {test})" for name, test in tests.items() if name.lower() not in mentioned
        )
    elif kind.is_docker:
        yield "TARGET.HasDocker"
        if draft.string("DockerNetworkType") not in ("", "host", "none", "nat"):
            yield "StringListMember(My.DockerNetworkType, TARGET.DockerNetworks)"
    elif kind.is_container:
        image = DOCKER_IMAGE if "DockerImage" in draft.ad else image_kind(draft.string("ContainerImage"))
        is_renamed = image is DOCKER_IMAGE and draft.behaves("container-asks-for-docker-repo")
        yield from (
            "TARGET.HasContainer",
            f"TARGET.{'HasDockerRepo' if is_renamed else image.slot_attribute}",
        )
    elif not mentioned & _OPSYS_NAMES:
        yield f'(TARGET.OpSys == "{_host_fact(draft, "OPSYS")}")'


def _host_fact(draft: JobDraft, name: str) -> str:
    setting = draft.knob(name)
    return "" if setting is None else setting.text


def _asks_for_more(draft: JobDraft, attribute: str, than: int) -> bool:
    number = draft.number(attribute)
    return attribute in draft.ad and (number is None or number > than)


def _standard_resources(draft: JobDraft, kind: JobKind, mentioned: set[str]) -> Iterator[str]:
    is_vm = kind.universe == VM
    if "disk" in mentioned:
        if "RequestDisk" in draft.ad and not is_vm:
            yield _ENOUGH_DISK
    elif "RequestDisk" not in draft.ad:
        yield f"(TARGET.{'TotalDisk' if is_vm else 'Disk'} >= DiskUsage)"
    elif _asks_for_more(draft, "RequestDisk", 0):
        is_guarded = kind.universe == VANILLA and draft.behaves("submit-disk-clause-tests-version")
        guard = 'versionGE(split(TARGET.CondorVersion)[1], "25.12.0")'
        yield f"({guard} || {_ENOUGH_DISK})" if is_guarded else _ENOUGH_DISK
    if is_vm:
        if draft.string("JobVMType") != "xen":
            yield "(TARGET.TotalMemory >= MY.JobVMMemory)"
        if "vm_memory" not in mentioned:
            yield "(TARGET.VM_Memory >= MY.JobVMMemory)"
    elif _asks_for_more(draft, "RequestMemory", 1):
        yield "(TARGET.Memory >= RequestMemory)"
    if _asks_for_more(draft, "RequestCpus", 1) and "cpus" not in mentioned and kind.universe != GRID:
        yield "(TARGET.Cpus >= RequestCpus)"


def _custom_resources(draft: JobDraft, mentioned: set[str]) -> Iterator[str]:
    """Yield a clause for each custom resource: any attribute that starts with `Request`, whoever set it."""
    takes_all = draft.config.boolean("SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS", True)
    for key in sorted(key for key in draft.ad.entries if key.startswith("request")):
        attribute = draft.ad.entries[key][0]
        name = attribute[len("Request") :]
        if len(name) < SHORTEST_RESOURCE_NAME or name[0] == "_" or not (takes_all or key == "requestgpus"):
            continue
        if attribute in CATALOGS or name.lower() in ("cpus", "disk", "memory") or name.lower() in mentioned:
            continue
        value = draft.value(attribute)
        is_positive = isinstance(value, (int, float)) and not isinstance(value, bool) and value > 0
        if isinstance(value, str) and value:
            yield f"regexp({attribute}, TARGET.{name})"
        elif is_positive or value is UNDEFINED or isinstance(value, Unknown):
            counted = f"countMatches(MY.Require{name}, TARGET.Available{name})"
            yield f"({counted if f'Require{name}' in draft.ad else f'TARGET.{name}'} >= {attribute})"


def _file_transfer(draft: JobDraft, mentioned: set[str]) -> Iterator[str]:
    mode = draft.string("ShouldTransferFiles").upper()
    tests_domain = "filesystemdomain" not in mentioned
    if mode == "NO":
        if tests_domain:
            yield _SAME_DOMAIN
    elif not mentioned & {"hasfiletransfer", "hasjobtransferplugins"}:
        clause = "(" + " && ".join(_transfer_abilities(draft, mentioned)) + ")"
        yield f"({_SAME_DOMAIN} || {clause})" if mode == "IF_NEEDED" and tests_domain else clause


def _transfer_abilities(draft: JobDraft, mentioned: set[str]) -> Iterator[str]:
    yield "TARGET.HasJobTransferPlugins" if draft.string("TransferPlugins") else "TARGET.HasFileTransfer"
    if "hasperfileencryption" not in mentioned and any(name in draft.ad for name in _ENCRYPTION_LISTS):
        yield "TARGET.HasPerFileEncryption"
    if (
        "TransferCheckpoint" in draft.ad
        or draft.value("PreserveRelativePaths") is True
        or draft.string("WhenToTransferOutput").upper() == "ON_SUCCESS"
    ):
        yield 'versioncmp(split(TARGET.CondorVersion)[1], "8.9.7") >= 0'
    if draft.value("RequireCommonFilesTransfer") is True and draft.behaves("submit-common-files-clause"):
        yield "TARGET.HasCommonFilesTransfer >= 2"
    yield from _plugins(draft, mentioned)


def _plugins(draft: JobDraft, mentioned: set[str]) -> Iterator[str]:
    plugins = (plugin.partition("=")[0] for plugin in draft.string("TransferPlugins").split(";"))
    brought = {name.lower() for names in plugins for name in file_names(names)}
    remapped = draft.string("TransferOutputRemaps") if draft.behaves("submit-remaps-need-plugins") else ""
    remaps = (remap.partition("=")[2].strip() for remap in remapped.split(";"))
    names = (*file_names(draft.string("TransferInput")), draft.string("OutputDestination"), *remaps)
    schemes = {scheme.rpartition("+")[2] for scheme in map(url_scheme, names) if scheme}
    methods = sorted((scheme for scheme in schemes if scheme.lower() not in brought), key=str.lower)
    if methods and draft.behaves("submit-names-plugin-methods"):
        draft.set("WantTransferPluginMethods", ",".join(methods))
    if "hasfiletransferpluginmethods" not in mentioned:
        for method in methods:
            yield f'stringListIMember("{method}", TARGET.HasFileTransferPluginMethods)'
            if method.lower() in ("s3", "gs") and draft.config.boolean("SIGN_S3_URLS", True):
                _require_keys(draft)


def _require_keys(draft: JobDraft) -> None:
    for attribute, command in (
        ("EC2AccessKeyId", "access_key_id"),
        ("EC2SecretAccessKey", "secret_access_key"),
    ):
        if attribute not in draft.ad:
            message = f"[s3|gs]:// URLs require [s3|aws|gs]_{command}_file to be set."
            draft.refuse(message, draft.command("transfer_input_files"), stage=SubmitStage.COMMANDS)
