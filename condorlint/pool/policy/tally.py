"""Counting a queue by first action and cause, in memory that does not grow with it."""

from __future__ import annotations

from bisect import bisect_left

from condorlint.catalog.jobs import IDLE
from condorlint.classad.ad import Ad
from condorlint.pool.policy.timeline import JobCourse, PolicyEvent, PoolPolicy, Timeline
from condorlint.pool.policy.triggers import JOB_ACTIONS, PolicyAction
from condorlint.source.certainty import CERTAIN
from condorlint.source.files import Span

SOON = (0, 3_600, 86_400)  # Jobs are counted up to each of these many seconds, and beyond the last.
_MAX_EXAMPLES = 3


class CauseGroup:
    """The jobs whose first action has the same cause. `timeline` is that of the first of them."""

    def __init__(self, event: PolicyEvent, timeline: Timeline) -> None:
        knob = event.firing.knob
        self.action, self.name = event.action, event.firing.name
        self.span: Span | None = knob.span if knob else None
        self.timeline = timeline
        self.jobs = 0
        self.by_time = [0] * (len(SOON) + 1)
        self.earliest = event.after
        self.examples: list[str] = []


class PolicyTally:
    def __init__(self, policy: PoolPolicy) -> None:
        self._policy = policy
        self._groups: dict[tuple[PolicyAction, str], CauseGroup] = {}
        self.total = self.untouched = self.uncertain = 0
        self.without_startd = 0  # running jobs, where no slots were given
        self.certainty = CERTAIN

    def add(self, job_id: str, job: Ad) -> None:
        policy = self._policy
        event, certainty = policy.first_action(job)
        self.total += 1
        if certainty is not CERTAIN:
            self.certainty |= certainty
            self.uncertain += not certainty.is_certain
        if policy.claims is None and job.text("JobStatus") != str(IDLE):
            self.without_startd += policy.judge_of(job)[0] is policy.shadow
        if event is None:
            self.untouched += 1
            return
        key = event.action, event.firing.name
        group = self._groups.get(key)
        if group is None:
            group = self._groups[key] = CauseGroup(event, JobCourse(policy, job.copy()).timeline())
            self.certainty |= group.timeline.certainty
        if group.jobs < _MAX_EXAMPLES:
            group.examples.append(job_id)
        group.jobs += 1
        group.by_time[bisect_left(SOON, event.after)] += 1
        group.earliest = min(group.earliest, event.after)

    @property
    def groups(self) -> list[CauseGroup]:
        """The most destructive first, and then the largest."""
        return sorted(self._groups.values(), key=lambda each: (JOB_ACTIONS.index(each.action), -each.jobs))
