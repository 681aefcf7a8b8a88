"""`expect.action` and `expect.within`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.dry_runs.policies import PolicyResult
from condorlint.model.job_policy import DEFAULT_HORIZON
from condorlint.policy_tests.results import Failure
from condorlint.pool.policy.explanation import explain_job
from condorlint.pool.policy.timeline import PoolPolicy
from condorlint.pool.policy.triggers import JOB_ACTIONS, PolicyAction
from condorlint.project.toml_tables import Table
from condorlint.source.durations import HOW_TO_WRITE, duration_text, seconds_in

_NAMES = {each.value: each for each in JOB_ACTIONS}
_IN_ORDER = 'one action means the first; list them in order, as in `expect.action = ["hold", "remove"]`'


class ExpectedActions(NamedTuple):
    actions: tuple[PolicyAction, ...]  # the first ones, in order; empty for none at all
    within: int
    line: int

    @property
    def text(self) -> str:
        names = ", then ".join(each.value for each in self.actions) or "no action"
        return f"{names} within {duration_text(self.within)}" if self.within else f"{names} now"

    @property
    def horizon(self) -> int:
        """How far to look, so that a failure can say when a late action does come."""
        return max(self.within, DEFAULT_HORIZON)


def expected_actions(table: Table) -> ExpectedActions | None:
    value, within = table.values.get("action"), table.values.get("within", DEFAULT_HORIZON)
    if value is None:
        if "within" in table.values:
            raise table.error("within", '`expect.within` needs an action, as in `expect.action = "hold"`')
        return None
    names = [] if value is False else value if value and isinstance(value, list) else [value]
    if not all(isinstance(name, str) and name in _NAMES for name in names):
        choices = f"one of {', '.join(_NAMES)} in quotes, a list of them, or false for none"
        raise table.error("action", f"`expect.action` must be {choices}")
    seconds = seconds_in(str(within)) if isinstance(within, (str, int)) else None
    if seconds is None:
        raise table.error("within", f"for `expect.within`, {HOW_TO_WRITE}, in quotes")
    return ExpectedActions(tuple(_NAMES[name] for name in names), seconds, table.line_of("action"))


def action_failures(
    expect: ExpectedActions, policy: PoolPolicy, result: PolicyResult, job_id: str, job: Ad
) -> Iterator[Failure]:
    """`policy` looks as far as `expect.horizon`, and `result` lacks only its jobs."""
    timeline = explain_job(policy.up_to(expect.within), job_id, job, gives_reasons=False).timeline
    taken = tuple(each.action for each in timeline.events if each.action in JOB_ACTIONS)
    wanted = max(len(expect.actions), 1)
    if taken[:wanted] == expect.actions and timeline.certainty.is_certain:
        return
    answer = explain_job(policy, job_id, job.copy())
    events = [each for each in answer.timeline.events if each.action in JOB_ACTIONS][:wanted]
    steps = (
        each.action.value + (f" after {duration_text(each.after)}" if each.after else " now")
        for each in events
    )
    actual = ", then ".join(steps) or f"no action within {duration_text(policy.horizon)}"
    advice = _IN_ORDER if len(expect.actions) == 1 and expect.actions[0] in taken[1:] else ""
    evidence = result._replace(answers=[answer])
    yield Failure("action", expect.line, expect.text, actual, evidence, timeline.certainty, advice)
