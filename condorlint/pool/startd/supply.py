"""One resource of a machine, while it is being divided among slots."""

from __future__ import annotations

import math
from typing import NamedTuple

from condorlint.pool.startd.shares import ResourceShare
from condorlint.pool.startd.totals import STANDARD, ResourceTotal

# An unknown total is taken to be so large that any amount fits. What fails then, fails on every machine.
_AMPLE = 1e12
_LEAST = {"cpus": 1, "memory": 1, "disk": 1024}


class Portion(NamedTuple):
    """What one slot gets of one resource."""

    amount: float | None  # None if it depends on something unknown
    fraction: float | None  # of the total, where that is known without the total
    share: ResourceShare | None  # the item that asked for it; None for what a type leaves unsaid
    is_auto: bool = False


class Supply:
    def __init__(self, total: ResourceTotal) -> None:
        self.total = total
        self.key = total.name.lower()
        self._is_exact = total.amount is None or total.is_fractional
        self.size = _AMPLE if total.amount is None or total.is_fractional else total.amount
        self._slack = 0.5 if self._is_exact else 1e-6
        self.left = self.size
        self.sharers = 0  # the slots that take `auto`
        self.asked = 0.0  # by all slots, made or not
        self.fixed = 0.0  # the part of that which was written as amounts
        self.takers = 0
        self.has_unknown_taker = False
        self._served = 0
        self._handed_out = 0.0

    def need(self, share: ResourceShare | None, *, has_minimum: bool = True) -> float | None:
        """Return how much an item asks for, or None for `auto`. An unknown item asks for nothing."""
        if share is not None and share.is_unknown:
            return 0
        if share is None or (share.fraction is None and share.amount is None):
            return None
        need = (share.amount or 0) if share.fraction is None else share.fraction * self.size
        if self.key in ("memory", "swap", "disk") and not self._is_exact:
            need = int(need)
        is_raised = share.name is not None if self.key == "disk" else has_minimum
        return max(need, _LEAST.get(self.key, 0)) if is_raised and not self.total.is_fractional else need

    def shortfall(self, need: float | None) -> float:
        is_short = need is not None and self.total.is_pooled and need - self.left > self._slack
        return need - self.left if need is not None and is_short else 0

    def fits(self, need: float | None) -> bool:
        """The cores that are left are counted in whole numbers, so less than one too many goes unnoticed."""
        short = self.shortfall(need)
        return short < 1 if self.key == "cpus" and not self._is_exact else not short

    def take(self, need: float | None) -> None:
        if need is None:
            self.sharers += 1
        elif self.total.is_pooled:
            self.takers += need > 0
            self.left -= need
            if self.key == "cpus" and not self._is_exact:
                self.left = int(self.left)

    def next_auto_share(self, *, may_be_small: bool = False) -> float | None:
        """Return what the next `auto` slot gets, or None if too little is left for it."""
        if self.key not in STANDARD:
            rest = self.left - self._handed_out
            share: float = max(math.ceil(rest / (self.sharers - self._served)), 0) if self.left >= 1 else 0
        else:
            share = self.left / self.sharers
            if self.key != "cpus" and not self._is_exact:
                share = int(share)
            if share < (self._slack if may_be_small else 1):
                return None
        self._served += 1
        self._handed_out += share
        return share

    def portion(self, amount: float, share: ResourceShare | None, *, is_auto: bool = False) -> Portion:
        """Return what an amount on this supply's own scale means for the machine."""
        if (share is not None and share.is_unknown) or (is_auto and self.has_unknown_taker):
            return Portion(None, None, share, is_auto)
        if not self._is_exact or (share is not None and share.amount is not None):
            return Portion(amount, None, share, is_auto)
        if is_auto and (self.fixed or not self.total.is_pooled) and amount:
            return Portion(None, None, share, is_auto)
        fraction, whole = amount / self.size, self.total.amount
        if share is not None and share.fraction == 0:
            return Portion(amount, 0, share, is_auto)
        return Portion(
            None if whole is None and amount else int(fraction * (whole or 0)), fraction, share, is_auto
        )

    @property
    def unused(self) -> Portion:
        rest = self.left - self._handed_out
        return self.portion(rest if rest > self._slack else 0, None, is_auto=True)
