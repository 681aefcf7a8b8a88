"""Handing out a machine's resources: first what each slot asks for, and then the `auto` shares."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from condorlint.pool.startd.faults import LayoutFault, LayoutFaultKind, figure, quantity
from condorlint.pool.startd.shares import ResourceShare
from condorlint.pool.startd.slot_types import SlotType
from condorlint.pool.startd.supply import Portion, Supply
from condorlint.pool.startd.totals import STANDARD, ResourceTotal
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.files import NOWHERE, Span
from condorlint.source.limits import MAX_SLOTS


class LaidSlot(NamedTuple):
    slot_id: int
    slot_type: SlotType
    portions: dict[str, Portion]  # A broken slot lacks those that the startd did not get to.
    ids: dict[str, list[str]]  # of its devices, where they are known
    broken: str | None = None  # its SlotBrokenReason

    @property
    def has_fractional_cores(self) -> bool:
        return _is_minimal(self.slot_type)


class TypeDemand(NamedTuple):
    """What all slots of a type ask for of one resource, whether or not they are made."""

    slot_type: SlotType
    resource: str
    fraction: float  # of the total. Next to nothing for an amount of a total that is unknown.
    share: ResourceShare | None


def _is_minimal(slot_type: SlotType) -> bool:
    return any(share.is_minimal and share.name is None for share in slot_type.shares)


def place_of(slot_type: SlotType, share: ResourceShare | None = None) -> Span:
    """Return the text that best stands for a slot type, or for one of its items."""
    if share is not None:
        return share.text.span()
    definition = slot_type.definition or slot_type.wanted.definition
    return NOWHERE if definition is None else definition.name_span


class Division:
    """Backfill slots divide a second copy of the machine."""

    def __init__(self, totals: Mapping[str, ResourceTotal], types: Sequence[SlotType]) -> None:
        self.slots: list[LaidSlot] = []
        self.faults: list[LayoutFault] = []
        self.demands: list[TypeDemand] = []
        self.certainty = CERTAIN
        self._totals = totals
        self._copies = [{key: Supply(total) for key, total in totals.items()} for _ in range(2)]
        self._free_ids = [{key: list(total.ids or ()) for key, total in totals.items()} for _ in range(2)]
        for slot_type in types:
            self._make(slot_type)
        self.slots = [self._with_devices(self._with_auto_shares(slot)) for slot in self.slots]
        self.unused = {key: supply.unused for key, supply in self._copies[False].items()}
        self.supplies = [supply for copy in self._copies for supply in copy.values()]

    def _make(self, slot_type: SlotType) -> None:
        supplies, count = self._copies[slot_type.is_backfill], self._count(slot_type)
        shares = {key: self._share_of(slot_type, key) for key in supplies}
        needs = {key: self._need(slot_type, supplies[key], share) for key, share in shares.items()}
        for key, supply in supplies.items():
            if (need := (_counted(slot_type, key, needs[key]) or 0) * count) > 0:
                part = need / supply.size if supply.size > 0 else math.inf
                self.demands.append(TypeDemand(slot_type, key, part, shares[key]))
        if self._is_invalid(slot_type, count):
            return
        if slot_type.wanted.value is None:
            self._make_one_for_all(slot_type, shares, needs)
            return
        for key, supply in supplies.items():
            share, asked = shares[key], (needs[key] or 0) * count
            supply.asked += asked
            supply.fixed += asked if share is not None and share.amount is not None else 0
            supply.has_unknown_taker |= share is not None and share.is_unknown
        for made in range(count):
            if all(supplies[key].fits(_counted(slot_type, key, need)) for key, need in needs.items()):
                self._add(slot_type, shares, needs)
            else:
                self._fall_short(slot_type, shares, needs, made, count)
                return

    def _count(self, slot_type: SlotType) -> int:
        count = max(int(slot_type.wanted.value or 0), 0)
        room = max(MAX_SLOTS - len(self.slots), 1)
        if count > room:
            what, remedy = f"the slots after the first {MAX_SLOTS:,}", "try it with fewer"
            self.certainty |= Certainty.of([Doubt(DoubtKind.NOT_MODELLED, what, place_of(slot_type), remedy)])
        return min(count, room)

    def _is_invalid(self, slot_type: SlotType, count: int) -> bool:
        for share in slot_type.shares:
            written, span = f"`{shorten(share.text.text)}` in SLOT_TYPE_{slot_type.number}", share.text.span()
            if share.divides_by_zero:
                cause = f"{written} divides by zero"
                self.faults.append(LayoutFault(LayoutFaultKind.DIVISION_BY_ZERO, cause, span, slot_type))
            if flaw := self._flaw(share):
                fault = LayoutFault(LayoutFaultKind.INVALID_TYPE, f"{written} {flaw}", span, slot_type)
                self.faults.append(fault._replace(lost=count))
                return True
        return False

    def _flaw(self, share: ResourceShare) -> str | None:
        if share.name is None:
            return "names no resource" if share.is_no_share else None
        if share.is_empty:
            return "has no amount"
        key = self._key_of(share)
        if share.amount and key is None:
            return "asks for a resource that the machine does not declare"
        if share.amount and key is not None and self._totals[key].is_fractional:
            return "is an amount, where this version takes only a fraction"
        return None

    def _key_of(self, share: ResourceShare) -> str | None:
        name = (share.name or "").lower()
        return name if name in self._totals else share.resource

    def _share_of(self, slot_type: SlotType, key: str) -> ResourceShare | None:
        """Return the last item that names a resource, or else the last that names none."""
        named = [each for each in slot_type.shares if each.name is not None and self._key_of(each) == key]
        return next(reversed(named or [each for each in slot_type.shares if each.name is None]), None)

    def _need(self, slot_type: SlotType, supply: Supply, share: ResourceShare | None) -> float | None:
        has_minimum = not _is_minimal(slot_type)
        if share is not None and share.name is not None and not has_minimum:
            earlier = slot_type.shares[: slot_type.shares.index(share)]
            has_minimum = supply.key != "cpus" or not _is_minimal(slot_type._replace(shares=earlier))
        return supply.need(share, has_minimum=has_minimum)

    def _make_one_for_all(
        self,
        slot_type: SlotType,
        shares: Mapping[str, ResourceShare | None],
        needs: Mapping[str, float | None],
    ) -> None:
        """Let one slot stand for an unknown number. That may be none, so it takes nothing from others."""
        portions = {}
        for key, supply in self._copies[slot_type.is_backfill].items():
            need = needs[key]
            supply.has_unknown_taker |= need != 0
            portions[key] = supply.portion(need or 0, shares[key], is_auto=need is None)
        self.slots.append(LaidSlot(len(self.slots) + 1, slot_type, portions, {}))

    def _add(
        self,
        slot_type: SlotType,
        shares: Mapping[str, ResourceShare | None],
        needs: Mapping[str, float | None],
        broken: str | None = None,
    ) -> None:
        portions = {}
        for key, supply in self._copies[slot_type.is_backfill].items():
            need = needs[key]
            supply.take(_counted(slot_type, key, need))
            portions[key] = supply.portion(need or 0, shares[key], is_auto=need is None)
        self.slots.append(LaidSlot(len(self.slots) + 1, slot_type, portions, {}, broken))

    def _fall_short(
        self,
        slot_type: SlotType,
        shares: Mapping[str, ResourceShare | None],
        needs: Mapping[str, float | None],
        made: int,
        count: int,
    ) -> None:
        """The first slot of a type is made anyway, broken, from what is left. Later ones are dropped."""
        supplies = self._copies[slot_type.is_backfill]
        counted = {key: _counted(slot_type, key, need) for key, need in needs.items()}
        short = {key: gap for key, need in counted.items() if (gap := supplies[key].shortfall(need))}
        key = next(key for key in short if not supplies[key].fits(counted[key]))
        which = f" for slot {made + 1:,} of {count:,}" if count > 1 else ""
        wanted, left = _lack(supplies[key], needs[key] or 0, shares[key])
        cause = f"{slot_type.title} needs {wanted}{which}, {left}"
        span = place_of(slot_type, shares[key])
        self.faults.append(
            LayoutFault(LayoutFaultKind.SHORTAGE, cause, span, slot_type, key, lost=count - (made or 1))
        )
        if not made:
            gaps = " ".join(_gap(supplies[key], gap) for key, gap in short.items())
            reason = f"Not enough {'backfill ' if slot_type.is_backfill else ''}{gaps}"
            self._add(slot_type, shares, {**needs, **{key: supplies[key].left for key in short}}, reason)

    def _with_auto_shares(self, slot: LaidSlot) -> LaidSlot:
        slot_type = slot.slot_type
        if slot_type.wanted.value is None:
            return slot
        portions = {key: each for key, each in slot.portions.items() if not each.is_auto}
        for key, supply in self._copies[slot_type.is_backfill].items():
            share = slot.portions[key].share
            if key in portions:
                continue
            amount = supply.next_auto_share(may_be_small=key == "cpus" and slot.has_fractional_cores)
            if amount is None:
                self._find_nothing_left(slot_type, supply, share)
                return slot._replace(portions=portions, broken=f"Not enough {supply.total.name} for `auto`")
            portions[key] = supply.portion(amount, share, is_auto=True)
        return slot._replace(portions={key: portions[key] for key in slot.portions})

    def _find_nothing_left(self, slot_type: SlotType, supply: Supply, share: ResourceShare | None) -> None:
        kind = LayoutFaultKind.NOTHING_LEFT
        if any(each.kind is kind and each.slot_type is slot_type for each in self.faults):
            return
        total, what = supply.total, "cores" if supply.key == "cpus" else supply.key
        cause, span = f"{slot_type.title} shares the {what} that other slots leave, and they leave none", None
        if supply.left >= 1:
            left = quantity(supply.left, total.name)
            cause = f"{supply.sharers:,} slots share {left}, which is less than 1 each"
        elif not supply.takers and total.definitions:
            last = total.definitions[-1]
            cause, span = f"{last.name} leaves the machine no {what}", last.written.span()
        self.faults.append(
            LayoutFault(kind, cause, span or place_of(slot_type, share), slot_type, supply.key)
        )

    def _with_devices(self, slot: LaidSlot) -> LaidSlot:
        for key, portion in slot.portions.items():
            if key in STANDARD or portion.amount == 0:
                continue
            total, free = self._totals[key], self._free_ids[slot.slot_type.is_backfill][key]
            if portion.share is not None and portion.share.has_constraint:
                what, remedy = f"which {total.name} meet the slot type's constraint", "try it on the machine"
                doubt = Doubt(DoubtKind.NOT_MODELLED, what, portion.share.text.span(), remedy)
                self.certainty |= Certainty.of([doubt])
            elif total.ids and portion.amount is not None:
                end = -1 if slot.slot_type.is_backfill else 0
                slot.ids[key] = [free.pop(end) for _ in range(min(int(portion.amount), len(free)))]
        return slot


def _counted(slot_type: SlotType, key: str, need: float | None) -> float | None:
    """A minimal slot's share of the cores is free while it is under a half."""
    return 0 if key == "cpus" and need is not None and need < 0.5 and _is_minimal(slot_type) else need


def _lack(supply: Supply, need: float, share: ResourceShare | None) -> tuple[str, str]:
    """Return words for what a slot needs, and for what is left."""
    name = supply.total.name
    if supply.total.amount is not None and not supply.total.is_fractional:
        return quantity(need, name), f"with {figure(supply.left)} left"
    is_fixed = share is not None and share.amount is not None
    wanted = quantity(need, name) if is_fixed else f"{figure(100 * need / supply.size)}% of the {name}"
    return wanted, "which is more than is left on any machine"


def _gap(supply: Supply, gap: float) -> str:
    """Return HTCondor's words for one shortage."""
    name = supply.total.name
    if supply.total.is_fractional:
        return f"{name} ({gap / supply.size:.2%} short)"
    if supply.total.amount is None:
        return name
    return f"{name} ({gap:.{0 if supply.key in ('memory', 'swap', 'disk') else 2}f} short)"
