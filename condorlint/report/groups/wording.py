"""The words that the formats of `groups` share."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.pool.groups.division import GroupRemark, GroupRemarkKind, GroupRow
from condorlint.pool.groups.quotas import PoolShare
from condorlint.pool.groups.tree import Group
from condorlint.pool.startd.faults import figure
from condorlint.source.files import NOWHERE, Span
from condorlint.source.wording import count, listed

_NAMED_DONORS = 3
_MAX_STRAYS = 10
NOT_SIMULATED = "User priorities and time are not simulated."
NOT_RUNNING = (
    "Allocated is not running: fractions of a core are lost, jobs must also match, and a group's first match "
    "can bring it a whole partitionable slot."
)
_REMARKS = {
    GroupRemarkKind.QUOTAS_EXCEED: "the static quotas under {name} add up to {amount}, but it has {limit}",
    GroupRemarkKind.FRACTIONS_SCALED: "the dynamic quotas under {name} add up to {amount}, and are scaled "
    "down to 1",
    GroupRemarkKind.ALLOCATIONS_EXCEED: "the allocations add up to {amount}, but the pool has {limit}; the "
    "order of GROUP_SORT_EXPR decides who runs",
    GroupRemarkKind.CAPPED: "{name} and its subgroups are allocated {amount}, but can run only {limit}, "
    "because it takes no surplus; the first to negotiate can shut out the rest",
    GroupRemarkKind.BELOW_ONE: "{name} is allocated {amount}, which is too little for one job",
    GroupRemarkKind.REGROUPS: "with autoregroup, {name} is given the whole pool, and regrouping jobs "
    "negotiate again there, last",
    GroupRemarkKind.TAKES_TURNS: "slots have no weights, so left-over fractions are dealt out in turns; "
    "this is the first turn after a start",
}
_COUNTS_TWICE = (
    "a parent's quota counts twice, for itself and in its subgroups, unless "
    "NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION is false"
)


class GroupNote(NamedTuple):
    text: str
    span: Span = NOWHERE


def verdict(result: GroupsResult) -> str:
    if result.division is None:
        return "The negotiator exits, so no job is matched."
    groups, size = len(result.tree.groups) - 1, result.division.size
    pool = "the pool" if size is None else f"{figure(size)} {'core' if size == 1 else 'cores'}"
    if not groups:
        return "There are no accounting groups; all users share the pool."
    return f"{count(groups, 'group')} {'shares' if groups == 1 else 'share'} {pool}."


def share_text(share: PoolShare) -> str:
    """Return a quota for a pool of any size, such as `30% - 6`."""
    if not share.fraction:
        return figure(share.cores)
    percent = f"{figure(share.fraction * 100)}%"
    return (
        f"{percent} {'+' if share.cores > 0 else '-'} {figure(abs(share.cores))}" if share.cores else percent
    )


def quota_text(row: GroupRow) -> str:
    return share_text(row.share) if row.whole_quota is None else figure(row.whole_quota)


def setting_text(group: Group) -> str:
    """Return the quota as it is configured."""
    if group.parent is None:
        return "the rest"
    if group.number is None:
        return "none" if group.definition is None else "?"
    return figure(group.number) if group.static else f"{figure(group.number * 100)}%"


def donors_text(row: GroupRow) -> str:
    if not row.donors:
        return ""
    gifts = list(row.donors.items())
    names = [f"{group.name} ({figure(amount)})" if gifts[1:] else group.name for group, amount in gifts]
    if len(names) > _NAMED_DONORS + 1:
        names[_NAMED_DONORS:] = [f"{len(names) - _NAMED_DONORS:,} more"]
    return f"{figure(sum(row.donors.values()))} of surplus, from {listed(names)}"


def notes(result: GroupsResult) -> Iterator[GroupNote]:
    tree = result.tree
    yield from (GroupNote(each.cause, each.span.outermost) for each in tree.refusals)
    for group in tree.dropped:
        text = f"{group.name} is ignored, because GROUP_NAMES does not list all of its parents"
        yield GroupNote(text, group.listed_at.outermost)
    for name, counts_for, advice in result.strays[:_MAX_STRAYS]:
        yield GroupNote(
            "; ".join(filter(None, (f"{name} is no group, so its demand counts for {counts_for}", advice)))
        )
    if others := result.strays[_MAX_STRAYS:]:
        yield GroupNote(f"the demand has {count(len(others), 'more name')} of that kind")
    for remark in result.division.remarks if result.division else ():
        yield GroupNote(_remark_text(remark), remark.group.span.outermost)
        is_excess = remark.kind is GroupRemarkKind.ALLOCATIONS_EXCEED
        if is_excess and tree.oversubscribes and any(each.children for each in tree.root.children):
            yield GroupNote(_COUNTS_TWICE)


def _remark_text(remark: GroupRemark) -> str:
    amounts = {"amount": f"{remark.amount:,.6g}", "limit": figure(remark.limit)}
    return _REMARKS[remark.kind].format(name=remark.group.name, **amounts)


def closing(result: GroupsResult) -> str:
    if result.division is None:
        return ""
    return f"{NOT_RUNNING} {NOT_SIMULATED}" if result.division.rows[0].demand is not None else NOT_SIMULATED
