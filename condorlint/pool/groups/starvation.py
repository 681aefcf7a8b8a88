"""Groups that have a quota on paper, and yet can run no job however large the pool is."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.pool.groups.quotas import pool_shares
from condorlint.pool.groups.tree import Group, GroupTree


class StarvationCause(Enum):
    PARENT_HAS_NONE = "parent-has-none"
    STATIC_SIBLINGS = "static-siblings"  # They leave nothing for fractions.
    BELOW_ONE = "below-one"


class StarvedGroup(NamedTuple):
    group: Group
    cause: StarvationCause
    quota: float


def starved_groups(tree: GroupTree) -> Iterator[StarvedGroup]:
    """Yield the highest such groups. One whose quota is written as less than 1 is left out."""
    shares = pool_shares(tree)

    def is_shut(group: Group) -> bool:
        return not group.accepts_surplus and not shares[group].fraction and shares[group].cores < 1

    for group in tree.groups:
        parent, is_written_small = group.parent, bool(group.static) and (group.number or 0) < 1
        if parent is None or not group.number or is_written_small or group.regroups or not is_shut(group):
            continue
        if any(map(is_shut, parent.lineage())) or not tree.certainty_of(group).is_certain:
            continue
        if shares[group].cores:
            yield StarvedGroup(group, StarvationCause.BELOW_ONE, shares[group].cores)
        elif shares[parent].cores:
            yield StarvedGroup(group, StarvationCause.STATIC_SIBLINGS, 0)
        else:
            yield StarvedGroup(group, StarvationCause.PARENT_HAS_NONE, 0)
