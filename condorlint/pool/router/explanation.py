"""Routing one job with the reason for every decision, and following it through later polls."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.explain import Clause
from condorlint.classad.tree import Node
from condorlint.pool.ad_values import job_id, value_in
from condorlint.pool.router.building import ConsultedTransform, JobFate
from condorlint.pool.router.candidacy import QUERY_AD, CandidateCondition
from condorlint.pool.router.hooks import TRANSLATE, hooks_for
from condorlint.pool.router.matching import RouteMatcher
from condorlint.pool.router.routing import PollResult, Router, result_of, unrouted
from condorlint.pool.router.settling import PollEnding, follow_edits
from condorlint.pool.router.table import Hook, Route
from condorlint.source.certainty import Certainty
from condorlint.transform.editing import AttributeEdit, EditStage, RecordingEditor
from condorlint.transform.statements import Transform
from condorlint.transform.verdicts import MATCHING, RequirementsVerdict, Truth


class ConditionResult(NamedTuple):
    """A condition's verdict. Unless it is true, `clauses` are those that decided it, with the job's values.

    A clause with an empty `via` has offsets into the condition's text: the route's or transform's
    `requirements`, or `CandidateCondition.text`.
    """

    verdict: RequirementsVerdict
    clauses: list[Clause]


class RouteStanding(Enum):
    CHOSEN = "chosen"
    ALSO_MATCHES = "also matches"  # but another comes first, or round robin picks another
    FULL = "full"  # It matches, and has no room.
    UNREACHED = "unreached"  # It matches and has room, but the job does not get to stage 2.
    NO_MATCH = "no match"
    UNKNOWN = "unknown"


class TriedRoute(NamedTuple):
    route: Route
    standing: RouteStanding
    first_stage: ConditionResult  # in the query for candidates: TARGET is the job, and MY is not
    second_stage: ConditionResult  # against the job alone: MY is the job, and there is no TARGET
    has_room: bool


class TransformGate(NamedTuple):
    """A pre- or post-route transform that the job reached, and its REQUIREMENTS at that point."""

    stage: EditStage
    transform: Transform
    finding: ConditionResult

    @property
    def ran(self) -> bool:
        return self.finding.verdict in MATCHING


class Poll(NamedTuple):
    job: Ad  # as this poll finds it
    result: PollResult
    # The conditions of candidacy that are not true; usually none.
    unmet: list[tuple[CandidateCondition, ConditionResult]]
    tried: list[TriedRoute]  # every route, in the order they are tried
    gates: list[TransformGate]
    edits: list[AttributeEdit]  # in order, up to any failure; the stage kinds are those of `building`
    hooks: list[Hook]  # those that would run; with a translate hook, see `hooks.TRANSLATE_WARNING`


class RouteExplanation(NamedTuple):
    id: str
    first: Poll
    later_polls: list[Poll]  # only after an edit in place
    ending: PollEnding
    certainty: Certainty  # of all the polls


def explain(router: Router, job: Ad) -> RouteExplanation:
    """Route a job as `router.route` does, and return the reason for every decision.

    The job takes up room in its route in the first poll, but not in later ones.
    """
    job = router.as_seen(job)
    before = router.matcher.next_poll()  # A job that is edited in place gives its room back.
    polls = [_poll(router, router.matcher, job)]

    def later_poll(edited: Ad) -> PollResult:
        polls.append(_poll(router, before.next_poll(), edited))
        return polls[-1].result

    _, _, ending, certainty = follow_edits(job, polls[0].result, later_poll)
    return RouteExplanation(job_id(job, router.evaluator), polls[0], polls[1:], ending, certainty)


def _poll(router: Router, matcher: RouteMatcher, job: Ad) -> Poll:
    had_room = {route for route, room in matcher.room.items() if room}
    choice = router.choose(job, matcher)
    conditions = list(matcher.basics)
    if matcher.constraint:
        conditions.append(matcher.constraint)
    findings = [
        (each, _in_query(router, matcher.in_query(each.node, job), each.node, job)) for each in conditions
    ]
    unmet = [(condition, finding) for condition, finding in findings if finding.verdict is not Truth.TRUE]
    tried = [_try(router, route, job, route in had_room, choice.route) for route in router.table.routes]
    if choice.route is None:
        return Poll(job, unrouted(choice), unmet, tried, [], [], [])
    editor = RecordingEditor(job.copy())
    built = router.builder.build(job, choice.route, editor, explains=True)
    gates = [_gate(router, each) for each in built.consulted]
    hooks = _hooks(router, job, built.fate)
    return Poll(job, result_of(choice, built, editor.ad), unmet, tried, gates, editor.edits, hooks)


def _in_query(router: Router, verdict: RequirementsVerdict, node: Node | None, job: Ad) -> ConditionResult:
    return ConditionResult(verdict, [] if node is None else router.clauses.of(node, job, QUERY_AD))


def _on_job(
    router: Router, verdict: RequirementsVerdict, node: Node | None, job: Ad | None
) -> ConditionResult:
    return ConditionResult(verdict, [] if node is None or job is None else router.clauses.of(node, job))


def _try(router: Router, route: Route, job: Ad, has_room: bool, chosen: Route | None) -> TriedRoute:
    first = _in_query(router, router.matcher.first_stage(route, job), route.candidate_condition, job)
    second = _on_job(router, router.matcher.second_stage(route, job), route.condition, job)
    if route is chosen:
        standing = RouteStanding.CHOSEN
    elif second.verdict not in MATCHING:
        standing = RouteStanding.NO_MATCH if isinstance(second.verdict, Truth) else RouteStanding.UNKNOWN
    elif not has_room:
        standing = RouteStanding.FULL
    else:
        standing = RouteStanding.UNREACHED if chosen is None else RouteStanding.ALSO_MATCHES
    return TriedRoute(route, standing, first, second, has_room)


def _gate(router: Router, consulted: ConsultedTransform) -> TransformGate:
    stage, transform, verdict, seen = consulted
    return TransformGate(stage, transform, _on_job(router, verdict, transform.condition, seen))


def _hooks(router: Router, job: Ad, fate: JobFate) -> list[Hook]:
    keyword = value_in(job, "HookKeyword", router.evaluator)
    hooks = hooks_for(router.config, keyword) if isinstance(keyword, str) else router.table.hooks
    return [hook for hook in hooks if fate is JobFate.ROUTED or hook.event == TRANSLATE]
