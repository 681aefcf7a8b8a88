"""Counting the changed jobs of a queue, in memory that does not grow with it."""

from __future__ import annotations

from collections import Counter

from condorlint.diff.fates import MAX_EXAMPLES, FateGroups
from condorlint.diff.jobs import JobChange, JobVerdict
from condorlint.pool.router.resources import JobResource, RequestedAmount
from condorlint.source.certainty import CERTAIN

_MAX_GROUPS_WITH_REASONS = 100  # A reason can quote the job.
_MAX_ATTRIBUTES = 500
_MAX_AMOUNTS = 100  # the different changes of one resource


class AttributeTally:
    """The jobs in which one attribute changes. `old` and `new` are from the first such job."""

    __slots__ = ("jobs", "name", "new", "old", "varies")

    def __init__(self, name: str, old: str | None, new: str | None) -> None:
        self.name, self.old, self.new = name, old, new
        self.jobs = 0
        self.varies = False


class JobGroup:
    """The jobs with the same verdict on each side."""

    def __init__(self, old: JobVerdict, new: JobVerdict) -> None:
        self.old, self.new = old, new
        self.jobs = 0
        self.examples: list[str] = []
        self.attributes: dict[str, AttributeTally] = {}
        # The jobs with each change of a resource. Those past the limit are counted under None.
        self.resources: dict[JobResource, Counter[tuple[RequestedAmount, RequestedAmount] | None]] = {}
        self.certainty = CERTAIN

    def add(self, change: JobChange) -> None:
        self.jobs += 1
        if len(self.examples) < MAX_EXAMPLES:
            self.examples.append(change.id)
        self.certainty |= change.certainty
        for resource, amounts in change.resources.items():
            jobs = self.resources.setdefault(resource, Counter())
            jobs[amounts if amounts in jobs or len(jobs) < _MAX_AMOUNTS else None] += 1
        for name, (old, new) in change.attributes.items():
            key = name.lower()
            if key in self.attributes or len(self.attributes) < _MAX_ATTRIBUTES:
                tally = self.attributes.setdefault(key, AttributeTally(name, old, new))
                tally.jobs += 1
                tally.varies |= (tally.old, tally.new) != (old, new)


class JobGroups:
    def __init__(self) -> None:
        self.total = 0
        self.changed = 0
        self.fates = FateGroups()
        self._groups: dict[tuple[JobVerdict, JobVerdict], JobGroup] = {}

    def add(self, change: JobChange | None) -> None:
        """Count one job. `change` is None if the job is unchanged."""
        self.total += 1
        if change is None:
            return
        self.changed += 1
        if change.fate is not None:
            self.fates.add(change.id, change.fate)
            if change.old.key == change.new.key and not change.attributes:
                return
        verdicts = change.old, change.new
        if verdicts not in self._groups and len(self._groups) >= _MAX_GROUPS_WITH_REASONS:
            verdicts = change.old.without_reason(), change.new.without_reason()
        if verdicts not in self._groups:
            self._groups[verdicts] = JobGroup(*verdicts)
        self._groups[verdicts].add(change)

    def largest_first(self) -> list[JobGroup]:
        return sorted(self._groups.values(), key=lambda group: -group.jobs)
