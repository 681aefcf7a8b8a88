"""Whether an accounting group's quota has room for one more job, if no other group wants any slot."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property

from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import truth
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.accounts import Accounts, holder_of, weight_of
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection, SlotVerdict
from condorlint.pool.startd.slots import Slot
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind

_STATIC, _DYNAMIC = "GROUP_QUOTA_", "GROUP_QUOTA_DYNAMIC_"
_ANY_SIZE = 1e12
_NOISE = 1e-6  # Shares such as 0.1 are not exact.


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

    def objections(self, submitter: str, verdicts: Sequence[SlotVerdict]) -> Iterator[Objection | None]:
        """Yield, for each slot, the quota that keeps the submitter from it, if any."""
        group = self._accounts.group_of(submitter)
        full = self._without_room(group)
        for verdict in verdicts:
            if full is None or verdict.kind is None:
                yield None
                continue
            holder = holder_of(verdict.slot.ad)
            stays_within = holder is not None and self._accounts.group_of(holder) == group
            may_preempt = (stays_within or verdict.kind is MatchKind.RANK) and self._quota(full) > 0
            yield None if may_preempt else self._objection(full)

    def certainty(self, submitter: str) -> Certainty:
        """Return the doubt about a group with no room: another file, or a larger pool, might give it some."""
        group = self._accounts.group_of(submitter)
        full = self._without_room(group)
        if full is None:
            return CERTAIN
        knob = self._knob(full)
        if knob is None:
            return self._config.doubts.undefined(_STATIC + full, self._accounts.groups[full.lower()].span())
        if GroupQuotas(None, self._accounts, self._config, self._evaluator)._without_room(group):
            return CERTAIN
        span, remedy = self._config.value(knob).span(), "check that --slots holds the whole pool"
        return Certainty.of([Doubt(DoubtKind.UNKNOWN_VALUE, "the size of the pool", span, remedy)])

    def _without_room(self, group: str) -> str | None:
        """Return the group, this one or one above it, that has no room left and takes no surplus."""
        if group.lower() not in self._accounts.groups or self._is_on("GROUP_AUTOREGROUP", group):
            return None
        is_strict = self._config.boolean("NEGOTIATOR_STRICT_ENFORCE_QUOTA", True)
        name = group
        while name:
            if not self._is_on("GROUP_ACCEPT_SURPLUS", name):
                if self._quota(name) - self._accounts.used_under(name) < 1 - _NOISE:
                    return name
                if not is_strict:
                    break
            name = name.rpartition(".")[0]
        return None

    def _objection(self, group: str) -> Objection:
        knob, quota, used = self._knob(group), self._quota(group), self._accounts.used_under(group)
        state = f"uses {used:g} of its quota of {quota:g}" if quota else "has no quota"
        span = self._config.value(knob).span() if knob else self._accounts.groups[group.lower()].span()
        clause = f"{group} {state}, and takes no surplus"
        return Objection(MatchObstacle.GROUP_QUOTA, clause, holder=knob or "GROUP_NAMES", span=span)

    def _is_on(self, knob: str, group: str) -> bool:
        return self._config.boolean(f"{knob}_{group}", self._config.boolean(knob, False))

    def _knob(self, group: str) -> str | None:
        """Return the knob that gives the group its quota. A static one wins."""
        return next((each + group for each in (_STATIC, _DYNAMIC) if self._config.value(each + group)), None)

    def _quota(self, group: str) -> float:
        """Return the quota of a group with its subgroups, as its parent divides its own."""
        config, parent = self._config, group.rpartition(".")[0].lower()
        whole = self._quota(parent) if parent else self._pool_size
        knob = self._knob(group)
        if knob is None or not whole:
            return 0
        siblings = [self._knob(name) for name in self._accounts.groups if name.rpartition(".")[0] == parent]
        shares = sum(config.real(each, 0) for each in siblings if each and each.startswith(_DYNAMIC))
        fixed = sum(config.real(each, 0) for each in siblings if each and not each.startswith(_DYNAMIC))
        if knob.startswith(_DYNAMIC):
            return config.real(knob, 0) / max(shares, 1) * max(whole - fixed, 0)
        may_exceed = config.boolean("NEGOTIATOR_ALLOW_QUOTA_OVERSUBSCRIPTION", True)
        return config.real(knob, 0) * (1 if may_exceed or fixed <= whole else whole / fixed)

    @cached_property
    def _pool_size(self) -> float:
        if self._slots is None:
            return _ANY_SIZE
        test = knob_expression(self._config, "NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT")
        ads = (slot.ad for slot in self._slots)
        counted = (ad for ad in ads if test is None or truth(test.value(self._evaluator, ad)) is True)
        return sum(weight_of(ad, self._evaluator) for ad in counted)
