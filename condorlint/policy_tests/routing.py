"""`expect.route`, and `expect.attributes` of the routed job."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.dry_runs.route_results import ExplainedJob
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.policy_tests.expectations import Expectations
from condorlint.policy_tests.results import Failure
from condorlint.policy_tests.values import AttributeCheck
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import Poll
from condorlint.pool.router.routing import PollResult
from condorlint.source.certainty import Certainty, DoubtKind
from condorlint.source.suggestions import did_you_mean

NO_ROUTE = "no route"


class RouteCheck:
    def __init__(self, run: RouteRun, expect: Expectations) -> None:
        self._run = run
        self._expect = expect
        self._attributes = AttributeCheck(expect, run.config)
        self._line = expect.table.line_of("attributes" if expect.route is None else "route")

    def failures(self, job: ExplainedJob) -> Iterator[Failure]:
        polls = self._up_to_expected([each.poll for each in (job.first, *job.later_polls)])
        wanted, result = self._expect.route, polls[-1].result
        evidence = self._run.result._replace(explained=[job])
        # A translate hook runs once the route is chosen, so it bears only on the ad and on later polls.
        earlier = Certainty.joined(poll.result.certainty for poll in polls[:-1])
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
