"""How much a group may run: what it is allocated, within the caps of strict quotas."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from condorlint.pool.groups.allocation import allocate
from condorlint.pool.groups.quotas import GroupQuota
from condorlint.pool.groups.tree import Group, GroupTree

NOISE = 1e-6  # Shares such as 0.1 are not exact.


class FullGroup(NamedTuple):
    group: Group
    quota: float
    used: float  # with its subgroups


def strict_cap(tree: GroupTree, group: Group, quota: GroupQuota) -> float | None:
    """Return the most that a group may run with its subgroups, whatever they are allocated.

    A static quota counts as it is written, even if it has been scaled down to fit.
    """
    if group.accepts_surplus or not tree.is_strict:
        return None
    return (group.number or 0) if group.static else quota.subtree


def full_group(
    tree: GroupTree, quotas: Mapping[Group, GroupQuota], usage: Mapping[Group, float], group: Group
) -> FullGroup | None:
    """Return the group that takes no surplus, this one or one above it, and keeps it from one more core.

    `usage` is what each group's own jobs hold. No other group wants any more.
    """
    used = {
        each: sum(usage.get(member, 0) for member in each.subtree())
        for each in group.lineage()
        if not each.accepts_surplus
    }
    if group.regroups or not used:
        return None
    for each, amount in used.items():
        cap = strict_cap(tree, each, quotas[each])
        if cap is not None and amount + 1 > cap + NOISE:
            return FullGroup(each, cap, amount)
    wanted, nearest = usage.get(group, 0) + 1, next(iter(used))
    if wanted > allocate(tree, quotas, {**usage, group: wanted})[group].allocated + NOISE:
        return FullGroup(nearest, quotas[nearest].subtree, used[nearest])
    return None
