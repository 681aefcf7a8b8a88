"""What periodic policy does to a job on each side, and how that differs."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.references import function_calls
from condorlint.model.comparison.sides import Side, SitePair
from condorlint.model.job_policy import pool_policy, queue_configs
from condorlint.pool.policy.periodic import PeriodicPolicy
from condorlint.pool.policy.sketch_dates import date_sketch
from condorlint.pool.policy.timeline import JobCourse, PoolPolicy, Timeline
from condorlint.pool.policy.triggers import JOB_ACTIONS, PolicyAction
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty

MAX_EXAMPLES = 3


class PolicyFate(NamedTuple):
    actions: tuple[PolicyAction, ...]  # each once, in the order in which they first come
    loops: bool


class FateChange(NamedTuple):
    old: Timeline
    new: Timeline

    @property
    def decisive(self) -> tuple[PolicyAction | None, int]:
        """The worst action that is new or moved, and -1 if it comes sooner, 1 if later, or else 0."""
        old, new = first_times(self.old), first_times(self.new)
        for action in JOB_ACTIONS:
            if action in new and new[action] != old.get(action):
                return action, 0 if action not in old else -1 if new[action] < old[action] else 1
        return None, 0


class FateGroup:
    """The jobs whose fate changes in the same way. `soonest` is the one that is hit first."""

    def __init__(self, change: FateChange) -> None:
        self.old, self.new = fate_of(change.old), fate_of(change.new)
        self.action, self.shift = change.decisive
        self.soonest, self.soonest_id = change, ""
        self.jobs = 0
        self.at_once = 0  # the jobs for which `action` comes now
        self.examples: list[str] = []
        self.certainty = CERTAIN

    @property
    def is_destructive(self) -> bool:
        return self.new.loops > self.old.loops or (
            self.action not in (None, PolicyAction.RELEASE) and self.shift <= 0
        )

    def add(self, job_id: str, change: FateChange) -> None:
        self.jobs += 1
        if len(self.examples) < MAX_EXAMPLES:
            self.examples.append(job_id)
        self.certainty |= change.old.certainty | change.new.certainty
        after = first_times(change.new).get(self.action)
        self.at_once += after == 0
        if not self.soonest_id or (after or 0) < first_times(self.soonest.new).get(self.action, 0):
            self.soonest, self.soonest_id = change, job_id


class FateGroups:
    def __init__(self) -> None:
        self._groups: dict[object, FateGroup] = {}

    def add(self, job_id: str, change: FateChange) -> None:
        action, shift = change.decisive
        cause = next((each.firing.name for each in change.new.events if each.action is action), None)
        key = fate_of(change.old), fate_of(change.new), action, shift, cause
        if key not in self._groups:
            self._groups[key] = FateGroup(change)
        self._groups[key].add(job_id, change)

    def worst_first(self) -> list[FateGroup]:
        def rank(group: FateGroup) -> tuple[bool, int, int]:
            harm = len(JOB_ACTIONS) if group.action is None else JOB_ACTIONS.index(group.action)
            return not group.is_destructive, harm, -group.jobs

        return sorted(self._groups.values(), key=rank)


class FateComparer:
    def __init__(self, pair: SitePair) -> None:
        self._sides = [(side, _policy(side, site)) for side, site in zip(pair.sides, (pair.old, pair.new))]
        old, new = ([_content(each.schedd), _content(each.shadow)] for _, each in self._sides)
        self.may_differ = old != new

    def compare(self, job: Ad) -> tuple[FateChange | None, Certainty]:
        timelines = []
        if "QDate" not in job:  # It was typed, and gets its dates as in `explain-policy`.
            job, policy = job.copy(), self._sides[-1][1]
            date_sketch(job, policy.schedd.evaluator, policy.now)
        for side, policy in self._sides:
            with side.named_in_errors():
                timelines.append(JobCourse(policy, job).timeline())
        old, new = timelines
        return (None if _steps(old) == _steps(new) else FateChange(old, new)), old.certainty | new.certainty


def fate_of(timeline: Timeline) -> PolicyFate:
    return PolicyFate(tuple(dict.fromkeys(each.action for each in timeline.events)), bool(timeline.loop))


def first_times(timeline: Timeline) -> dict[PolicyAction | None, int]:
    return {each.action: each.after for each in reversed(timeline.events)}


def _steps(timeline: Timeline) -> object:
    """A reason does not count: the stock one quotes the expression, so any rewording would change it."""
    steps = [(each.action, each.after, each.message.code, each.message.subcode) for each in timeline.events]
    return steps, bool(timeline.loop)


def _policy(side: Side, site: Site) -> PoolPolicy:
    with side.named_in_errors():
        for config in queue_configs(site):
            config.require_loadable()
        return pool_policy(site)


def _content(policy: PeriodicPolicy) -> object:
    """Return something that is equal for two policies only if they treat every job alike."""
    config = policy.config
    triggers = [each for triggers in policy.system.values() for each in triggers]
    if any(call.name.lower() == "usermap" for each in triggers for call in function_calls(each.condition)):
        return policy  # The maps may differ.
    parts = ("", "_SUBCODE", "_REASON")
    texts = [(each.action, *(config.value(each.name + part).text for part in parts)) for each in triggers]
    ends = ("", "_NAMES")  # These may hold unknown text, and so give no trigger.
    unusable = [
        config.value(f"SYSTEM_PERIODIC_{each.name}{end}").text for each in policy.system for end in ends
    ]
    return config.version, policy.is_off, policy.interval, policy.max_releases, texts, unusable
