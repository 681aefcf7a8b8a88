"""One job against a pool's slots, as the negotiator would see it if the job were the only one waiting.

Concurrency limits and group quotas count what the given slots use. Fair share is not simulated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple

from condorlint.catalog.attributes import REMOVE_SIGNIFICANT, REMOVE_SIGNIFICANT_REGEX, SIGNIFICANT
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.config.watching import watching
from condorlint.pool.autocluster.negotiator_list import copied_from_jobs
from condorlint.pool.autocluster.significance import Significance
from condorlint.pool.negotiator.accounts import Accounts, holder_of
from condorlint.pool.negotiator.candidates import Examination, SlotExaminer
from condorlint.pool.negotiator.drained import drained_pool
from condorlint.pool.negotiator.flat_levels import FlatLevel, flat_levels
from condorlint.pool.negotiator.knobs import DaemonConfigs, as_fetched
from condorlint.pool.negotiator.limits import ConcurrencyLimits
from condorlint.pool.negotiator.outlooks import (
    DrainedView,
    Outlook,
    OutlookCause,
    OutlookKind,
    outlook_of_remarks,
    outlook_on_slots,
)
from condorlint.pool.negotiator.quotas import GroupQuotas
from condorlint.pool.negotiator.ranking import Candidate, Ranker, SlotChoice
from condorlint.pool.negotiator.refusals import open_questions
from condorlint.pool.negotiator.remarks import MatchRemark, MatchRemarks, RemarkTopic, hold_of, state_of
from condorlint.pool.negotiator.requests import RequestMaker, ResourceRequest
from condorlint.pool.negotiator.shares import ShareKeeper
from condorlint.pool.negotiator.slot_sets import SlotSet, set_of, size_of
from condorlint.pool.negotiator.sweeps import Sweeper
from condorlint.pool.negotiator.verdicts import MatchKind, SlotVerdict
from condorlint.pool.startd.slots import Slot
from condorlint.source.certainty import CERTAIN, Certainty

_RECENT = 256  # Alike jobs share an answer, and mostly come in runs.


class SlotDetails(NamedTuple):
    verdicts: list[SlotVerdict]  # one for each slot, in the order given
    candidates: list[Candidate]  # the best first
    flat_levels: list[FlatLevel]


class JobMatch(NamedTuple):
    id: str
    submitter: str
    request: Ad  # what the negotiator has of the job
    best: list[str]  # the winner, or all that tie for it; none if the job gets no slot
    winner: SlotVerdict | None  # the first of them, though in a tie HTCondor may take any
    deciding_level: str | None  # what puts the winner before the runner-up; None for a tie, or with none
    candidate_count: int
    outlook: Outlook
    remarks: list[MatchRemark]
    certainty: Certainty  # of the slot; the outlook has its own
    details: SlotDetails  # empty unless they were asked for

    @property
    def slot(self) -> str | None:
        return self.winner and self.winner.slot.name

    @property
    def kind(self) -> MatchKind | None:
        return self.winner and self.winner.kind

    @property
    def tied(self) -> list[str]:
        return self.best if len(self.best) > 1 else []


class Negotiator:
    def __init__(
        self,
        slots: Sequence[Slot],
        significance: Significance,
        priorities: Mapping[str, float],
        daemons: DaemonConfigs,
        evaluator: Evaluator,
        is_sample: bool = False,
        is_hopeful: bool = False,
    ) -> None:
        """`significance` is that of `slots`. `priorities` has effective priorities by submitter.

        With `is_sample`, the slots do not tell the size of the pool. With `is_hopeful`, a clause of
        Requirements whose value is unknown counts as met, and not as failed; it casts doubt either way.
        """
        config = daemons.negotiator
        self._daemons = daemons
        self._sweeper = Sweeper(evaluator)
        with watching(config) as of_accounts:
            self.accounts = Accounts(slots, priorities, config, evaluator)
        with watching(config, daemons.schedd) as reads:
            self.slots = [as_fetched(slot)._replace(holder=holder_of(slot.ad)) for slot in slots]
            for slot in self.slots:
                self.accounts.describe_holder(slot.ad)
            self._examiner = SlotExaminer(self.slots, config, self._sweeper, is_hopeful)
            self.ranker = Ranker(self._examiner, config, self._sweeper)
            self._limits = ConcurrencyLimits(self.slots, config, evaluator)
            self._quotas = GroupQuotas(None if is_sample else self.slots, self.accounts, config, evaluator)
            self._remarks = MatchRemarks(self.slots, significance, self.accounts, daemons, evaluator)
            for knob in (
                SIGNIFICANT,
                REMOVE_SIGNIFICANT,
                REMOVE_SIGNIFICANT_REGEX,
            ):  # These can keep any attribute from the negotiator.
                config.value(knob)
                daemons.schedd.value(knob)
        of_slots = Certainty.joined(dict.fromkeys(slot.certainty for slot in slots))
        self._certainty = reads.certainty | of_slots  # what every match rests on
        self._of_accounts = of_accounts.own
        self._of_significance = significance.of_knobs
        self._requests = RequestMaker(significance, self.accounts, evaluator.version)
        self._shares = self._keeper(self._examiner)
        self._examined = lru_cache(_RECENT)(self._examine)
        self._on_slots = lru_cache(_RECENT)(self._outlook_on_slots)
        self._chosen = lru_cache(_RECENT)(self._choose)
        self._details = lru_cache(1)(self._explain)

    def outlook(self, job: Ad) -> Outlook:
        """Return the outlook alone, for which no slot is ranked."""
        request = self._requests.request_of(job)
        return self._outlook(job, request, self._remarks.about_job(job, request.ad))

    def match(self, job_id: str, job: Ad, with_details: bool = True) -> JobMatch:
        """The details are as large as the pool, and take most of the time."""
        request = self._requests.request_of(job)
        found = self._examined(request)
        choice, names, certainty = self._chosen(request)
        first = self._verdict(found, choice.best[0]) if choice.best else None
        own = self._remarks.about_job(job, request.ad)
        remarks = [*own, *self._remarks.about_slots(job, found, first and first.slot)]
        is_offered = not any(remark.blocks for remark in remarks)
        return JobMatch(
            job_id,
            request.submitter,
            request.ad,
            names if is_offered else [],
            first if is_offered else None,
            choice.deciding_level,
            size_of(found.candidates),
            self._outlook(job, request, own),
            remarks,
            self._of_job(own) | certainty,
            self._details(request) if with_details else SlotDetails([], [], []),
        )

    def _outlook(self, job: Ad, request: ResourceRequest, remarks: Sequence[MatchRemark]) -> Outlook:
        outlook = outlook_of_remarks(remarks) or self._on_slots(request)
        if outlook.kind is OutlookKind.NOW and outlook.slots:
            is_withheld = any(each.topic is RemarkTopic.WITHHELD for each in remarks)
            if remark := self._remarks.hurdle_on_all(job, self._examined(request), is_withheld):
                outlook = outlook._replace(
                    kind=OutlookKind.BLOCKED, cause=OutlookCause.NOT_STARTED, remark=remark
                )
        outlook = outlook._replace(state=state_of(job), certainty=self._of_job(remarks) | outlook.certainty)
        if hold := hold_of(job):
            return Outlook(OutlookKind.BLOCKED, OutlookCause.HOLD, remark=hold, once_released=outlook)
        return outlook

    def _of_job(self, remarks: Sequence[MatchRemark]) -> Certainty:
        """Whatever could add to the significant attributes counts only if one is missing from them."""
        is_withheld = any(each.topic is RemarkTopic.WITHHELD for each in remarks)
        unknowns = [label for each in remarks for label in each.unknowns]
        return self._certainty | self._about(unknowns) | (self._of_significance if is_withheld else CERTAIN)

    def _examine(self, request: ResourceRequest) -> Examination:
        return self._with_accounts(
            self._shares.apply(self._examiner.examine(request.ad, request.submitter), request.submitter),
            request,
        )

    def _with_accounts(self, found: Examination, request: ResourceRequest) -> Examination:
        """Groups and priorities bear only on a job that names a group, or that could preempt."""
        if found.contested or (request.names_group and found.candidates):
            return found._replace(certainty=found.certainty | self._of_accounts)
        return found

    def _outlook_on_slots(self, request: ResourceRequest) -> Outlook:
        drain = partial(self._drain, request)
        return outlook_on_slots(self._examiner, self._examined(request), drain, self._about)

    def _choose(self, request: ResourceRequest) -> tuple[SlotChoice, list[str], Certainty]:
        found = self._examined(request)
        choice = self.ranker.choose(found)
        refusals = (*found.mismatches, *found.other_refusals)
        certainty = (
            found.certainty
            | choice.certainty
            | self._about([*open_questions(refusals), *found.hopes, *choice.unknowns])
        )
        names = [self.slots[index].name for index in choice.best]
        return choice, names, certainty | self._about(choice.passed_over).as_marks()

    def _verdict(self, found: Examination, index: int) -> SlotVerdict:
        kind = next(kind for kind, slots in found.kinds.items() if slots >> index & 1)
        return found.merged.get(index) or SlotVerdict(self.slots[index], kind)

    def _explain(self, request: ResourceRequest) -> SlotDetails:
        found = self._examined(request)
        verdicts = found.verdicts(self.slots)
        candidates = self.ranker.ranked(found, verdicts)
        flat = flat_levels(candidates, request.ad, self.ranker, self._sweeper.evaluator)
        return SlotDetails(verdicts, candidates, list(flat))

    def _drain(self, request: ResourceRequest) -> DrainedView:
        examiner, shares, orphans = self._drained
        found = examiner.examine(request.ad, request.submitter)
        return DrainedView(
            examiner,
            self._with_accounts(shares.apply(found, request.submitter), request),
            found.candidates,
            orphans,
        )

    @cached_property
    def _drained(self) -> tuple[SlotExaminer, ShareKeeper, SlotSet]:
        pool = drained_pool(self.slots, copied_from_jobs(self._daemons.startd))
        examiner = SlotExaminer(
            pool.slots, self._daemons.negotiator, self._sweeper, self._examiner.is_hopeful, pool.remaining
        )
        return examiner, self._keeper(examiner), set_of(pool.orphans, len(self.slots))

    def _keeper(self, examiner: SlotExaminer) -> ShareKeeper:
        return ShareKeeper(examiner, self._limits, self._quotas, self._daemons.negotiator, self._sweeper)

    def _about(self, labels: Sequence[str]) -> Certainty:
        """Return the doubts of unknown values, each from the configuration that knows where it comes from."""
        if not labels:
            return CERTAIN
        own, startds = (
            each.unknowns.about(labels) for each in (self._daemons.negotiator, self._daemons.startd)
        )
        return Certainty.of(one if one.span else other for one, other in zip(own.doubts, startds.doubts))
