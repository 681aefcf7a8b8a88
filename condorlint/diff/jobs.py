"""What each side does with a job, and how that differs."""

from __future__ import annotations

import random
from contextlib import suppress
from enum import Enum
from functools import cached_property
from types import MappingProxyType
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.classad.parser import ParseError
from condorlint.diff.fates import FateChange, FateComparer
from condorlint.dry_runs.deliveries import courier_for
from condorlint.dry_runs.submissions import submit_policy
from condorlint.model.comparison.sides import Side, SitePair
from condorlint.model.scripts.router import new_router, route_table
from condorlint.pool.delivery import Courier
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.resources import JobResources, ResourceChanges, resource_changes, resources_of
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollEnding, PollFollower
from condorlint.pool.submit.job import Job
from condorlint.pool.submit.schedd import SubmitPolicy
from condorlint.project.site import Site
from condorlint.source.certainty import CERTAIN, Certainty

AttributeChanges = dict[str, tuple["str | None", "str | None"]]


class SubmitFate(Enum):
    REFUSED = "refused"
    ACCEPTED = "accepted"  # and not passed to a router

    __hash__ = object.__hash__  # Enum's own is slow, and every changed job is grouped by its outcome.


class JobOptions(NamedTuple):
    ignore_limits: bool = False
    ignore_prior_routing: bool = False
    lists_jobs: bool = False  # Give each changed job, and not only the groups that they form.
    full: frozenset[str] = frozenset()  # the lower-case names of routes that have no room from the start


class JobVerdict(NamedTuple):
    outcome: SubmitFate | JobFate
    route: str | None = None
    reason: str = ""  # why it is refused, unrouted, failed or not delivered
    then: JobVerdict | None = None  # at the last poll, if the job is edited in place
    is_undelivered: bool = False  # It is routed, but the receiving schedd refuses it.

    @property
    def key(self) -> tuple[object, ...]:
        return self.outcome, (self.route or "").lower(), self.then and self.then.key, self.is_undelivered

    @property
    def last(self) -> JobVerdict:
        return self.then or self

    def undelivered(self, reason: str) -> JobVerdict:
        last = self.last._replace(is_undelivered=True, reason=reason)
        return last if self.then is None else self._replace(then=last)

    def without_reason(self) -> JobVerdict:
        return self._replace(reason="", then=self.then and self.then.without_reason())


class JobChange(NamedTuple):
    id: str
    old: JobVerdict
    new: JobVerdict
    attributes: AttributeChanges  # the old and new text; None where it is absent
    certainty: Certainty  # of both verdicts
    resources: ResourceChanges = MappingProxyType({})
    fate: FateChange | None = None  # under periodic policy


class JobPassage(NamedTuple):
    verdict: JobVerdict
    ad: Ad | None
    certainty: Certainty = CERTAIN
    routed: tuple[Ad, PollResult] | None = None  # the job in the queue, and the poll that made a copy of it


class _Path:
    """One side's schedd and router."""

    def __init__(self, side: Side, site: Site, options: JobOptions) -> None:
        self._side, self._site = side, site
        with side.named_in_errors():
            site.config_of("SCHEDD").require_loadable()
            self.policy = submit_policy(site)
            full = [each for each in route_table(site).routes if each.name.lower() in options.full]
            self.router = new_router(site, full, options.ignore_prior_routing)
        if options.ignore_limits:
            self.router.matcher.lift_limits()
        self._follower = PollFollower(self.router)
        self._writer = AdWriter(site.version)

    def submit(self, ad: Ad, seed: int) -> JobPassage:
        job = Job(ad.copy())
        random.seed(seed)  # so that `random()` draws alike on both sides
        with self._side.named_in_errors():
            self.policy.admit(job)
        if job.refusal is None:
            return JobPassage(JobVerdict(SubmitFate.ACCEPTED), job.ad, job.certainty)
        reason = job.refusal.reason or job.refusal.message or ""
        return JobPassage(JobVerdict(SubmitFate.REFUSED, None, reason), None, job.certainty)

    def route(self, submitted: JobPassage, seed: int) -> JobPassage:
        if submitted.ad is None:
            return submitted
        random.seed(seed)
        with self._side.named_in_errors():
            first, last, ending, certainty = self._follower.polls_of(submitted.ad)
        verdict, ad = _verdict(first), submitted.ad if first.route is None else first.ad
        if first.fate is JobFate.EDITED and ending is not PollEnding.UP_TO_A_HOOK:
            verdict = verdict._replace(then=_verdict(last))
        if last.fate is JobFate.ROUTED:
            return JobPassage(verdict, last.ad, submitted.certainty | certainty, (submitted.ad, last))
        return JobPassage(verdict, ad, submitted.certainty | certainty)

    @cached_property
    def courier(self) -> Courier:
        with self._side.named_in_errors():
            return courier_for(self._site)

    def deliver(self, passage: JobPassage, seed: int) -> JobPassage:
        """Add the receiving schedd's refusal of a routed job, or the edits of its transforms."""
        ad = passage.ad
        if passage.routed is None or ad is None:
            return passage
        random.seed(seed)
        delivery = self.courier.verdict(*passage.routed)
        if delivery.job is None and delivery.refusal is None:
            return passage
        passage = passage._replace(certainty=passage.certainty | delivery.certainty)
        if delivery.job is None or delivery.refusal is not None:
            return passage._replace(verdict=passage.verdict.undelivered(delivery.why))
        ad = ad.copy()
        for edit in (edit for each in delivery.job.applications for edit in each.changes):
            if edit.new is None:
                ad.delete(edit.attribute)
            else:
                ad.set(edit.attribute, edit.new)
        return passage._replace(ad=ad)

    def resources(self, ad: Ad) -> JobResources:
        return resources_of(ad, self.router.evaluator)

    def spelling(self, entry: tuple[str, str] | None) -> str | None:
        if entry is None:
            return None
        with suppress(ParseError):
            return self._writer.value(entry[1])
        return entry[1]


