"""Whether a waiting job can start now, once a machine is free, or never; or is blocked.

`never` is uncertain if a failing clause reads the time, or a dynamic slot lacks its partitionable one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.pool.negotiator.candidates import Examination, SlotExaminer
from condorlint.pool.negotiator.misses import NearMiss, nearest_misses
from condorlint.pool.negotiator.refusals import open_questions, refused_by
from condorlint.pool.negotiator.remarks import MatchRemark, RemarkTopic
from condorlint.pool.negotiator.slot_sets import SlotSet, first_in, size_of
from condorlint.pool.negotiator.verdicts import MatchKind, MatchObstacle, Objection
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind


class OutlookKind(Enum):
    NOW = "now"
    WHEN_FREE = "when-free"  # A machine would fit it once drained.
    NEVER = "never"
    BLOCKED = "blocked"


class OutlookCause(Enum):
    FREE_SLOT = "free-slot"
    PREEMPTION = "preemption"
    NO_SLOT_NEEDED = "no-slot-needed"
    BUSY = "busy"
    TOO_LARGE = "too-large"
    DEVICE = "device"  # No GPU has the properties that it requires.
    REFUSED_BY_JOB = "refused-by-job"
    REFUSED_BY_SLOT = "refused-by-slot"
    HIDDEN = "slot-constraint"
    HOLD = "hold"
    CONCURRENCY_LIMIT = "concurrency-limit"
    GROUP_QUOTA = "group-quota"
    JOB_CONSTRAINT = "job-constraint"
    NOT_STARTED = "not-started"  # It would be matched, and then the schedd or the startd would back out.


class Outlook(NamedTuple):
    kind: OutlookKind
    cause: OutlookCause
    slots: int = 0  # that could take the job, now or once they are free
    misses: tuple[NearMiss, ...] = ()  # on a drained pool for `NEVER`; as it is now for `WHEN_FREE`
    objection: Objection | None = None  # the limit or the quota
    remark: MatchRemark | None = None  # a cause that lies in the job itself
    once_released: Outlook | None = None  # of a held job
    state: str | None = None  # of a job that is neither idle nor held, such as `running`
    certainty: Certainty = CERTAIN


class DrainedView(NamedTuple):
    """What the negotiator would make of a job if every slot were free."""

    examiner: SlotExaminer
    found: Examination  # after limits and quotas, which count what is in use now
    fitting: SlotSet  # before them
    orphans: SlotSet  # dynamic slots that stand for a machine of unknown size


_OF_SHARES = {
    MatchObstacle.CONCURRENCY_LIMIT: OutlookCause.CONCURRENCY_LIMIT,
    MatchObstacle.GROUP_QUOTA: OutlookCause.GROUP_QUOTA,
}
_OF_OBSTACLES = {
    MatchObstacle.JOB_REQUIREMENTS: OutlookCause.REFUSED_BY_JOB,
    MatchObstacle.SLOT_CONSTRAINT: OutlookCause.HIDDEN,
}
_OF_REMARKS = {
    RemarkTopic.UNIVERSE: (OutlookKind.NOW, OutlookCause.NO_SLOT_NEEDED),
    RemarkTopic.REQUIREMENTS: (OutlookKind.NEVER, OutlookCause.REFUSED_BY_JOB),
    RemarkTopic.JOB_CONSTRAINT: (OutlookKind.BLOCKED, OutlookCause.JOB_CONSTRAINT),
}
_CLOCK_ATTRIBUTES = frozenset(("clockmin", "clockday", "mycurrenttime", "timetolive"))
_THE_TIME = Doubt(DoubtKind.UNKNOWN_VALUE, "the time, which a failing clause reads", None, "ask again later")
_THE_PARENTS = Doubt(
    DoubtKind.UNKNOWN_VALUE,
    "the size of the machines whose partitionable slot is not among the ads",
    None,
    "give all of `condor_status -long`",
)


def outlook_of_remarks(remarks: Sequence[MatchRemark]) -> Outlook | None:
    """Return the outlook of a job that is not offered to the negotiator, whatever the slots are."""
    remark = next((each for each in remarks if each.blocks), None)
    return remark and Outlook(*_OF_REMARKS[remark.topic], remark=remark)


def outlook_on_slots(
    examiner: SlotExaminer,
    found: Examination,
    drain: Callable[[], DrainedView],
    about: Callable[[Sequence[str]], Certainty],
) -> Outlook:
    """`drain` is called only for a job that gets no slot now. `about` gives the doubts of unknown values."""
    if found.candidates:
        cause = OutlookCause.FREE_SLOT if found.kinds[MatchKind.FREE] else OutlookCause.PREEMPTION
        certainty = found.certainty | about(() if found.has_sure_candidate else found.hopes)
        return Outlook(OutlookKind.NOW, cause, size_of(found.candidates), certainty=certainty)
    certainty = found.certainty | about(open_questions((*found.mismatches, *found.other_refusals)))
    drained = drain()
    certainty |= drained.found.certainty
    if drained.found.candidates:
        certainty |= about(() if drained.found.has_sure_candidate else drained.found.hopes)
        return _when_free(examiner, found, drained.found.candidates)._replace(certainty=certainty)
    if blocked := _blocked(drained.found, drained.fitting):
        return blocked._replace(certainty=certainty)
    certainty |= about(open_questions(drained.found.mismatches)) | _doubts_of_never(drained)
    misses = nearest_misses(drained.examiner, drained.found, drained.examiner.everyone.slots)
    return Outlook(OutlookKind.NEVER, _cause_of(misses), misses=misses, certainty=certainty)


def _blocked(found: Examination, fitting: SlotSet) -> Outlook | None:
    for refusal in found.other_refusals:
        objection = refusal.explain(first_in(refusal.slots))[0]
        if objection.obstacle in _OF_SHARES:
            cause = _OF_SHARES[objection.obstacle]
            return Outlook(OutlookKind.BLOCKED, cause, size_of(fitting), objection=objection)
    return None


def _when_free(examiner: SlotExaminer, found: Examination, fitting: SlotSet) -> Outlook:
    """If one of the slots is merely claimed, that is all there is to say."""
    is_merely_claimed = fitting & ~refused_by(found.mismatches)
    misses = () if is_merely_claimed else nearest_misses(examiner, found, fitting)
    return Outlook(OutlookKind.WHEN_FREE, OutlookCause.BUSY, size_of(fitting), misses[:1])


def _cause_of(misses: Sequence[NearMiss]) -> OutlookCause:
    if not misses:
        return OutlookCause.HIDDEN
    if misses[0].shortages:
        return OutlookCause.TOO_LARGE
    first = misses[0].objections[0]
    return (
        OutlookCause.DEVICE
        if first.devices
        else _OF_OBSTACLES.get(first.obstacle, OutlookCause.REFUSED_BY_SLOT)
    )


def _doubts_of_never(drained: DrainedView) -> Certainty:
    """Return what could let a slot take the job after all: the passing of time, or a larger machine."""
    refusals = drained.found.mismatches
    timed = [
        each.sweep is not None
        and (each.sweep.reads.used_clock or bool(_CLOCK_ATTRIBUTES & each.sweep.reads.of_slot))
        for each in refusals
    ]
    lasting = refused_by(each for each, is_timed in zip(refusals, timed) if not is_timed)
    doubts = [_THE_TIME] if refused_by(refusals) & ~lasting else []
    if drained.orphans & ~refused_by(each for each in refusals if not each.resource):
        doubts.append(_THE_PARENTS)
    return Certainty.of(doubts)
