"""One job against a pool's slots, as the negotiator would see it if the job were the only one waiting.

Concurrency limits and group quotas count what the given slots use. Fair share is not simulated.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.references import follow_references
from condorlint.classad.values import merge_unknowns
from condorlint.config.watching import watching
from condorlint.pool.autocluster.expansion import expand_attribute_list
from condorlint.pool.autocluster.significance import ALWAYS_SENT, Significance
from condorlint.pool.negotiator.accounts import Accounts, holder_of
from condorlint.pool.negotiator.candidates import SlotExaminer
from condorlint.pool.negotiator.flat_levels import FlatLevel, flat_levels
from condorlint.pool.negotiator.knobs import DaemonConfigs, as_fetched
from condorlint.pool.negotiator.limits import ConcurrencyLimits
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.quotas import GroupQuotas
from condorlint.pool.negotiator.ranking import Candidate, Ranker
from condorlint.pool.negotiator.remarks import MatchRemark, MatchRemarks
from condorlint.pool.negotiator.verdicts import MatchKind, SlotVerdict
from condorlint.pool.startd.slots import Slot
from condorlint.source.certainty import CERTAIN, Certainty

_IDS = ("clusterid", "procid", "globaljobid", "autoclusterid")
_MAX_RECENT = 16  # Jobs that differ only in their ids share an answer, and mostly come in runs.


class JobMatch(NamedTuple):
    id: str
    submitter: str
    request: Ad  # what the negotiator has of the job
    verdicts: list[SlotVerdict]  # one for each slot, in the order given
    candidates: list[Candidate]  # the best first
    flat_levels: list[FlatLevel]
    remarks: list[MatchRemark]
    certainty: Certainty

    @property
    def best(self) -> list[Candidate]:
        """The winner, or all that tie for it; none if the job gets no slot."""
        if any(remark.blocks for remark in self.remarks):
            return []
        return list(takewhile(lambda each: each.numbers == self.candidates[0].numbers, self.candidates))

    @property
    def slot(self) -> str | None:
        """The name of the winning slot. In a tie this is the first, though HTCondor may take any."""
        return next((each.verdict.slot.name for each in self.best), None)

    @property
    def kind(self) -> MatchKind | None:
        return next((each.verdict.kind for each in self.best), None)

    @property
    def tied(self) -> list[str]:
        best = self.best
        return [each.verdict.slot.name for each in best] if len(best) > 1 else []

    @property
    def deciding_level(self) -> str | None:
        """The level that puts the winner before the runner-up; None for a tie, or with no runner-up."""
        return self.candidates[0].differs_at(self.candidates[1]) if len(self.candidates) > 1 else None


class Negotiator:
    def __init__(
        self,
        slots: Sequence[Slot],
        significance: Significance,
        priorities: Mapping[str, float],
        daemons: DaemonConfigs,
        evaluator: Evaluator,
        is_sample: bool = False,
    ) -> None:
        """`significance` is that of `slots`. `priorities` has effective priorities by submitter.

        With `is_sample`, the slots do not tell the size of the pool.
        """
        config = daemons.negotiator
        self._listed = significance.schedd.names
        self._needed = significance.needs
        self._evaluator = evaluator
        self._recent: dict[tuple[object, ...], tuple[list[SlotVerdict], list[Candidate], Certainty]] = {}
        self._daemons = daemons
        with watching(config, daemons.schedd) as reads:
            self.accounts = Accounts(slots, priorities, config, evaluator)
            self.slots = [as_fetched(slot)._replace(holder=holder_of(slot.ad)) for slot in slots]
            for slot in self.slots:
                self.accounts.describe_holder(slot.ad)
            self.ranker = Ranker(config, evaluator)
            self._examiner = SlotExaminer(self.slots, config, evaluator)
            self._limits = ConcurrencyLimits(self.slots, config, evaluator)
            self._quotas = GroupQuotas(None if is_sample else self.slots, self.accounts, config, evaluator)
            self._remarks = MatchRemarks(significance, self.accounts, daemons, evaluator)
        of_slots = Certainty.joined(dict.fromkeys(slot.certainty for slot in slots))
        self._certainty = reads.certainty | of_slots | significance.of_knobs  # what every match rests on

    def match(self, job_id: str, job: Ad) -> JobMatch:
        version = self._evaluator.version
        significant = (*self._listed, *expand_attribute_list(self._listed, job, version).added)
        # The schedd sends these and a few others, with all that they refer to.
        sent = follow_references(map(my_reference, (*significant, *ALWAYS_SENT)), job, version).present
        request = Ad({key: job.entries[key] for key in sent})
        submitter = self.accounts.submitter_of(job)
        self.accounts.describe_submitter(request, submitter)
        read = {*significant, *self._needed}
        likeness = (
            submitter,
            *(entry for key, entry in request.entries.items() if key in read or key not in _IDS),
        )
        if likeness not in self._recent:
            if len(self._recent) >= _MAX_RECENT:
                del self._recent[next(iter(self._recent))]
            verdicts, of_shares = self._within_shares(
                self._examiner.verdicts(request, submitter), request, submitter
            )
            self._recent[likeness] = verdicts, self.ranker.ranked(verdicts, request), of_shares
        verdicts, candidates, of_shares = self._recent[likeness]
        flat = list(flat_levels(candidates, request, self.ranker, self._evaluator))
        remarks = self._remarks.about(job, request, verdicts, candidates)
        certainty = self._certainty | of_shares | self._of_values(verdicts, candidates)
        return JobMatch(job_id, submitter, request, verdicts, candidates, flat, remarks, certainty)

    def _within_shares(
        self, verdicts: list[SlotVerdict], request: Ad, submitter: str
    ) -> tuple[list[SlotVerdict], Certainty]:
        """Turn down the candidates that a concurrency limit or a group's quota keeps from the job."""
        if not any(verdict.kind for verdict in verdicts):
            return verdicts, CERTAIN
        kept = []
        self._limits.certainty = CERTAIN
        with watching(self._daemons.negotiator) as reads:
            for verdict, quota in zip(verdicts, self._quotas.objections(submitter, verdicts)):
                limits = self._limits.objections(request, verdict.slot) if verdict.kind else ()
                objections = (*limits, *filter(None, [quota]))
                kept.append(SlotVerdict(verdict.slot, None, objections) if objections else verdict)
            of_quotas = self._quotas.certainty(submitter)
        return kept, reads.certainty | self._limits.certainty | of_quotas

    def _of_values(self, verdicts: Sequence[SlotVerdict], candidates: Sequence[Candidate]) -> Certainty:
        """Return the doubts of the unknown values that a slot's verdict or rank read."""
        objections = (each.value for verdict in verdicts for each in verdict.objections)
        scores = (score.value for each in candidates for score in each.scores)
        labels = merge_unknowns((*objections, *scores)).reasons
        own, startds = (
            each.unknowns.about(labels) for each in (self._daemons.negotiator, self._daemons.startd)
        )
        return Certainty.of(one if one.span else other for one, other in zip(own.doubts, startds.doubts))