class JobComparer:
    """One pass over a queue, during which routes fill up as they do in `explain-route`.

    A job that both schedds treat alike goes to the routers as it stands, since an ad from a queue has
    been through the schedd before. Any other job goes on as each schedd leaves it.
    """

    def __init__(self, pair: SitePair, options: JobOptions, submits: bool) -> None:
        """If `submits` is false, another site reports on the pool's schedd."""
        self._old = _Path(pair.sides.old, pair.old, options)
        self._new = _Path(pair.sides.new, pair.new, options)
        paths = (self._old, self._new)
        self._routes = any(path.router.table.routes for path in paths)
        self._submits = (submits or self._routes) and _may_differ(self._old.policy, self._new.policy)
        fates = FateComparer(pair) if submits else None
        self._fates = fates if fates and fates.may_differ else None
        self._count = 0
        self.certainty = CERTAIN  # of all the jobs so far. A doubt about an unchanged job can hide a change.

    @property
    def is_idle(self) -> bool:
        return not (self._routes or self._submits or self._fates)

    @property
    def full_routes(self) -> list[str]:
        """The names of the routes that have filled up on either side."""
        rooms = (each for path in (self._new, self._old) for each in path.router.matcher.room.items())
        return list(dict.fromkeys(route.name for route, room in rooms if route.capacity and not room))

    @cached_property
    def _receivers_may_differ(self) -> bool:
        old, new = (each.courier.destination.policy for each in (self._old, self._new))
        return old is not new if old is None or new is None else _may_differ(old, new)

    def compare(self, job_id: str, ad: Ad) -> JobChange | None:
        old, new = self.passages(job_id, ad)
        change = self._change(job_id, old, new)
        if (old.routed or new.routed) and (change or self._receivers_may_differ):
            before, after = self._delivered(old, new)
            if before is not old or after is not new:
                change = self._change(job_id, before, after)
        fate, certainty = (None, CERTAIN) if self._fates is None else self._fates.compare(ad)
        self.certainty |= certainty
        if fate is None:
            return change
        change = change or JobChange(job_id, old.verdict, new.verdict, {}, CERTAIN)
        return change._replace(fate=fate, certainty=change.certainty | certainty)

    def passages(self, job_id: str, ad: Ad) -> tuple[JobPassage, JobPassage]:
        """Return what the old and the new side make of the next job, up to its routing."""
        self._count += 1
        old = new = JobPassage(JobVerdict(SubmitFate.ACCEPTED), ad)
        if self._submits:
            submitted = self._old.submit(ad, self._count), self._new.submit(ad, self._count)
            if self._change(job_id, *submitted):
                old, new = submitted
            else:
                old = new = old._replace(certainty=submitted[0].certainty | submitted[1].certainty)
        if self._routes:
            old, new = self._old.route(old, self._count), self._new.route(new, self._count)
        self.certainty |= old.certainty | new.certainty
        return old, new

    def _delivered(self, old: JobPassage, new: JobPassage) -> tuple[JobPassage, JobPassage]:
        """A schedd's edits count only if both take the job, since one that refuses may not get to them."""
        before, after = self._old.deliver(old, self._count), self._new.deliver(new, self._count)
        self.certainty |= before.certainty | after.certainty
        if before.verdict.last.is_undelivered or after.verdict.last.is_undelivered:
            return before._replace(ad=old.ad), after._replace(ad=new.ad)
        return before, after

    def _change(self, job_id: str, old: JobPassage, new: JobPassage) -> JobChange | None:
        attributes = {} if old.ad is None or new.ad is None else self.attribute_changes(old.ad, new.ad)
        if old.verdict.key == new.verdict.key and not attributes:
            return None
        certainty = old.certainty | new.certainty
        was_routed, is_routed = (each.verdict.last.outcome is JobFate.ROUTED for each in (old, new))
        if was_routed != is_routed:  # The router's routine edits would bury that news.
            attributes = {}
        resources: ResourceChanges = {}
        if attributes and old.ad is not None and new.ad is not None:
            resources = resource_changes(self._old.resources(old.ad), self._new.resources(new.ad))
        return JobChange(job_id, old.verdict, new.verdict, attributes, certainty, resources)

    def attribute_changes(self, old: Ad, new: Ad) -> AttributeChanges:
        if old.entries == new.entries:
            return {}
        changes: AttributeChanges = {}
        for key in sorted({key for key, _ in old.entries.items() ^ new.entries.items()}):
            before, after = old.entries.get(key), new.entries.get(key)
            texts = self._old.spelling(before), self._new.spelling(after)
            if texts[0] != texts[1]:
                changes[(after or old.entries[key])[0]] = texts
        return changes


def _verdict(result: PollResult) -> JobVerdict:
    return JobVerdict(result.fate, None if result.route is None else result.route.name, result.why)


def _may_differ(old: SubmitPolicy, new: SubmitPolicy) -> bool:
    roundings = [{key: rule.text.text for key, rule in each.rounding.items()} for each in (old, new)]
    return roundings[0] != roundings[1] or any(each.transforms or each.requirements for each in (old, new))
