"""`expect.route`, `expect.delivered`, and `expect.attributes` of the routed job."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad.ad import Ad
from condorlint.dry_runs.route_results import ExplainedJob, RoutingResult
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.policy_tests.expectations import Expectations
from condorlint.policy_tests.results import Failure
from condorlint.policy_tests.values import AttributeCheck
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import Poll
from condorlint.pool.router.routing import PollResult
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.suggestions import did_you_mean
from condorlint.transform.problems import TransformFault

NO_ROUTE = "no route"
_DELIVERED = {True: "delivered", False: "not delivered"}
_NAME_IT = "name its site with `routes-to` in the settings"
_UNSEEN_SCHEDD = Certainty.of(
    [Doubt(DoubtKind.UNREAD_SOURCE, "the policy of the schedd that receives it", None, _NAME_IT)]
)


def waiting_ad(job: ExplainedJob) -> Ad | None:
    """Return the ad that waits for a slot once the router is done; None if the routed job is refused."""
    if job.delivery.refusal is not None:
        return None
    if job.delivery.job is not None:
        return job.delivery.job.ad
    last = job.last.poll
    return last.result.ad or last.job


class RouteCheck:
    def __init__(self, run: RouteRun, expect: Expectations) -> None:
        self._run = run
        self._expect = expect
        self._attributes = AttributeCheck(expect, run.config)
        self.idle_hooks = CERTAIN  # see `despite_hooks`
        self._line = expect.table.line_of("attributes" if expect.route is None else "route")

    def failures(self, job: ExplainedJob) -> list[Failure]:
        evidence = self._run.result._replace(explained=[job])
        return [*self._of_route(job, evidence), *self._of_delivery(job, evidence)]

    def despite_hooks(self, certainty: Certainty) -> Certainty:
        """Take each hook without a stand-in to leave the job as it is, as tests written for 0.1.0 expect."""
        self.idle_hooks |= Certainty.of(each for each in certainty.doubts if each.kind is DoubtKind.HOOK)
        return certainty.without(DoubtKind.HOOK)

    def _of_delivery(self, job: ExplainedJob, evidence: RoutingResult) -> Iterator[Failure]:
        wanted, delivery, certainty = self._expect.delivered, job.delivery, job.certainty
        if wanted is None:
            return
        result = job.last.poll.result
        if result.fate is not JobFate.ROUTED:
            actual = f"{_DELIVERED[False]}: the job is not routed"
        elif delivery.accepted is None:
            actual = "not known"
        else:
            actual = ": ".join(filter(None, (_DELIVERED[delivery.accepted], delivery.why)))
        if delivery.job is not None and delivery.destination.policy is None:
            certainty |= _UNSEEN_SCHEDD
        if not certainty.is_certain or bool(delivery.accepted) != wanted:
            line = self._expect.table.line_of("delivered")
            yield Failure("delivered", line, _DELIVERED[wanted], actual, evidence, certainty)

    def _of_route(self, job: ExplainedJob, evidence: RoutingResult) -> Iterator[Failure]:
        if self._expect.route is None and not self._expect.attributes:
            return
        polls = self._up_to_expected([each.poll for each in (job.first, *job.later_polls)])
        wanted, result = self._expect.route, polls[-1].result
        # A translate hook runs once the route is chosen, so it bears only on the ad and on later polls.
        earlier = self.despite_hooks(Certainty.joined(poll.result.certainty for poll in polls[:-1]))
        doubts = earlier | result.certainty.without(DoubtKind.HOOK)
        if wanted is None and result.ad is None:
            advice = "`expect.accepted = true` would make these the attributes of the submitted job"
            yield Failure(
                "attributes", self._line, "a routed job", _outcome(result), evidence, doubts, advice
            )
        elif wanted is not None and (not doubts.is_certain or not self._is_expected(result)):
            actual = ", then ".join(dict.fromkeys(_outcome(poll.result) for poll in polls))
            yield Failure("route", self._line, wanted or NO_ROUTE, actual, evidence, doubts, self._advice())
        elif result.ad is not None:
            yield from self._attributes.failures(result.ad, evidence, earlier | result.certainty)

    def _up_to_expected(self, polls: list[Poll]) -> list[Poll]:
        """Return the polls up to the expected route. A job that is edited in place may reach it later."""
        if not self._expect.route:
            return polls[:1] if self._expect.route == "" else _until_unrouted(polls)
        hits = (number for number, poll in enumerate(polls, 1) if self._is_expected(poll.result))
        return polls[: next(hits, len(polls))]

    def _is_expected(self, result: PollResult) -> bool:
        if result.failure is not None and result.failure.cause is TransformFault.HOOK_FAILS:
            return not self._expect.route  # The route never gets to do anything.
        name = "" if result.route is None else result.route.name
        return result.fate is not JobFate.FAILED and name.lower() == (self._expect.route or "").lower()

    def _advice(self) -> str:
        name, table = self._expect.route, self._run.table
        if not name or table.route_named(name):
            return ""
        for omitted in table.omitted:
            if omitted.name.lower() == name.lower():
                return f"the router does not use `{omitted.name}`: {omitted.reason}"
        guess = did_you_mean(name, [route.name for route in table.routes])
        return "; ".join(filter(None, (f"there is no route `{name}`", guess)))


def _until_unrouted(polls: list[Poll]) -> list[Poll]:
    """Drop a last poll that finds no route, since the job then stays as it was edited."""
    return polls[:-1] if polls[1:] and polls[-1].result.route is None else polls


def _outcome(result: PollResult) -> str:
    if result.route is None:
        return NO_ROUTE
    return result.route.name + (", where the job fails" if result.fate is JobFate.FAILED else "")
