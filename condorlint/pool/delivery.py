"""A routed job's way into a schedd: what the router daemon adds to it, and whether the schedd takes it.

A job that is refused stays in its own queue, and the router tries the same route at every poll.

On the way the router sets LeaveJobInQueue, QDate and the ids, and withholds token and proxy attributes. Any
schedd refuses another Owner or User, unless it has QUEUE_ALL_USERS_TRUSTED.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.hold_codes import SPOOLING
from condorlint.catalog.jobs import COMPLETED, HELD, IDLE
from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import truth
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.routing import PollResult
from condorlint.pool.submit.changes import Refusal, SubmitStage
from condorlint.pool.submit.draft import Submitter
from condorlint.pool.submit.job import Job, is_first_status
from condorlint.pool.submit.rounding import RAW
from condorlint.pool.submit.schedd import FROM_THE_PROXY, SubmitPolicy, is_attribute_name
from condorlint.pool.submit.submission import Submission
from condorlint.pool.submit.submit_requirements import RequirementResult
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.characters import shorten
from condorlint.source.clock import moment
from condorlint.source.holes import has_hole, hole
from condorlint.source.limits import MAX_ATTRIBUTES

_OF_THE_TOKEN = ("AuthTokenSubject", "AuthTokenIssuer", "AuthTokenGroups", "AuthTokenScopes", "AuthTokenId")
_WHILE_SPOOLING = {
    "JobStatus": str(HELD),
    "HoldReason": '"Spooling input data files"',
    "HoldReasonCode": str(SPOOLING),
}
_AFTER_SPOOLING = {"JobStatus": str(IDLE), "HoldReason": "undefined", "HoldReasonCode": "undefined"}


class Destination(NamedTuple):
    """The schedd to which a router submits its copies."""

    site: str | None  # from the settings
    policy: SubmitPolicy | None  # None if its configuration is not in view
    is_own: bool = False  # It is the schedd that the jobs come from.
    address: str = ""  # as JOB_ROUTER_SCHEDD2_NAME gives it
    fault: str = ""  # why its configuration could not be read

    @property
    def can_refuse(self) -> bool:
        """Whether its site has any policy that might turn a job down."""
        policy = self.policy
        return policy is not None and (
            bool(policy.requirements)
            or any(each.span.file.editable for each in policy.transforms)
            or any(rule.error for rule in policy.rounding.values())
        )


class Delivery(NamedTuple):
    """What becomes of one job at its destination. A job that is not routed has no verdict."""

    destination: Destination
    accepted: bool | None = None  # None too where the verdict is not known
    messages: tuple[str, ...] = ()  # the refusal, or the schedd's warnings, as the router logs them
    refusal: Refusal | None = None
    job: Job | None = None  # as it is queued, or as far as it got
    certainty: Certainty = CERTAIN

    @property
    def why(self) -> str:
        """Why the job is refused; empty if it is not."""
        refusal = self.refusal
        if refusal is None:
            return ""
        message = refusal.message or ""
        return f"{message.rstrip('.')}: {refusal.reason}".lstrip(": ") if refusal.reason else message


class Courier:
    """Submits routed jobs as the router daemon does. `evaluator` is the router's."""

    def __init__(self, destination: Destination, evaluator: Evaluator, now: int | None) -> None:
        self.destination = destination
        self._evaluator = evaluator
        self._now = moment(now)
        self._nothing = Delivery(destination)
        self._accepted = Delivery(destination, True) if destination.policy else self._nothing
        self._can_refuse = destination.can_refuse
        self._valid_keys: set[str] = set()  # The jobs of a queue share most names.
        config = None if destination.policy is None else destination.policy.config
        self._trusts_all = config is not None and config.boolean("QUEUE_ALL_USERS_TRUSTED", False)
        self._limits_status = config is not None and behaves(config.version, "schedd-keeps-initial-status")

    def verdict(self, source: Ad, result: PollResult) -> Delivery:
        """Like `deliver`, but quicker, since the queued job may be left out."""
        if result.ad is None or result.fate is not JobFate.ROUTED:
            return self._nothing
        if self._can_refuse or any(self._faults(source, result.ad)):
            return self.deliver(source, result)
        return self._accepted

    def deliver(self, source: Ad, result: PollResult) -> Delivery:
        """Submit the job that a poll made of `source`."""
        if result.ad is None or result.route is None or result.fate is not JobFate.ROUTED:
            return self._nothing
        for name, reason in self._faults(source, result.ad):
            message = f"Failed to set {name} = {shorten(result.ad.text(name) or '')}"
            refusal = Refusal(SubmitStage.QUEUE, message, result.route.span, reason)
            return Delivery(self.destination, False, (message,), refusal)
        sandboxing = result.route.expressions.get("JobShouldBeSandboxed")
        is_sandboxed = (
            sandboxing is not None and truth(self._evaluator.evaluate(sandboxing.node, source)) is True
        )
        job = Job(self._as_sent(result.ad, is_sandboxed))
        policy = self.destination.policy
        if policy is not None:
            self._admit(job, source, policy)
        if is_sandboxed:
            job.ad.entries.update(Ad.of(_AFTER_SPOOLING).entries)
        is_open = policy is None or any(check.result is RequirementResult.UNKNOWN for check in job.checks)
        accepted = False if job.refusal else None if is_open else True
        messages = tuple(Submission([job], 1).messages)
        return Delivery(
            self.destination, accepted, messages, job.refusal, job, Certainty.of(job.certainty.doubts)
        )

    def _faults(self, source: Ad, routed: Ad) -> Iterator[tuple[str, str]]:
        """Yield each attribute that the schedd refuses before any policy runs, with the reason."""
        owner, claimed, user = source.text("Owner") or "", routed.text("Owner"), routed.text("User")
        if not self._trusts_all:
            reason = f"the router submits as the job's own owner, {owner}"
            if claimed not in (owner, None, "undefined") and not has_hole(f"{owner}{claimed}"):
                yield "Owner", reason
            if (
                user not in (None, "undefined")
                and not has_hole(f"{owner}{user}")
                and not _is_named(user or "", owner)
            ):
                yield "User", reason
        status = routed.text("JobStatus")
        if self._limits_status and status is not None and not is_first_status(status):
            yield "JobStatus", "a new job can only be idle or held"
        if not self._valid_keys.issuperset(routed.entries):
            invalid = [name for name, _ in routed.items() if not is_attribute_name(name)]
            yield from ((name, "that is not an attribute's name") for name in invalid)
            if not invalid and len(self._valid_keys) < MAX_ATTRIBUTES:
                self._valid_keys.update(routed.entries)

    def _as_sent(self, routed: Ad, is_sandboxed: bool) -> Ad:
        ad = routed.copy()
        for name in (*FROM_THE_PROXY, *_OF_THE_TOKEN):
            ad.delete(name)
        texts = {
            "ClusterId": hole("the routed job's ClusterId"),
            "ProcId": "0",
            "QDate": str(self._now),
            "EnteredCurrentStatus": str(self._now),
            "LeaveJobInQueue": f"JobStatus == {COMPLETED}",
            **(_WHILE_SPOOLING if is_sandboxed else {}),
        }
        for name, text in texts.items():
            ad.set(name, text)
        return ad

    def _admit(self, job: Job, source: Ad, policy: SubmitPolicy) -> None:
        ad = job.ad
        for key in (*policy.secure, *(key + RAW for key in policy.rounding)):
            ad.delete(key)  # What was raw in the first queue says nothing of a value that a route has set.
        claimed = ad.text("Owner")
        owner = claimed if self._trusts_all and claimed not in (None, "undefined") else source.text("Owner")
        policy.receive(job, Submitter((owner or "").strip('"'), self._now, ""), "1")
        if ad.text("x509userproxy") == source.text("x509userproxy"):  # The schedd reads the same proxy again.
            for name in FROM_THE_PROXY:
                ad.delete(name)
                if text := source.text(name):
                    ad.set(name, text)
        policy.admit(job)


def _is_named(user: str, owner: str) -> bool:
    return user.strip('"').partition("@")[0] == owner.strip('"')
