"""What the negotiator knows of submitters, and writes into the ads of their jobs and slots."""

from __future__ import annotations

import math
import struct
from collections import defaultdict
from collections.abc import Mapping, Sequence

from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.config.configuration import Config
from condorlint.pool.ad_values import string_in
from condorlint.pool.groups.names import GroupNames
from condorlint.pool.groups.weights import slot_weight
from condorlint.pool.startd.slots import Slot
from condorlint.source.holes import has_hole, hole

_HOLDER = ("PreemptingAccountingGroup", "PreemptingUser", "AccountingGroup", "RemoteUser")
_NEWCOMER = 0.5  # the real priority of a submitter who has used nothing


def single_precision(number: float) -> float:
    try:
        return float(struct.unpack("f", struct.pack("f", number))[0])
    except OverflowError:
        return math.copysign(math.inf, number)


def holder_of(slot: Ad) -> str | None:
    """The submitter who has claimed the slot, or who is about to take it over."""
    return next(filter(None, (string_in(slot, name) for name in _HOLDER)), None)


def is_same_submitter(one: str, other: str) -> bool:
    """Return whether two names are one submitter's. A name without a domain fits any domain."""
    return one == other if "@" in one and "@" in other else _bare(one) == _bare(other)


def _bare(submitter: str) -> str:
    return submitter.partition("@")[0]


class Accounts:
    def __init__(
        self, slots: Sequence[Slot], priorities: Mapping[str, float], config: Config, evaluator: Evaluator
    ) -> None:
        """`priorities` has effective priorities by submitter. Anyone else gets that of a new user."""
        self.default_priority = _NEWCOMER * config.real("DEFAULT_PRIO_FACTOR", 1000)
        self._priorities = priorities
        self._version = config.version
        self._groups = GroupNames(config)
        domain = config.value("ACCOUNTING_DOMAIN").text
        self._domain = "" if has_hole(domain) else domain
        self._by_user: dict[str, float] = defaultdict(float)
        self.used_by_group: dict[str, float] = defaultdict(float)  # without its subgroups
        for slot in slots:
            if holder := holder_of(slot.ad):
                amount = slot_weight(slot.ad, evaluator)
                self._by_user[_bare(holder)] += amount
                self.used_by_group[self.group_of(holder)] += amount

    def submitter_of(self, job: Ad) -> str:
        user, _, domain = (string_in(job, "User") or "").partition("@")
        name = string_in(job, "AccountingGroup") or user or string_in(job, "Owner") or ""
        domain = domain or self._domain
        return f"{name}@{domain}" if domain and "@" not in name else name

    def given_priority(self, submitter: str) -> float | None:
        fitting = (value for name, value in self._priorities.items() if is_same_submitter(name, submitter))
        return self._priorities.get(submitter) or next(fitting, None)

    def priority(self, submitter: str) -> float:
        return self.given_priority(submitter) or self.default_priority

    def describe_holder(self, ad: Ad) -> None:
        """Add to a slot's ad what the negotiator tells expressions about its holder."""
        holder = holder_of(ad)
        if holder is None:
            return
        self._describe(ad, "Remote", holder, single_precision(self.priority(holder)))
        if pending := ad.text("PreemptingRank"):
            ad.set("CurrentRank", pending)

    def describe_submitter(self, request: Ad, submitter: str) -> None:
        """Add to a job's ad what the negotiator tells expressions about its submitter."""
        self._describe(request, "Submitter", submitter, self.priority(submitter))
        request.set("SubmittorPrio", text_of_value(self.priority(submitter), self._version))
        request.set("SubmitterNegotiatingGroup", text_of_value(self.group_of(submitter), self._version))
        request.set("SubmitterAutoregroup", "false")

    def group_of(self, submitter: str) -> str:
        return self._groups.of_submitter(submitter)

    def _describe(self, ad: Ad, prefix: str, submitter: str, priority: float) -> None:
        facts: dict[str, float | str] = {
            "UserPrio": priority,
            "UserResourcesInUse": self._by_user[_bare(submitter)],
        }
        group = self.group_of(submitter)
        if self._groups.kept:
            facts |= {"Group": group, "GroupResourcesInUse": self.used_by_group[group]}
            ad.set(f"{prefix}GroupQuota", hole(f"the quota of {group}"))
        for name, value in facts.items():
            ad.set(prefix + name, text_of_value(value, self._version))
