"""A pool as it would be if every job ended and nobody sat at a machine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.pool.ad_values import literal_in, number_in, string_in
from condorlint.pool.startd.slots import Slot, is_dynamic, is_partitionable, parent_name, resource_names

_A_MONTH = str(30 * 24 * 3600)
_AT_REST = {
    "State": '"Unclaimed"',
    "Activity": '"Idle"',
    "CurrentRank": "0.0",
    "RetirementTimeRemaining": "0",
    "NumDynamicSlots": "0",
    "KeyboardIdle": _A_MONTH,
    "ConsoleIdle": _A_MONTH,
    "CpuBusyTime": "0",
    "CpuIsBusy": "false",
    "Draining": "false",
    **dict.fromkeys(("LoadAvg", "CondorLoadAvg", "TotalLoadAvg", "TotalCondorLoadAvg"), "0.0"),
}
_RESTING = {name.lower(): (name, text) for name, text in _AT_REST.items()}
_OF_A_CLAIM = (
    "AccountingGroup ClientMachine ConcurrencyLimits GlobalJobId JobId JobStart TotalClaimRunTime "
    "TotalJobRunTime PreemptingAccountingGroup PreemptingConcurrencyLimits PreemptingOwner PreemptingRank "
    "PreemptingUser RemoteAutoregroup RemoteGroup RemoteGroupQuota RemoteGroupResourcesInUse "
    "RemoteNegotiatingGroup RemoteOwner RemoteScheddName RemoteUser RemoteUserPrio RemoteUserResourcesInUse"
)
_CLOSED_STATES = ("Claimed", "Drained", "Matched", "Preempting")  # In these, Requirements can be just false.


class DrainedPool(NamedTuple):
    slots: list[Slot]  # at the indices that they have in the pool
    remaining: list[int]  # all but the dynamic slots that go back into their partitionable ones
    orphans: list[int]  # the dynamic slots whose partitionable slot was not given


def drained_pool(slots: Sequence[Slot], copied_from_jobs: Sequence[str]) -> DrainedPool:
    """`copied_from_jobs` are the attributes that a slot has from its running job."""
    children: dict[str, list[Ad]] = {slot.name: [] for slot in slots if is_partitionable(slot.ad)}
    remaining, orphans = [], []
    for index, slot in enumerate(slots):
        if not is_dynamic(slot.ad):
            remaining.append(index)
        elif parent_name(slot) in children:
            children[parent_name(slot)].append(slot.ad)
        else:
            remaining.append(index)
            orphans.append(index)
    of_claims = frozenset(name.lower() for name in (*_OF_A_CLAIM.split(), *copied_from_jobs))
    drained = list(slots)
    for index in remaining:
        ad = _unclaimed(slots[index], of_claims)
        if slots[index].name in children:
            _restore_resources(ad, children[slots[index].name])
        drained[index] = slots[index]._replace(ad=ad, holder=None)
    return DrainedPool(drained, remaining, orphans)


def _unclaimed(slot: Slot, of_claims: frozenset[str]) -> Ad:
    ad = slot.ad.copy()
    entries = ad.entries
    is_closed = string_in(ad, "State") in _CLOSED_STATES or literal_in(ad, "Draining") is True
    if is_closed and literal_in(ad, "Requirements") is False and "Start" in ad:
        ad.set("Requirements", "START && WithinResourceLimits" if "WithinResourceLimits" in ad else "START")
    if slot.holder:
        for key in of_claims:
            entries.pop(key, None)
    entries.update((key, entry) for key, entry in _RESTING.items() if key in entries)
    return ad


def _restore_resources(ad: Ad, children: Sequence[Ad]) -> None:
    for name in resource_names(ad):
        free, total = number_in(ad, name), number_in(ad, f"TotalSlot{name}")
        if free is None:
            continue
        if total is None:
            total = free + sum(number_in(child, name) or 0 for child in children)
        if total > free:
            ad.set(name, str(int(total)))
        if f"Available{name}" in ad and (devices := list(_devices(ad, name, children))):
            ad.set(f"Available{name}", f"{{ {','.join(devices)} }}")


def _devices(ad: Ad, resource: str, children: Sequence[Ad]) -> Iterator[str]:
    """Yield the attribute that describes each device of a partitionable slot, whether it is in use or not."""
    listed = " ".join(string_in(each, f"Assigned{resource}") or "" for each in (ad, *children))
    offline = (string_in(ad, f"Offline{resource}") or "").replace(",", " ").split()
    own = (string_in(ad, f"Assigned{resource}") or "").replace(",", " ").split()
    # A device that is shared is listed once for each share.
    others = [each for each in listed.replace(",", " ").split() if each not in own]
    for device in (*own, *others):
        name = f"{resource}_" + "".join(each if each.isalnum() else "_" for each in device)
        text = next(filter(None, (each.text(name) for each in (ad, *children))), None)
        if text is not None and device not in offline:
            ad.set(name, text)
            yield name
