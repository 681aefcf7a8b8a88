"""What else an administrator should know about a match: hidden causes, assumptions and later hurdles."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.attributes import SIGNIFICANT, attribute_values
from condorlint.catalog.jobs import GRID, HELD, IDLE, ON_THE_SCHEDD
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, expression_of
from condorlint.classad.references import AttributeUse, follow_references, references
from condorlint.classad.tree import Scope
from condorlint.classad.unparser import unparse_value
from condorlint.classad.values import Unknown, truth
from condorlint.config.watching import watching
from condorlint.pool.ad_values import literal_in, string_in
from condorlint.pool.autocluster.negotiator_list import copied_from_jobs
from condorlint.pool.autocluster.significance import Significance
from condorlint.pool.autocluster.sources import slot_step
from condorlint.pool.knob_expression import knob_expression
from condorlint.pool.negotiator.accounts import Accounts
from condorlint.pool.negotiator.candidates import Examination
from condorlint.pool.negotiator.knobs import JOB_CONSTRAINT, MATCH_KNOBS, DaemonConfigs
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.slot_sets import SlotSet, indices_in
from condorlint.pool.startd.slots import Slot
from condorlint.source.characters import shorten
from condorlint.source.files import Span

_PRIORITIES = frozenset(("remoteuserprio", "submitteruserprio", "submittorprio"))
_SCHEDD_START = "START_VANILLA_UNIVERSE"
_MAX_NAMED = 5


class RemarkTopic(Enum):
    """The values are part of the JSON report."""

    UNIVERSE = "universe"
    REQUIREMENTS = "requirements"
    STATUS = "status"
    JOB_CONSTRAINT = "job-constraint"
    WITHHELD = "withheld"
    SHADOWED = "shadowed"
    PRIORITIES = "priorities"
    LIMITS = "limits"
    STARTD = "startd"
    SCHEDD = "schedd"
    HOLD = "hold"


class MatchRemark(NamedTuple):
    topic: RemarkTopic
    message: str
    span: Span | None = None
    blocks: bool = False  # The job gets no slot because of it.
    unknowns: tuple[str, ...] = ()  # the labels of the values that may make it block


class MatchRemarks:
    def __init__(
        self,
        slots: Sequence[Slot],
        significance: Significance,
        accounts: Accounts,
        daemons: DaemonConfigs,
        evaluator: Evaluator,
    ) -> None:
        startd, negotiator, schedd = daemons
        self._slots = slots
        self._busy = next((each for each in slots if "JobId" in each.ad), None)
        self._significance = significance
        self._accounts = accounts
        self._evaluator = evaluator
        self._version = evaluator.version
        self._job_constraint = knob_expression(negotiator, JOB_CONSTRAINT)
        self._schedd_start = knob_expression(schedd, _SCHEDD_START)
        with watching(negotiator, startd):  # These only word remarks, and cast no doubt on an answer.
            self._copied = {name.lower() for name in copied_from_jobs(startd)}
            knobs = [knob_expression(negotiator, knob) for knob in MATCH_KNOBS]
            self._needs = significance.needs
        self._nodes = [each.node for each in knobs if each and each.node]

    def about_job(self, job: Ad, request: Ad) -> list[MatchRemark]:
        """Return the remarks that hold on any slot. `request` is what the negotiator gets of `job`."""
        return [*self._not_offered(job), *self._withheld(job, request)]

    def about_slots(self, job: Ad, found: Examination, best: Slot | None) -> list[MatchRemark]:
        remarks = [*self._shadowed(job), *self._assumed_priorities(job, found.contested)]
        if best is not None:
            remarks += self._later_hurdles(job, found.job, best)
            if limits := job.text("ConcurrencyLimits"):
                message = (
                    f"the job fits its concurrency limits, {shorten(limits)}, counting only the slots given"
                )
                remarks.append(MatchRemark(RemarkTopic.LIMITS, message))
        return remarks

    def hurdle_on_all(self, job: Ad, found: Examination, is_withheld: bool) -> MatchRemark | None:
        """Return what would undo the match, if something would whichever candidate is chosen."""
        if not is_withheld and self._schedd_start is None:
            return None
        first = None
        for index in indices_in(found.candidates):
            hurdle = next(self._later_hurdles(job, found.job, self._slots[index]), None)
            if hurdle is None:
                return None
            first = first or hurdle
        return first

    def _not_offered(self, job: Ad) -> Iterator[MatchRemark]:
        status, universe = literal_in(job, "JobStatus"), literal_in(job, "JobUniverse")
        if isinstance(universe, int) and universe in ON_THE_SCHEDD:
            name = attribute_values("JobUniverse")[universe]
            yield MatchRemark(
                RemarkTopic.UNIVERSE,
                f"a job in the {name} universe runs on the schedd's host and needs no slot",
                blocks=True,
            )
        if universe == GRID and "$$(" not in (job.text("GridResource") or ""):
            yield MatchRemark(
                RemarkTopic.UNIVERSE, "a grid job goes to its GridResource and needs no slot", blocks=True
            )
        if "Requirements" not in job:
            yield MatchRemark(
                RemarkTopic.REQUIREMENTS,
                "the job has no Requirements, so it accepts no slot "
                "(in an ad that you typed, add `Requirements = true`)",
                blocks=True,
            )
        if isinstance(status, int) and status != IDLE:
            state = attribute_values("JobStatus").get(status, "not idle")
            yield MatchRemark(
                RemarkTopic.STATUS, f"the job is {state.lower()}; this is what it would get if it were idle"
            )
        constraint = self._job_constraint
        if constraint is not None and constraint.node is not None:
            value = constraint.value(self._evaluator, job)
            if truth(value) is not True:
                shown = unparse_value(value, self._version)
                message = f"{JOB_CONSTRAINT} is {shown} for this job, so the schedd does not offer it"
                unknowns = value.reasons if isinstance(value, Unknown) else ()
                yield MatchRemark(
                    RemarkTopic.JOB_CONSTRAINT, message, constraint.span, not unknowns, unknowns
                )

    def _withheld(self, job: Ad, request: Ad) -> Iterator[MatchRemark]:
        schedd = self._significance.schedd
        for key, need in self._needs.items():
            if key not in job or key in request or (key == "rank" and literal_in(job, key) is not None):
                continue
            remover = schedd.removed.get(key)
            span = need.step and need.step.span
            if schedd.override.text:
                cause, span = f"{SIGNIFICANT} lacks it", schedd.override.span()
            elif remover is not None:
                cause, span = f"{remover.knob} removes it", remover.text.span()
            else:
                cause = (
                    "a name inside eval() is not significant" if need.is_in_eval else "it is not significant"
                )
            yield MatchRemark(
                RemarkTopic.WITHHELD,
                f"the job has `{need.name}`, but the negotiator never sees it: {cause}",
                span,
            )

    def _shadowed(self, job: Ad) -> Iterator[MatchRemark]:
        """Remark on each bare name in Start or Rank that a busy slot reads from its running job."""
        busy = self._busy
        if busy is None:
            return
        for root in ("Start", "Rank"):
            for use in self._uses(busy.ad.text(root)):
                name = use.name
                if (
                    use.scope is Scope.BARE
                    and name.lower() in self._copied
                    and name in job
                    and name in busy.ad
                ):
                    yield MatchRemark(
                        RemarkTopic.SHADOWED,
                        f"on a busy slot, `{name}` in {root} is the running job's; "
                        f"write `TARGET.{name}` for the waiting job's",
                        slot_step(busy, root, use.node).span,
                    )

    def _uses(self, text: str | None) -> Sequence[AttributeUse]:
        try:
            return references(expression_of(text, self._version)) if text else []
        except ParseError:
            return []

    def _assumed_priorities(self, job: Ad, slots: SlotSet) -> Iterator[MatchRemark]:
        if not slots:
            return
        contested = [self._slots[index] for index in indices_in(slots)]
        found = follow_references(self._nodes, contested[0].ad, self._version)
        read = _PRIORITIES.intersection((*found.present, *found.external))
        users = [slot.holder for slot in contested] if "remoteuserprio" in read else []
        if read - {"remoteuserprio"}:
            users.append(self._accounts.submitter_of(job))
        assumed = [
            user for user in dict.fromkeys(users) if user and self._accounts.given_priority(user) is None
        ]
        if assumed:
            named = ", ".join(assumed[:_MAX_NAMED]) + (" and others" if len(assumed) > _MAX_NAMED else "")
            assumption = f"a newcomer's priority, {self._accounts.default_priority:g},"
            message = f"{assumption} is assumed for {named}; give real ones with --priority"
            yield MatchRemark(RemarkTopic.PRIORITIES, message)

    def _later_hurdles(self, job: Ad, request: Ad, slot: Slot) -> Iterator[MatchRemark]:
        whole = Ad({**request.entries, **job.entries})
        if self._evaluator.evaluate(my_reference("Start"), slot.ad, whole) is False:
            yield MatchRemark(
                RemarkTopic.STARTD,
                f"{slot.name} would refuse the claim: its Start is false for the whole job ad",
            )
        start = self._schedd_start
        scopes = {"JOB": job, "SLOT": slot.ad}
        if start and start.node and self._evaluator.evaluate(start.node, scopes=scopes) is False:
            message = f"the schedd would not start the job on {slot.name}: {_SCHEDD_START} is false"
            yield MatchRemark(RemarkTopic.SCHEDD, message, start.span)


def hold_of(job: Ad) -> MatchRemark | None:
    if literal_in(job, "JobStatus") != HELD:
        return None
    text = job.text("HoldReason")
    reason = text and (string_in(job, "HoldReason") or text.strip('"').replace('\\"', '"'))
    return MatchRemark(RemarkTopic.HOLD, f"on hold: {reason}" if reason else "on hold")


def state_of(job: Ad) -> str | None:
    """Return a word such as `running` for a job that is neither idle nor held."""
    status = literal_in(job, "JobStatus")
    if not isinstance(status, int) or status in (IDLE, HELD):
        return None
    return attribute_values("JobStatus").get(status, "not idle").lower()
