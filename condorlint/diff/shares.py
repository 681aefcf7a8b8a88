"""The accounting groups whose share of the pool changes."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.model.comparison.sides import SitePair
from condorlint.model.groups import group_tree
from condorlint.pool.groups.quotas import PoolShare, pool_shares
from condorlint.project.site import Site


class GroupStanding(NamedTuple):
    share: PoolShare | None  # None if it rests on an unknown quota
    accepts_surplus: bool
    regroups: bool


class ShareChange(NamedTuple):
    name: str
    old: GroupStanding | None  # None on a side that lacks the group
    new: GroupStanding | None


class ShareChanges(NamedTuple):
    groups: list[ShareChange]
    refusal: str = ""  # why the new side's negotiator exits, if the old side's does not


def share_changes(pair: SitePair, is_alone: bool) -> ShareChanges:
    """Compare a site that may run the negotiator. A group can change although none of its own knobs does."""
    if not any(pair.both(lambda site: _has_groups(site, is_alone))):
        return ShareChanges([])
    before, after = pair.both(lambda site: group_tree(site).refusals)
    if before or after:
        return ShareChanges([], "" if before else after[0].cause)
    old, new = pair.both(_standings)
    changes = [
        ShareChange(name, *(side[key][1] if key in side else None for side in (old, new)))
        for key, (name, _) in sorted({**old, **new}.items())
    ]
    return ShareChanges([each for each in changes if each.old != each.new])


def _has_groups(site: Site, is_alone: bool) -> bool:
    if not site.config.definitions_of("GROUP_NAMES"):
        return False
    return is_alone or site.runs("NEGOTIATOR") or not site.hosts_of("NEGOTIATOR")


def _standings(site: Site) -> dict[str, tuple[str, GroupStanding]]:
    tree = group_tree(site)
    shares, standings = pool_shares(tree), {}
    for group in tree.groups:
        share = shares[group] if tree.has_known_quota(group) else None
        regroups = group.regroups and group is not tree.root
        standings[group.name.lower()] = (group.name, GroupStanding(share, group.accepts_surplus, regroups))
    return standings
