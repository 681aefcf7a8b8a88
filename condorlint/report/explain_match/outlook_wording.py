"""The sentences that say why a job is idle."""

from __future__ import annotations

from condorlint.catalog.units import attribute_unit
from condorlint.catalog.version import Version
from condorlint.pool.negotiator.matching import JobMatch
from condorlint.pool.negotiator.misses import NearMiss, Shortage
from condorlint.pool.negotiator.outlooks import Outlook, OutlookCause, OutlookKind
from condorlint.pool.negotiator.tally import OutlookReason, OutlookTally, ReasonCount
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.report.explain_match.wording import device_facts, objection_facts, resource_noun
from condorlint.source.characters import shorten
from condorlint.source.wording import count, first_few, listed

_MAX_CLAUSE_CHARS = 120
_MAX_TIED = 5
_MAX_OBJECTIONS = 3
_CAUSES = {
    OutlookCause.FREE_SLOT: "a free slot fits",
    OutlookCause.PREEMPTION: "can preempt a running job",
    OutlookCause.NO_SLOT_NEEDED: "no slot is needed",
    OutlookCause.BUSY: "the slots that fit are claimed",
    OutlookCause.DEVICE: "too few GPUs meet",
    OutlookCause.REFUSED_BY_JOB: "refused by the job's own Requirements",
    OutlookCause.REFUSED_BY_SLOT: "the slots' policy refuses the job",
    OutlookCause.HIDDEN: "NEGOTIATOR_SLOT_CONSTRAINT hides the slots",
    OutlookCause.HOLD: "on hold",
    OutlookCause.CONCURRENCY_LIMIT: "concurrency limit",
    OutlookCause.GROUP_QUOTA: "group",
    OutlookCause.JOB_CONSTRAINT: "NEGOTIATOR_JOB_CONSTRAINT keeps it from the negotiator",
    OutlookCause.NOT_STARTED: "matched, but then not started",
}


def reason_of(outlook: Outlook, version: Version, is_brief: bool = False) -> str:
    """Return why a job has its outlook, as one line. A brief one names only the first obstacle."""
    later = outlook.once_released
    if outlook.remark is not None:
        is_futile = later is not None and later.kind is OutlookKind.NEVER
        after = (
            f"; once released it would never start: {reason_of(later, version, is_brief)}"
            if later and is_futile
            else ""
        )
        return shorten(outlook.remark.message, 2 * _MAX_CLAUSE_CHARS) + after
    if outlook.objection is not None:
        return f"{_CAUSES[outlook.cause]} {outlook.objection.clause}"
    slots = count(outlook.slots, "slot")
    if outlook.kind is OutlookKind.NOW:
        return f"{slots} can take it" + (
            ", by preemption" if outlook.cause is OutlookCause.PREEMPTION else ""
        )
    if outlook.kind is OutlookKind.WHEN_FREE:
        if not outlook.misses:
            return f"{slots} would fit it, but {'is' if outlook.slots == 1 else 'are'} in use"
        return f"{slots} would fit it once free ({_for_now(outlook.misses[0], version, is_brief)})"
    return (
        miss_sentence(outlook.misses[0], version, is_brief)
        if outlook.misses
        else "no slot is offered to any job"
    )


def answer_of(match: JobMatch, version: Version, is_brief: bool = False) -> str:
    """Return the slot that a job gets now, or else the reason."""
    outlook = match.outlook
    if outlook.kind is not OutlookKind.NOW or match.kind is None:
        return reason_of(outlook, version, is_brief)
    return f"{first_few(match.best, _MAX_TIED, ' or ', 'or')} ({match.kind.value})"


def miss_sentence(miss: NearMiss, version: Version, is_brief: bool = False) -> str:
    first, *others = [text for text, _ in obstacles_of(miss, version)] or [""]
    if is_brief and others:
        return f"{first} (and {count(len(others), 'more obstacle')})"
    return "; also, ".join((first, *others))


def obstacles_of(miss: NearMiss, version: Version) -> list[tuple[str, Objection | None]]:
    """Return a clause for all the shortages, and one for each of the first objections."""
    sizes = [(_too_large(miss), None)] if miss.shortages else []
    return [*sizes, *((_objection(each, miss, version), each) for each in miss.objections[:_MAX_OBJECTIONS])]


