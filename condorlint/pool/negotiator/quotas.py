"""Whether an accounting group's quota has room for one more job, if no other group wants any slot.

In a policy test, whose slots are only a sample, any share has room.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

from condorlint.classad.evaluator import Evaluator
from condorlint.config.configuration import Config
from condorlint.pool.groups.names import NO_GROUP
from condorlint.pool.groups.quotas import VAST_POOL, GroupQuota, group_quotas
from condorlint.pool.groups.room import FullGroup, full_group
from condorlint.pool.groups.tree import DYNAMIC, STATIC, Group, GroupTree
from condorlint.pool.groups.weights import pool_size
from condorlint.pool.negotiator.accounts import Accounts, holder_of
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection, SlotVerdict
from condorlint.pool.startd.slots import Slot
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind


class GroupQuotas:
    """The pool's size and the groups' usage are those of the slots that were given."""

    def __init__(
        self, slots: Sequence[Slot] | None, accounts: Accounts, config: Config, evaluator: Evaluator
    ) -> None:
        """With no `slots`, the pool is so large that any share of it has room."""
        self._slots = slots
        self._accounts = accounts
        self._config = config
        self._evaluator = evaluator
        self._full = cache(self._full_group)

    def objections(self, submitter: str, verdicts: Sequence[SlotVerdict]) -> Iterator[Objection | None]:
        """Yield, for each slot, the quota that keeps the submitter from it, if any."""
        group = self._accounts.group_of(submitter)
        full = None if group == NO_GROUP else self._full(group)
        for verdict in verdicts:
            if full is None or verdict.kind is None:
                yield None
                continue
            holder = holder_of(verdict.slot.ad)
            stays_within = holder is not None and self._accounts.group_of(holder) == group
            may_preempt = (stays_within or verdict.kind is MatchKind.RANK) and self._quotas[
                full.group
            ].subtree > 0
            yield None if may_preempt else self._objection(full)

    def certainty(self, submitter: str) -> Certainty:
        """Return what a group's room rests on. Another file, or a larger pool, might give a full one some."""
        name = self._accounts.group_of(submitter)
        if name == NO_GROUP:
            return CERTAIN
        tree, full = self._tree, self._full(name)
        limits = [each for each in tree[name].lineage() if not each.accepts_surplus]
        if limits and not (
            tree.is_strict and tree.oversubscribes
        ):  # Then the subgroups' own quotas count too.
            limits += limits[0].subtree()
        certainty = Certainty.joined((tree.shared_certainty, *map(tree.certainty_of, limits)))
        if full is None or self._full(name, in_any_pool=True):
            return certainty
        remedy = "check that --slots holds the whole pool"
        return certainty | Certainty.of(
            [Doubt(DoubtKind.UNKNOWN_VALUE, "the size of the pool", full.group.span, remedy)]
        )

    def _full_group(self, name: str, in_any_pool: bool = False) -> FullGroup | None:
        tree, quotas = self._tree, self._quotas_of_any_pool if in_any_pool else self._quotas
        usage = {tree[each]: used for each, used in self._accounts.used_by_group.items()}
        return full_group(tree, quotas, usage, tree[name])

    def _objection(self, full: FullGroup) -> Objection:
        group, quota, used = full
        state = f"uses {used:g} of its quota of {quota:g}" if quota else "has no quota"
        clause = f"{group.name} {state}, and takes no surplus"
        knob = (STATIC if group.static else DYNAMIC) + group.name if group.definition else "GROUP_NAMES"
        return Objection(MatchObstacle.GROUP_QUOTA, clause, holder=knob, span=group.span)

    @cached_property
    def _tree(self) -> GroupTree:
        tree = GroupTree(self._config)
        if tree.refusals:
            raise tree.refusals[0].as_error(self._config)
        return tree

    @cached_property
    def _quotas(self) -> dict[Group, GroupQuota]:
        if self._slots is None:
            return self._quotas_of_any_pool
        size, _ = pool_size((slot.ad for slot in self._slots), self._config, self._evaluator)
        return group_quotas(self._tree, size)

    @cached_property
    def _quotas_of_any_pool(self) -> dict[Group, GroupQuota]:
        return group_quotas(self._tree, VAST_POOL)
