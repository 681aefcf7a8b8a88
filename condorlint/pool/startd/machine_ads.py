"""The ads that the slots of an idle machine would have."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad.ad import Ad, text_of_value
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.startd.division import LaidSlot
from condorlint.pool.startd.layout import SlotLayout
from condorlint.pool.startd.policy import SlotPolicy
from condorlint.pool.startd.slots import Slot, SlotShape
from condorlint.pool.startd.stock import MACHINE_FACT, bare_ad
from condorlint.pool.startd.totals import STANDARD, ResourceTotal, about_the_machine
from condorlint.source.holes import has_hole, hole

_IDLE = {
    "MyType": '"Machine"',
    "TargetType": '"Job"',
    "Activity": '"Idle"',
    "CurrentRank": "0.0",
    "RetirementTimeRemaining": "0",
    "CondorLoadAvg": "0.0",
    "TotalCondorLoadAvg": "0.0",
    "NumPids": "0",
    "HasFileTransfer": "true",
    "HasJobDeferral": "true",
    "HasPerFileEncryption": "true",
    "HasReconnect": "true",
    "HasSelfCheckpointTransfers": "true",
    "HasTransferInputRemaps": "true",
}
_FROM_KNOBS = {
    "Machine": "FULL_HOSTNAME",
    "Arch": "ARCH",
    "OpSys": "OPSYS",
    "OpSysAndVer": "OPSYSANDVER",
    "OpSysName": "OPSYSNAME",
    "OpSysShortName": "OPSYSSHORTNAME",
    "UidDomain": "UID_DOMAIN",
    "FileSystemDomain": "FILESYSTEM_DOMAIN",
}
_NUMBERS_FROM_KNOBS = {
    "DetectedCpus": "DETECTED_CPUS",
    "DetectedMemory": "DETECTED_MEMORY",
    "OpSysMajorVer": "OPSYSMAJORVER",
    "OpSysVer": "OPSYSVER",
}


def machine_slots(layout: SlotLayout, config: Config, host: str = "machine") -> list[Slot]:
    """Return the slots that the layout advertises, broken ones too. What only the host knows is a hole.

    `host` goes into their names, unless the configuration is told FULL_HOSTNAME.
    """
    return [_slot(each, layout, config, host) for each in layout.slots]


def _slot(laid: LaidSlot, layout: SlotLayout, config: Config, host: str) -> Slot:
    kind = "partitionable" if laid.slot_type.is_partitionable else "static"
    custom = tuple(total.name for key, total in layout.totals.items() if key not in STANDARD)
    shape = SlotShape(laid.slot_id, laid.slot_type.number, kind, custom)
    with watching(config) as reads:
        settings = SlotPolicy(config, shape).settings
        ad = bare_ad(config, shape)
        name = _name(laid, config, host)
        for attribute, text in (*_IDLE.items(), *_of_host(config)):
            ad.set(attribute, text)
        is_owned = config.value("IS_OWNER").text.lower() not in ("", "false")
    strings = {
        "Name": name,
        "SlotType": kind.capitalize(),
        "MachineResources": " ".join(("Cpus Memory Disk Swap", *custom)),
        "State": None if is_owned else "Unclaimed",
        "SlotBrokenReason": laid.broken,
    }
    for attribute, value in strings.items():
        if value is not None:
            ad.set(attribute, text_of_value(value, config.version))
    if all(each.wanted.value is not None for each in layout.types.made):
        ad.set("TotalSlots", str(len(layout.slots)))
    if laid.slot_type.is_backfill:
        ad.set("BackfillSlot", "true")
    for key, total in layout.totals.items():
        if key != "swap":
            _publish(ad, laid, total, config)
    for setting in settings.values():
        ad.set(setting.name, setting.text.text)
    return Slot(name, ad, settings, certainty=layout.certainty | reads.certainty)


def _name(laid: LaidSlot, config: Config, host: str) -> str:
    def known(knob: str) -> str:
        return "" if config.is_unknown(knob) else config.value(knob).text

    prefix = known(f"SLOT_TYPE_{laid.slot_type.number}_NAME_PREFIX") or known("STARTD_RESOURCE_PREFIX")
    daemon, host = known("STARTD_NAME"), known("FULL_HOSTNAME") or host
    if daemon and daemon != host:
        host = daemon if "@" in daemon else f"{daemon}@{host}"
    return f"{prefix or 'slot'}{laid.slot_id}@{host}"


def _of_host(config: Config) -> Iterator[tuple[str, str]]:
    for attribute, knob in _FROM_KNOBS.items():
        text = config.value(knob).text
        yield attribute, f'"{text}"' if has_hole(text) else text_of_value(text, config.version)
    for attribute, knob in _NUMBERS_FROM_KNOBS.items():
        yield attribute, config.value(knob).text or MACHINE_FACT


def _publish(ad: Ad, laid: LaidSlot, total: ResourceTotal, config: Config) -> None:
    name, key = total.name, total.name.lower()
    doubts = about_the_machine(total.certainty).doubts
    for doubt in doubts:
        config.unknowns.describe(doubt)
    unknown = hole(doubts[0].text) if doubts else MACHINE_FACT
    portion = laid.portions.get(key)
    amount = 0 if portion is None else portion.amount
    if amount is None:
        text = unknown
    elif key == "cpus":
        text = (
            text_of_value(float(amount), config.version)
            if laid.has_fractional_cores
            else str(int(amount + 0.1))
        )
    else:
        text = str(int(amount))
    is_withheld = laid.broken and key != "disk" and key not in laid.ids
    ad.set(name, ("0.0" if key == "cpus" and laid.has_fractional_cores else "0") if is_withheld else text)
    ad.set(f"TotalSlot{name}", text)
    whole = None if total.amount is None else float(total.amount) if key == "cpus" else int(total.amount)
    ad.set(f"Total{name}", unknown if whole is None else text_of_value(whole, config.version))
    if key not in STANDARD:
        _publish_devices(ad, name, laid.ids.get(key), total.ids == () or text == "0", config)


def _publish_devices(ad: Ad, name: str, ids: list[str] | None, has_none: bool, config: Config) -> None:
    if has_none:
        ad.delete(f"Assigned{name}")
        ad.delete(f"Available{name}")
    elif ids:
        ad.set(f"Assigned{name}", text_of_value(",".join(ids), config.version))
