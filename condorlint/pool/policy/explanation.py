"""Why policy does to a job what it does: the clauses, their values, and what is never asked."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.jobs import HELD, IDLE, REMOVED
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.explain import Clause, deciding_clauses
from condorlint.classad.parser import parse
from condorlint.classad.tree import Node
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import Unknown, Value, truth
from condorlint.pool.ad_values import integer_in
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.policy.eviction import BUSY, EvictionPolicy
from condorlint.pool.policy.onsets import as_stored
from condorlint.pool.policy.periodic import PolicyRemark, ignored_vacates
from condorlint.pool.policy.timeline import Inquiry, JobCourse, PoolPolicy, Timeline
from condorlint.pool.policy.triggers import Firing, PolicyAction, Trigger
from condorlint.source.certainty import Certainty
from condorlint.source.files import Span


class PolicyClause(NamedTuple):
    text: str
    value: str
    values: dict[str, str]  # of its computed operands and then its attributes, by their text
    span: Span | None


class PolicyCause(NamedTuple):
    """A knob or an attribute of the job, with the clauses that decide it at one time."""

    name: str
    action: PolicyAction
    span: Span | None
    value: str
    clauses: list[PolicyClause]


class JobPolicyAnswer(NamedTuple):
    id: str
    status: int
    timeline: Timeline
    causes: dict[Trigger, PolicyCause]  # of each trigger of the timeline, when it first fires
    others: list[PolicyCause]  # as they are now: what is asked, and does not fire first
    intervals: dict[str, int]  # the seconds between the looks of each daemon
    slot: str | None
    remarks: list[PolicyRemark]

    @property
    def certainty(self) -> Certainty:
        return self.timeline.certainty


def explain_job(policy: PoolPolicy, job_id: str, job: Ad, gives_reasons: bool = True) -> JobPolicyAnswer:
    course = JobCourse(policy, job)
    timeline, slot = course.timeline(), course.claim and course.claim.name
    answer = JobPolicyAnswer(job_id, integer_in(job, "JobStatus", IDLE), timeline, {}, [], {}, slot, [])
    if not gives_reasons:
        return answer
    for event in timeline.events:
        if event.firing.trigger not in answer.causes:
            answer.causes[event.firing.trigger] = _cause(event.firing)
    inquiries = course.inquiries()
    answer.intervals.update({each.daemon: each.interval for each in (policy.schedd, policy.shadow)})
    answer.intervals.update({each.daemon: each.interval for each in inquiries})
    fired = {cause.name for cause in answer.causes.values()}
    others = (
        _cause(Firing.of(each, policy.now, ask.my, ask.target)) for ask in inquiries for each in _written(ask)
    )
    answer.others.extend({each.name: each for each in others if each.name not in fired}.values())
    answer.remarks.extend(_remarks(policy, course, job, inquiries))
    return answer


def _written(inquiry: Inquiry) -> list[Trigger]:
    """Leave out the startd's built-in defaults, such as `SUSPEND = False`."""
    return [
        each
        for each in inquiry.triggers
        if inquiry.daemon != "startd" or each.vanilla_knob or (each.knob and each.knob.span.file.editable)
    ]


def _cause(firing: Firing) -> PolicyCause:
    firing = firing._replace(my=as_stored(firing.my))
    trigger, time, my, target, knob = firing
    evaluator, node = trigger.evaluator.at(time), trigger.shown
    if knob and knob.node and knob is trigger.vanilla_knob:
        node = knob.node
    value = evaluator.evaluate(node, my, target)
    # The clauses that make an expression true are those that keep its negation from being true.
    doubted = tree.Unary(node.start, node.end, "!", node) if truth(value) is True else node
    written_in = knob if knob and knob.node is node else None
    clauses = [
        _clause(each, evaluator, firing, written_in)
        for each in deciding_clauses(evaluator, doubted, my, target)
    ]
    return PolicyCause(
        firing.name, trigger.action, knob.span if knob else None, _text(value, evaluator), clauses
    )


def _clause(
    clause: Clause, evaluator: Evaluator, firing: Firing, knob: KnobExpression | None
) -> PolicyClause:
    node = clause.node
    is_plain = firing.target is None or not clause.via  # Otherwise MY may be the other ad.
    is_comparison = isinstance(node, tree.Chain) and node.operators[0] in tree.COMPARISONS
    values = {
        unparse(each): _text(evaluator.evaluate(each, firing.my, firing.target), evaluator)
        for each in map(tree.without_parentheses, tree.children(node))
        if is_plain and is_comparison and _is_computed(each)
    }
    values.update({each.name: _text(each.value, evaluator) for each in clause.readings})
    span = knob.span_of(node) if knob and not clause.via else None
    return PolicyClause(unparse(node), _text(clause.value, evaluator), values, span)


def _is_computed(node: Node) -> bool:
    return not isinstance(node, (tree.Literal, tree.Reference, tree.Hole))


def _text(value: Value, evaluator: Evaluator) -> str:
    return "unknown" if isinstance(value, Unknown) else unparse_value(value, evaluator.version)


def _remarks(policy: PoolPolicy, course: JobCourse, job: Ad, asked: list[Inquiry]) -> Iterator[PolicyRemark]:
    judge, status, _ = policy.judge_of(job)
    if judge is None:
        state = {REMOVED: "has been removed", HELD: "is held while its input is spooled"}
        why = state.get(integer_in(job, "JobStatus"), "has this JobStatus")
        yield PolicyRemark(f"no policy applies to a job that {why}")
        return
    yield from judge.ignored
    if judge.is_off:
        span = judge.config.value("PERIODIC_EXPR_INTERVAL").span()
        yield PolicyRemark("PERIODIC_EXPR_INTERVAL is 0, so the schedd evaluates no policy", span)
    elif judge is policy.schedd and judge.has_unset_timer(job):
        yield PolicyRemark("TimerRemove is not a number, so the schedd skips the job's periodic policy")
    if status == HELD and (why := judge.bars_release(job)):
        yield PolicyRemark(why)
    if judge is policy.shadow:
        for knob in ignored_vacates(judge.config):
            yield PolicyRemark(f"{knob.knob} does nothing: HTCondor never evaluates it", knob.span)
        if policy.claims is None:
            yield PolicyRemark("the startd's policy is left out; --slots FILE adds it")
    if claim := course.claim:
        if claim.is_supposed:
            yield PolicyRemark(f"the job is taken to run on {claim.name}, the only slot that was given")
        yield from _masking(claim.policy, asked[-1])


def _masking(policy: EvictionPolicy, asked: Inquiry) -> Iterator[PolicyRemark]:
    def is_true(name: str) -> bool:
        node = parse(policy.test_of(name), policy.config.version)
        return policy.evaluator.evaluate(node, asked.my, asked.target) is True

    switch = policy.knobs.get("WANT_SUSPEND")
    if asked.my.text("Activity") != BUSY:
        return
    if is_true("WANT_SUSPEND") and is_true("PREEMPT"):
        yield PolicyRemark("PREEMPT is not asked while WANT_SUSPEND is true", switch.span if switch else None)
    if is_true("SUSPEND") and not is_true("WANT_SUSPEND"):
        yield PolicyRemark(
            "SUSPEND is not asked unless WANT_SUSPEND is true", switch.span if switch else None
        )
    if is_true("WANT_HOLD") and not is_true("PREEMPT"):
        yield PolicyRemark(
            "WANT_HOLD is true, but is asked only once PREEMPT is", policy.knobs["WANT_HOLD"].span
        )
