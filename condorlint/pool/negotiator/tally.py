"""A queue's outlooks, counted by cause."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

from condorlint.pool.negotiator.outlooks import Outlook, OutlookCause, OutlookKind
from condorlint.source.certainty import CERTAIN, Certainty

_MAX_REASONS = 1_000  # Past so many, the clauses of one cause are counted together.
_KINDS = list(OutlookKind)


class OutlookReason(NamedTuple):
    """What the jobs of one line of a summary have in common."""

    kind: OutlookKind
    cause: OutlookCause
    resources: tuple[str, ...] = ()  # what the nearest slots are short of
    subject: str = ""  # the failing clause, or the limit or quota


class ReasonCount(NamedTuple):
    reason: OutlookReason
    jobs: int
    example_id: str
    example: Outlook


class OutlookTally:
    """Jobs that are running or have ended are only counted."""

    def __init__(self) -> None:
        self.kinds = dict.fromkeys(OutlookKind, 0)
        self.not_waiting = 0
        self.uncertain_jobs = 0
        self.certainty = CERTAIN
        self._jobs: Counter[OutlookReason] = Counter()
        self._examples: dict[OutlookReason, tuple[str, Outlook]] = {}

    @property
    def total(self) -> int:
        return sum(self.kinds.values())

    @property
    def reasons(self) -> list[ReasonCount]:
        """By kind of outlook, and within each the commonest first."""
        counts = (ReasonCount(each, jobs, *self._examples[each]) for each, jobs in self._jobs.most_common())
        return sorted(counts, key=lambda each: _KINDS.index(each.reason.kind))

    def add(self, job_id: str, outlook: Outlook, so_far: Certainty = CERTAIN) -> None:
        """`so_far` is what the job's ad itself rests on."""
        if outlook.state is not None:
            self.not_waiting += 1
            return
        reason = _reason_of(outlook)
        if reason not in self._jobs and len(self._jobs) >= _MAX_REASONS:
            reason = reason._replace(subject="")
        self.kinds[outlook.kind] += 1
        self._jobs[reason] += 1
        self._examples.setdefault(reason, (job_id, outlook))
        certainty = so_far | outlook.certainty
        self.uncertain_jobs += not certainty.is_certain
        self.certainty |= certainty


def _reason_of(outlook: Outlook) -> OutlookReason:
    reason = OutlookReason(outlook.kind, outlook.cause)
    if outlook.objection is not None:
        return reason._replace(subject=outlook.objection.clause)
    if not outlook.misses:
        return reason
    miss = outlook.misses[0]
    if miss.shortages:
        return reason._replace(resources=tuple(each.resource.lower() for each in miss.shortages))
    first = miss.objections[0]
    return reason._replace(subject=first.devices[0].clause if first.devices else first.clause)
