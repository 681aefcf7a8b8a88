"""The slots and the jobs of `explain-match`, where they are not given as ads."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from condorlint.classad.ad import Ad
from condorlint.config.configuration import Config
from condorlint.dry_runs.listener import Listener
from condorlint.pool.startd.layout import slot_layout
from condorlint.pool.startd.machine_ads import machine_slots
from condorlint.pool.startd.slots import Slot, resource_names
from condorlint.pool.startd.stock import MACHINE_FACT
from condorlint.project.site import Site
from condorlint.source.certainty import Doubt, DoubtKind
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole, hole

_PLATFORM_CLAUSE = r'\(TARGET\.(Arch|OpSys) == "([^"]*)"\)'
_EITHER_WAY = "(TARGET.FileSystemDomain == MY.FileSystemDomain) || (TARGET.HasFileTransfer)"


def described_slots(site: Site, listener: Listener) -> list[Slot]:
    """Return the slots of one idle machine of each site of the pool that has a `machine`."""
    workers = [each for each in site.pool if each.request.machine.is_described]
    if not workers:
        raise InputError(
            "there are no slots to match with; give --slots FILE from `condor_status -long`, "
            "or give a site a `machine` in the settings"
        )
    slots: list[Slot] = []
    for worker in workers:
        config = worker.config_as("STARTD")
        config.require_loadable()
        own = machine_slots(slot_layout(config, worker.request.machine), config, worker.name or "machine")
        if not own:
            listener.notice(f"the machine of site {worker.name} has no slot; `condorlint slots` says why")
        for slot in own:
            _name_unknown_devices(slot, config)
        for text in {text for slot in own for _, text in slot.ad.items()}:
            for doubt in config.unknowns.within(text).doubts:
                site.config_of("STARTD").unknowns.describe(doubt)
        slots += own
    if not slots:
        raise InputError("no site's machine has a slot to match with")
    if left_out := [each.name or "" for each in site.hosts_of("STARTD") if each not in workers]:
        listener.notice(f"left out, for lack of a `machine`: {', '.join(left_out)}")
    return slots


def _name_unknown_devices(slot: Slot, config: Config) -> None:
    for resource in resource_names(slot.ad):
        if slot.ad.text(f"Available{resource}") == MACHINE_FACT:
            label, remedy = f"the properties of the machine's {resource}", "give the real slots with --slots"
            config.unknowns.describe(Doubt(DoubtKind.UNKNOWN_VALUE, label, None, remedy))
            slot.ad.set(f"Available{resource}", hole(label))


def settle_submit_host(jobs: Iterable[Ad], slots: Sequence[Slot]) -> list[str]:
    """Settle what condor_submit's clauses take from its own host, where the slots leave one likely answer.

    That host is taken to have the platform that all slots share. Its file system does not matter to a job
    that can transfer its files. Returns the assumptions that were made.
    """
    shared = {name for name in ("Arch", "OpSys") if len({slot.ad.text(name) for slot in slots}) == 1}
    taken: dict[str, None] = {}

    def settled(clause: re.Match[str]) -> str:
        if clause[1] not in shared or not has_hole(clause[2]):
            return clause[0]
        taken[clause[1]] = None
        return "true"

    for job in jobs:
        text = re.sub(_PLATFORM_CLAUSE, settled, job.text("Requirements") or "")
        if has_hole(job.text("FileSystemDomain") or ""):
            text = text.replace(_EITHER_WAY, " || ".join(reversed(_EITHER_WAY.split(" || "))))
        if text:
            job.set("Requirements", text)
    return [f"the submit host is taken to have the slots' {' and '.join(taken)}"] if taken else []
