"""What each group is allocated for a given demand: its quota first, and then other groups' surplus.

Surplus is pooled on its way up the tree, so the donors that are shown are proportions.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from condorlint.pool.groups.quotas import GroupQuota, in_order
from condorlint.pool.groups.tree import Group, GroupTree

_NOISE = 1e-9


class GroupAllocation(NamedTuple):
    demand: float
    allocated: float
    donors: dict[Group, float]  # whose unused quota it got. Surplus is pooled, so these are proportions.


class _Claim(NamedTuple):
    group: Group
    weight: float
    want: float


_Split = Callable[[float, float, list[_Claim]], tuple[list[float], float, float]]


def allocate(
    tree: GroupTree, quotas: Mapping[Group, GroupQuota], demand: Mapping[Group, float]
) -> dict[Group, GroupAllocation]:
    """Return the first round's allocations, before autoregroup gives the root the whole pool."""
    sharing = _Sharing(quotas, {each: demand.get(each, 0.0) for each in tree.groups})
    sharing.gather(tree.root, sharing.use_quota, _by_quota)
    if not tree.is_weighted:
        sharing.gather(tree.root, sharing.drop_fraction, _in_turns)
    return {
        each: GroupAllocation(demand.get(each, 0.0), sharing.held[each], sharing.donors_of(each))
        for each in tree.groups
    }


class _Sharing:
    def __init__(self, quotas: Mapping[Group, GroupQuota], demand: dict[Group, float]) -> None:
        self._quotas = quotas
        self._unmet = demand
        self._wants: dict[Group, float] = {}  # of each group, with its subgroups that accept surplus
        self._donors: dict[Group, dict[Group, float]] = defaultdict(lambda: defaultdict(float))
        self.held = dict.fromkeys(demand, 0.0)

    def use_quota(self, group: Group) -> float:
        """Meet a group's demand from its own quota, and return what it does not use."""
        quota = self._quotas[group].own
        self.held[group] = min(self._unmet[group], quota)
        self._unmet[group] -= self.held[group]
        return quota - self.held[group]

    def drop_fraction(self, group: Group) -> float:
        """Cut an allocation down to whole slots, and return the part that is cut off."""
        fraction, self.held[group] = math.modf(self.held[group])
        self._unmet[group] = math.floor(self._unmet[group] + fraction + 0.5)
        return fraction

    def gather(
        self, group: Group, release: Callable[[Group], float], split: _Split
    ) -> tuple[float, dict[Group, float]]:
        """Share out what a subtree has to spare within it. Return what is left, and whose that is."""
        spare = release(group)
        origins = {group: spare}
        self._wants[group] = self._unmet[group]
        for child in group.children:
            more, theirs = self.gather(child, release, split)
            spare += more
            origins.update(theirs)
            self._wants[group] += self._wants[child] if child.accepts_surplus else 0
        mix = {donor: amount / spare for donor, amount in origins.items() if amount > _NOISE and spare > 0}
        left = self._hand_down(group, spare, split, mix) if group.children else spare
        return left, {donor: part * left for donor, part in mix.items()}

    def _hand_down(self, group: Group, spare: float, split: _Split, mix: Mapping[Group, float]) -> float:
        """A group's own jobs claim beside its subgroups, whether or not it accepts surplus."""
        if spare <= 0 or self._wants[group] <= 0:
            return max(spare, 0)
        takers = (each for each in group.children if each.accepts_surplus)
        claims = [_Claim(each, self._quotas[each].subtree, self._wants[each]) for each in takers]
        claims.append(_Claim(group, self._quotas[group].own, self._unmet[group]))
        (*passed, kept), left, still_wanted = split(spare, self._wants[group], claims)
        for claim, amount in zip(claims, passed):
            self._hand_down(claim.group, amount, split, mix)
        self.held[group] += kept
        self._unmet[group] -= kept
        self._wants[group] = still_wanted
        if kept > _NOISE:
            for donor, part in mix.items():
                self._donors[group][donor] += part * kept
        return left

    def donors_of(self, group: Group) -> dict[Group, float]:
        """Return the donors, the largest first, of what a group holds beyond its own quota."""
        beyond = self.held[group] - self._quotas[group].own
        gifts = {donor: amount for donor, amount in self._donors[group].items() if donor is not group}
        total = sum(gifts.values())
        ranked = sorted(gifts, key=gifts.__getitem__, reverse=True) if beyond > _NOISE and total > 0 else []
        return {donor: gifts[donor] / total * beyond for donor in ranked}


def _by_quota(spare: float, wanted: float, claims: list[_Claim]) -> tuple[list[float], float, float]:
    """Return what each claim gets, what is left, and what is still wanted.

    Scarce surplus is split in proportion to quotas. Claims with no quota split evenly what the others leave.
    """
    wants = [max(each.want, 0) for each in claims]
    if spare >= wanted:
        return wants, spare - wanted, 0
    given = [0.0] * len(claims)
    for weights in ([each.weight for each in claims], [1.0] * len(claims)):
        while spare > 0 and (total := in_order(weight for weight, want in zip(weights, wants) if want > 0)):
            offers = [spare * (weight / total) if want > 0 else 0 for weight, want in zip(weights, wants)]
            taken = list(map(min, offers, wants))
            given = [so_far + more for so_far, more in zip(given, taken)]
            wants = [want - more for want, more in zip(wants, taken)]
            wanted -= in_order(taken)
            spare = 0 if taken == offers else max(spare - in_order(taken), 0)
    return given, spare, wanted


def _in_turns(spare: float, wanted: float, claims: list[_Claim]) -> tuple[list[float], float, float]:
    """Deal out whole slots. In a first cycle, a larger quota goes first, then a larger demand."""
    given = [0.0] * len(claims)
    order = sorted(range(len(claims)), key=lambda at: (-claims[at].weight, -claims[at].want))
    waiting = [at for at in order if claims[at].want > 0]
    while spare >= 1 and waiting:
        helping = max(1, math.floor(spare / len(waiting)))
        for at in waiting:
            amount = min(claims[at].want - given[at], helping)
            given[at] += amount
            spare -= amount
            if spare < helping:
                break
        waiting = [at for at in waiting if given[at] < claims[at].want]
    return given, spare, wanted - sum(given)
