"""A pool divided among its groups, with the ways in which allocated differs from running."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import NamedTuple

from condorlint.pool.groups.allocation import GroupAllocation, allocate
from condorlint.pool.groups.quotas import GroupQuota, PoolShare, group_quotas, pool_shares
from condorlint.pool.groups.room import NOISE, strict_cap
from condorlint.pool.groups.tree import Group, GroupTree


class GroupRow(NamedTuple):
    group: Group
    share: PoolShare
    quota: float | None  # for its own jobs; None if that depends on the pool's size, which is not given
    subtree_quota: float | None
    demand: float | None = None  # None if no demand is given
    allocated: float | None = None  # None if the pool's size is not given
    donors: Mapping[Group, float] = {}

    @property
    def whole_quota(self) -> float | None:
        """The quota of a group with its subgroups. That of the root is what they leave."""
        return self.quota if self.group.parent is None else self.subtree_quota


class GroupRemarkKind(Enum):
    QUOTAS_EXCEED = "quotas-exceed"  # A group's static subgroups have more than it has.
    FRACTIONS_SCALED = "fractions-scaled"
    ALLOCATIONS_EXCEED = "allocations-exceed"  # the pool
    CAPPED = "capped"  # A subtree is allocated more than strict quotas let it run.
    BELOW_ONE = "below-one"
    REGROUPS = "regroups"
    TAKES_TURNS = "takes-turns"


class GroupRemark(NamedTuple):
    kind: GroupRemarkKind
    group: Group
    amount: float = 0
    limit: float = 0


class PoolDivision(NamedTuple):
    size: float | None
    rows: list[GroupRow]  # each parent before its children
    remarks: list[GroupRemark]


def divide_pool(tree: GroupTree, size: float | None, demand: Mapping[str, float] | None) -> PoolDivision:
    """`demand` is by the name that jobs give, which need not be listed. It needs a `size`."""
    shares = pool_shares(tree)
    if size is None:
        rows = [_for_any_size(tree, each, shares) for each in tree.groups]
        return PoolDivision(None, rows, list(_about_quotas(rows)))
    quotas = group_quotas(tree, size)
    rows = [
        GroupRow(each, shares[each], quotas[each].own, quotas[each].subtree, None, 0) for each in tree.groups
    ]
    remarks = list(_about_quotas(rows))
    if demand is not None:
        wanted: dict[Group, float] = defaultdict(float)
        for name, amount in demand.items():
            wanted[tree[tree.names.nearest(name)]] += amount
        given = allocate(tree, quotas, wanted)
        rows = [row._replace(**given[row.group]._asdict()) for row in rows]
        remarks += _about_allocations(tree, quotas, given)
    if tree.root.regroups and tree.root.children:
        rows[0] = rows[0]._replace(quota=size, allocated=size, donors={})
        remarks.append(GroupRemark(GroupRemarkKind.REGROUPS, tree.root))
    return PoolDivision(size, rows, remarks)


def _for_any_size(tree: GroupTree, group: Group, shares: Mapping[Group, PoolShare]) -> GroupRow:
    share = shares[group]
    if share.fraction or group is tree.root:
        return GroupRow(group, share, None, None)
    passed_on = 0 if tree.oversubscribes else sum(shares[each].cores for each in group.children)
    return GroupRow(group, share, max(share.cores - passed_on, 0), share.cores)


def _about_quotas(rows: list[GroupRow]) -> Iterator[GroupRemark]:
    for group, _, _, whole, *_ in rows:
        fixed = sum(each.number or 0 for each in group.children if each.static)
        fractions = sum(each.number or 0 for each in group.children if not each.static)
        if whole is not None and fixed > whole + NOISE:
            yield GroupRemark(GroupRemarkKind.QUOTAS_EXCEED, group, fixed, whole)
        if fractions > 1 + NOISE:
            yield GroupRemark(GroupRemarkKind.FRACTIONS_SCALED, group, fractions, 1)


def _about_allocations(
    tree: GroupTree, quotas: Mapping[Group, GroupQuota], given: Mapping[Group, GroupAllocation]
) -> Iterator[GroupRemark]:
    for group in tree.groups:
        total = sum(given[each].allocated for each in group.subtree())
        if group is tree.root:
            if total > quotas[group].subtree + NOISE:
                yield GroupRemark(GroupRemarkKind.ALLOCATIONS_EXCEED, group, total, quotas[group].subtree)
        elif (cap := strict_cap(tree, group, quotas[group])) is not None and total > cap + NOISE:
            yield GroupRemark(GroupRemarkKind.CAPPED, group, total, cap)
        if NOISE < given[group].allocated < 1 - NOISE and quotas[group].own < 1 and not group.regroups:
            yield GroupRemark(GroupRemarkKind.BELOW_ONE, group, given[group].allocated, 1)
    if not tree.is_weighted:
        yield GroupRemark(GroupRemarkKind.TAKES_TURNS, tree.root)
