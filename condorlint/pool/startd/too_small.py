"""Slots that the startd makes without complaint, but that are too small for an ordinary job."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.pool.startd.division import LaidSlot, place_of
from condorlint.pool.startd.faults import quantity
from condorlint.pool.startd.layout import SlotLayout
from condorlint.pool.startd.shares import ResourceShare
from condorlint.pool.startd.slot_types import SlotType
from condorlint.source.files import Span

_USABLE = {"memory": 128, "disk": 1024**2}  # in MiB and KiB: what a job asks for by default, from 25.2
_ONE_MIB = {"memory": 1, "disk": 1024}


class SmallSlot(NamedTuple):
    slot_type: SlotType
    resource: str
    cause: str
    span: Span
    share: ResourceShare | None
    has_nothing: bool  # It has only the least that the startd ever gives.


def small_slots(layout: SlotLayout) -> Iterator[SmallSlot]:
    """Yield at most one for each slot type. A type that says `minimal` is small on purpose."""
    firsts: dict[int, LaidSlot] = {}
    for slot in layout.planned:
        firsts.setdefault(slot.slot_type.number, slot)
    for slot in firsts.values():
        if slot.broken or any(each.is_minimal for each in slot.slot_type.shares):
            continue
        for key, usable in _USABLE.items():
            amount, _, share, _ = slot.portions[key]
            is_explicit = share is not None and share.has_unit  # so the size is meant
            if amount is not None and (amount <= _ONE_MIB[key] if is_explicit else amount < usable):
                yield _small_slot(layout, slot, key, amount)
                break


def _small_slot(layout: SlotLayout, slot: LaidSlot, key: str, amount: float) -> SmallSlot:
    slot_type, share, total = slot.slot_type, slot.portions[key].share, layout.totals[key]
    cause, span = (
        f"each slot of {slot_type.title} gets only {quantity(amount, key)}",
        place_of(slot_type, share),
    )
    is_from_total = share is None or share.amount is None
    if is_from_total and total.amount is not None and total.definitions:
        is_scarce = total.amount < _USABLE[key] * len(layout.planned)
        if is_scarce or slot_type.definition is None:
            last = total.definitions[-1]
            cause, span = f"with {last.name}, {cause}", last.written.span()
    return SmallSlot(slot_type, key, cause, span, share, amount <= _ONE_MIB[key])
