"""How the pool is divided down the tree of groups."""

from __future__ import annotations

from collections.abc import Iterable
from functools import reduce
from operator import add
from typing import NamedTuple

from condorlint.pool.groups.tree import Group, GroupTree

VAST_POOL = 1e11  # a pool that is larger than any static quotas


class GroupQuota(NamedTuple):
    subtree: float  # for the group with its subgroups
    own: float  # for its own jobs. With oversubscription it is all of `subtree`, which so counts twice.


class PoolShare(NamedTuple):
    """A quota in a pool of any size that has room for the static quotas."""

    fraction: float  # of the pool
    cores: float  # more than that; negative where static quotas come off first

    def of(self, size: float) -> float:
        return max(self.fraction * size + self.cores, 0)


def in_order(numbers: Iterable[float]) -> float:
    """Add up plainly. Rounding errors can decide who gets surplus, and `sum` may correct them."""
    return reduce(add, numbers, 0.0)


def group_quotas(tree: GroupTree, size: float) -> dict[Group, GroupQuota]:
    """Return each group's quota in a pool of `size`. An unknown quota counts as 0."""
    subtrees, quotas = {tree.root: size}, {}
    for group in tree.groups:
        whole = subtrees[group]
        parts = _parts(group.children, whole, tree.oversubscribes)
        subtrees.update(zip(group.children, parts))
        keeps_all = tree.oversubscribes and group is not tree.root
        quotas[group] = GroupQuota(whole, whole if keeps_all else max(whole - in_order(parts), 0))
    return quotas


def _parts(children: list[Group], whole: float, oversubscribes: bool) -> list[float]:
    """Static quotas come first, and dynamic ones are fractions of what they leave."""
    if whole <= 0:
        return [0.0] * len(children)
    fixed = in_order(each.number or 0 for each in children if each.static)
    fractions = in_order(each.number or 0 for each in children if not each.static)
    granted = fixed if oversubscribes else min(fixed, whole)
    scales = {True: granted / (fixed or 1), False: max(whole - granted, 0) / max(fractions, 1)}
    return [(each.number or 0) * scales[each.static is not None] for each in children]


def pool_shares(tree: GroupTree) -> dict[Group, PoolShare]:
    """Return each group's quota with its subgroups, in a pool of any size. The root's is what they leave."""
    small, large = (group_quotas(tree, size) for size in (VAST_POOL, 2 * VAST_POOL))
    shares = {}
    for group in tree.groups:
        one, other = (
            each[group].own if group is tree.root else each[group].subtree for each in (small, large)
        )
        shares[group] = PoolShare(round((other - one) / VAST_POOL, 9), round(2 * one - other, 3) + 0.0)
    return shares