def _too_large(miss: NearMiss) -> str:
    wanted = listed(_amount(each, each.wanted) for each in miss.shortages)
    noun = "machine" if miss.is_machine else "slot"
    if len(miss.shortages) > 1:
        had = listed(_amount(each, each.had) for each in miss.shortages)
        return f"wants {wanted}; the nearest {noun} has {had}"
    [shortage] = miss.shortages
    if shortage.is_most and not shortage.had:
        return f"wants {wanted}; no {noun} has any"
    which = f"the largest {noun}" if shortage.is_most else f"the largest {noun} that would otherwise do"
    which = f"the nearest {noun}" if miss.objections and not shortage.is_most else which
    return f"wants {wanted}; {which} has {_number(shortage, shortage.had)}"


def _for_now(miss: NearMiss, version: Version, is_brief: bool) -> str:
    if not miss.shortages:
        return miss_sentence(miss, version, is_brief)
    wanted = listed(_amount(each, each.wanted) for each in miss.shortages)
    free = listed(_number(each, each.had) for each in miss.shortages)
    return f"wants {wanted}; the nearest has {free} free"


def _number(shortage: Shortage, amount: float) -> str:
    digits = f"{amount:,.0f}" if amount % 1 == 0 else f"{amount:,.2f}"
    unit = attribute_unit(shortage.resource)
    return f"{digits} {unit.name}" if unit else digits


def _amount(shortage: Shortage, amount: float) -> str:
    link = " of " if attribute_unit(shortage.resource) else " "
    return _number(shortage, amount) + link + resource_noun(shortage.resource, amount)


def _objection(objection: Objection, miss: NearMiss, version: Version) -> str:
    if objection.devices:
        closest = objection.devices[0]
        clause = shorten(closest.clause, _MAX_CLAUSE_CHARS)
        return f"too few GPUs meet `{clause}`: on {miss.slot}, {device_facts(closest, version)}"
    slots, facts = count(miss.slots, "slot"), objection_facts(objection, version)
    clause = f"`{shorten(objection.clause, _MAX_CLAUSE_CHARS)}`" + (f", with {facts}" if facts else "")
    if objection.obstacle is MatchObstacle.JOB_REQUIREMENTS:
        return f"the job's Requirements refuse {slots}: {clause}"
    if objection.obstacle is MatchObstacle.SLOT_CONSTRAINT:
        return f"NEGOTIATOR_SLOT_CONSTRAINT hides {slots}: {clause}"
    policy = "consumption policy" if objection.obstacle is MatchObstacle.CONSUMPTION else objection.holder
    return f"the {policy or 'Requirements'} of {slots} refuses the job: {clause}"


def reason_title(reason: OutlookReason) -> str:
    """Return what the jobs of one line of a summary have in common."""
    resources, subject = (
        listed(map(resource_noun, reason.resources)),
        shorten(reason.subject, _MAX_CLAUSE_CHARS),
    )
    if reason.kind is OutlookKind.WHEN_FREE and (resources or subject):
        return f"waiting for {resources}" if resources else f"waiting for a free slot that meets `{subject}`"
    if resources:
        return f"more {resources} than a slot can have"
    if not subject or reason.kind is OutlookKind.BLOCKED:
        return f"{_CAUSES[reason.cause]} {subject}".strip()
    return f"{_CAUSES[reason.cause]}{'' if reason.cause is OutlookCause.DEVICE else ':'} `{subject}`"


def example_of(group: ReasonCount, version: Version) -> str:
    """Name a job of the group, with its own reason if that says more than the group's title."""
    reason = reason_of(group.example, version, is_brief=True)
    is_telling = group.reason.kind is not OutlookKind.NOW and reason != reason_title(group.reason)
    return f"{group.example_id}: {reason}" if is_telling else group.example_id


def tally_headline(tally: OutlookTally) -> str:
    counts = ", ".join(f"{jobs:,} {kind.value}" for kind, jobs in tally.kinds.items() if jobs)
    others = f"; {tally.not_waiting:,} more running or ended" if tally.not_waiting else ""
    return f"{count(tally.total, 'waiting job')}{counts and ': '}{counts}{others}"
