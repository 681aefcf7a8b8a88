"""How each action changes a job's ad, and what the shadow and the startd see of it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Union

from condorlint.catalog.hold_codes import hold_counter
from condorlint.catalog.jobs import ACTIVE, HELD, IDLE, REMOVED, RUNNING, SUSPENDED
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad, Entry, text_of_value
from condorlint.classad.expression import try_to_parse
from condorlint.classad.unparser import unparse
from condorlint.pool.ad_values import integer_in
from condorlint.pool.policy.triggers import PolicyAction, PolicyMessage

# New values by attribute. Text is an expression, and None deletes. `A.B` is a counter in the nested ad A.
Changes = Mapping[str, Union[int, float, str, None]]

_UNROUNDED = ("ResidentSetSize", "ImageSize", "DiskUsage", "ProportionalSetSizeKb")
_RAW_KEYS = {name.lower(): f"{name}_RAW" for name in _UNROUNDED}
_WALL_CLOCK = "remotewallclocktime"
_OF_A_HOLD = ("HoldReason", "HoldReasonCode", "HoldReasonSubCode")


class ShadowAd(Ad):
    """A running job as its shadow has it: usage is unrounded, and the wall clock includes this run."""

    def __init__(self, queued: Ad) -> None:
        self._queued = queued

    @cached_property
    def entries(self) -> dict[str, Entry]:  # type: ignore[override]
        ad = self._queued.copy()
        for name in (*_UNROUNDED, "RemoteWallClockTime"):
            if text := self.text(name):
                ad.set(name, text)
        return ad.entries

    def text(self, name: str) -> str | None:
        key, text = name.lower(), self._queued.text(name)
        if key == _WALL_CLOCK:
            return f"{text or 0.0} + ((time() - ShadowBday) ?: 0)"
        return self._queued.text(_RAW_KEYS[key]) or text if key in _RAW_KEYS else text

    def __contains__(self, name: str) -> bool:
        return self.text(name) is not None

    def texts(self, keys: tuple[str, ...]) -> Sequence[str | None]:
        return [self.text(key) for key in keys] if _differ(keys) else self._queued.texts(keys)


@lru_cache(maxsize=256)
def _differ(keys: tuple[str, ...]) -> bool:
    return any(key in _RAW_KEYS or key == _WALL_CLOCK for key in keys)


def changed(ad: Ad, changes: Changes, version: Version) -> Ad:
    result = ad.copy()
    nested: dict[str, dict[str, str]] = {}
    for name, value in changes.items():
        outer, _, inner = name.partition(".")
        if inner:
            nested.setdefault(outer, _members(ad, outer, version))[inner] = str(value)
        elif value is None:
            result.delete(name)
        else:
            result.set(name, str(value))
    for outer, members in nested.items():
        result.set(outer, f"[ {'; '.join(f'{name} = {text}' for name, text in members.items())} ]")
    return result


def _members(ad: Ad, name: str, version: Version) -> dict[str, str]:
    node = try_to_parse(ad.text(name) or "[]", version)[0]
    if not isinstance(node, tree.AdNode):
        return {}
    return {each.name: unparse(each.value) for each in node.attributes}


def after_action(ad: Ad, action: PolicyAction, message: PolicyMessage, now: int, version: Version) -> Changes:
    """Return what the schedd and the shadow record of an action."""
    status = integer_in(ad, "JobStatus", IDLE)
    reason = None if message.reason is None else text_of_value(message.reason, version)
    if action is PolicyAction.RETIRE and status != SUSPENDED:
        return {}
    if action is PolicyAction.SUSPEND:
        return {"JobStatus": SUSPENDED, "LastSuspensionTime": now, **_one_more(ad, "TotalSuspensions")}
    if action in (PolicyAction.CONTINUE, PolicyAction.RETIRE):
        return {"JobStatus": RUNNING, **_suspension_ends(ad, now)}
    moved: Changes = {"LastJobStatus": status, "EnteredCurrentStatus": now}
    if status in ACTIVE:
        vacated = {"VacateReason": reason, "VacateReasonCode": message.code}
        moved = {**moved, **_run_ends(ad, now), **vacated, "VacateReasonSubCode": message.subcode}
    if action is PolicyAction.HOLD:
        counter = hold_counter(str(message.code))
        so_far = _members(ad, "NumHoldsByReason", version).get(counter, "0")
        return {
            **moved,
            **dict(zip(_OF_A_HOLD, (reason, message.code, message.subcode))),
            **_renamed(ad, ["ReleaseReason"]),
            **_one_more(ad, "NumHolds"),
            f"NumHoldsByReason.{counter}": 1 + (int(so_far) if so_far.isdecimal() else 0),
            "JobStatus": HELD,
        }
    if action is PolicyAction.RELEASE:
        status = integer_in(ad, "JobStatusOnRelease", IDLE)
        released = {"JobStatus": status, "ReleaseReason": reason, "JobStatusOnRelease": None}
        return {**moved, **_renamed(ad, _OF_A_HOLD), **released}
    return {**moved, "JobStatus": REMOVED if action is PolicyAction.REMOVE else IDLE}


def _one_more(ad: Ad, name: str) -> Changes:
    return {name: integer_in(ad, name) + 1}


def _renamed(ad: Ad, names: Sequence[str]) -> Changes:
    present = [name for name in names if name in ad]
    return {**dict.fromkeys(present), **{f"Last{name}": ad.text(name) for name in present}}


def _suspension_ends(ad: Ad, now: int) -> Changes:
    paused = now - (integer_in(ad, "LastSuspensionTime") or now)
    total = integer_in(ad, "CumulativeSuspensionTime") + paused
    return {"LastSuspensionTime": 0, "CumulativeSuspensionTime": total}


def _run_ends(ad: Ad, now: int) -> Changes:
    seconds = float(now - integer_in(ad, "ShadowBday", now))
    weight = integer_in(ad, "MachineAttrSlotWeight0", 1)
    return {
        "RemoteWallClockTime": integer_in(ad, "RemoteWallClockTime") + seconds,
        "LastRemoteWallClockTime": seconds,
        "CumulativeSlotTime": integer_in(ad, "CumulativeSlotTime") + seconds * weight,
        "LastVacateTime": now,
        "ShadowBday": None,
        "CurrentHosts": 0,
        **_one_more(ad, "NumVacates"),
        **_renamed(ad, ["RemoteHost"]),
        **_suspension_ends(ad, now),
    }
