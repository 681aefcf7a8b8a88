"""Following a job from one action of policy to the next.

A loop is checked at growing distances, up to ten years. An interruption between two checks is missed.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.catalog.hold_codes import SPOOLING
from condorlint.catalog.jobs import ACTIVE, COMPLETED, HELD, IDLE, VANILLA, WITHOUT_SLOT
from condorlint.classad.ad import Ad
from condorlint.pool.ad_values import integer_in
from condorlint.pool.policy.claims import Claim, ClaimFinder
from condorlint.pool.policy.eviction import after_slot_action
from condorlint.pool.policy.job_states import Changes, ShadowAd, after_action, changed
from condorlint.pool.policy.periodic import PeriodicPolicy
from condorlint.pool.policy.trends import edge
from condorlint.pool.policy.triggers import JOB_ACTIONS, Firing, PolicyAction, PolicyMessage, Race, Trigger
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind

_FACTS = ("jobstatus", "jobuniverse", "managed")
_STATUSES = {str(status): status for status in (IDLE, COMPLETED, HELD, *ACTIVE)}
_FOR_EVER = 10 * 365 * 86_400
_ROUND_LENGTHS = (2, 3, 4)
_MAX_EVENTS = 600
_ON_THE_SLOT = (PolicyAction.SUSPEND, PolicyAction.CONTINUE, PolicyAction.RETIRE)
_MANAGED = Doubt(
    DoubtKind.NOT_MODELLED,
    "the router or gridmanager that manages the job",
    None,
    "check that it reads the same policy, since it evaluates that in the schedd's place",
)
_CUT_SHORT = Doubt(
    DoubtKind.NOT_MODELLED, f"what follows the first {_MAX_EVENTS} actions", None, "give a shorter --horizon"
)


class PolicyEvent(NamedTuple):
    after: int  # seconds from now
    action: PolicyAction
    firing: Firing  # Its time is earlier for an eviction that PREEMPT causes.
    message: PolicyMessage = PolicyMessage()
    note: str = ""
    skipped: int = 0  # the rounds of a repetition that are left out before it


class Timeline(NamedTuple):
    events: list[PolicyEvent]
    certainty: Certainty
    loop: Sequence[PolicyEvent] = ()  # the last events, if they repeat for ever
    period: int = 0  # of the loop, in seconds

    @property
    def first(self) -> PolicyEvent | None:
        return next((each for each in self.events if each.action in JOB_ACTIONS), None)


class Inquiry(NamedTuple):
    """What one daemon asks about a job in one state."""

    daemon: str
    interval: int
    triggers: Sequence[Trigger]
    my: Ad
    target: Ad | None = None


class _State(NamedTuple):
    time: int
    job: Changes
    slot: Changes | None  # None once the job has left it
    last: PolicyAction | None = None

    def repeated(self, earlier: _State, rounds: int) -> _State:
        """Return the state after `rounds` more of the change that there has been since `earlier`."""

        def moved(now: Changes, before: Changes) -> Changes:
            return {
                name: new + (new - old) * rounds
                if isinstance(new, (int, float)) and isinstance(old := before.get(name), (int, float))
                else new
                for name, new in now.items()
            }

        slot = self.slot and moved(self.slot, earlier.slot or {})
        time = self.time + (self.time - earlier.time) * rounds
        return _State(time, moved(self.job, earlier.job), slot, self.last)


class PoolPolicy:
    """The policies of the daemons, and the time over which jobs are followed."""

    def __init__(
        self,
        schedd: PeriodicPolicy,
        shadow: PeriodicPolicy,
        claims: ClaimFinder | None,
        now: int,
        horizon: int,
    ) -> None:
        self.schedd, self.shadow, self.claims = schedd, shadow, claims
        self.now, self.horizon = now, horizon

    def up_to(self, horizon: int) -> PoolPolicy:
        return PoolPolicy(self.schedd, self.shadow, self.claims, self.now, horizon)

    def judge_of(self, job: Ad) -> tuple[PeriodicPolicy | None, int, bool]:
        """Return who evaluates a job's periodic policy, its status, and whether another daemon manages it."""
        status_text, universe, managed = job.texts(_FACTS)
        status = _STATUSES.get(status_text) if status_text else IDLE
        if status is None or (status == HELD and job.text("HoldReasonCode") == str(SPOOLING)):
            return None, 0, False
        if status in ACTIVE and (not universe or integer_in(job, "JobUniverse", VANILLA) not in WITHOUT_SLOT):
            return self.shadow, status, managed == '"External"'
        return self.schedd, status, managed == '"External"'

    def enter(self, race: Race, job: Ad, start: int, waits: bool = False) -> None:
        """Add the job's periodic policy to a race. With `waits`, the schedd has just made a pass."""
        judge, status, is_managed = self.judge_of(job)
        if judge is not None:
            triggers, certainty = judge.triggers(job, status)
            race.rest_on(certainty | Certainty.of([_MANAGED]) if is_managed and triggers else certainty)
            if judge is self.shadow:
                race.enter(triggers, judge.config, status, start, ShadowAd(job), None)
            else:
                race.enter(triggers, judge.config, status, start + waits * judge.interval, job, None)

    def first_action(self, job: Ad) -> tuple[PolicyEvent | None, Certainty]:
        """Return a job's first action. This is faster than a timeline, and may leave out the message."""
        if self.claims is not None and self.judge_of(job)[0] is self.shadow:
            timeline = JobCourse(self, job).timeline(only_first=True)
            return timeline.first, timeline.certainty
        race = Race(self.now + self.horizon)
        self.enter(race, job, self.now)
        won = race.winner
        return won and PolicyEvent(won.time - self.now, won.trigger.action, won), race.certainty


class JobCourse:
    """One job under the pool's policy. It is taken never to start, exit or use more than it does."""

    def __init__(self, policy: PoolPolicy, job: Ad) -> None:
        self._policy, self._job = policy, job
        self.claim: Claim | None = None
        self._certainty = CERTAIN
        if policy.claims is not None and policy.judge_of(job)[0] is policy.shadow:
            self.claim, self._certainty = policy.claims.claim_of(job)

    def inquiries(self) -> list[Inquiry]:
        """Return what is asked about the job as it is now."""
        found = []
        judge, status, _ = self._policy.judge_of(self._job)
        if judge is not None:
            seen = ShadowAd(self._job) if judge is self._policy.shadow else self._job
            found.append(Inquiry(judge.daemon, judge.interval, judge.triggers(self._job, status)[0], seen))
        if self.claim is not None:
            found.append(self._on_slot(self.claim, self.claim.state))
        return found

    def _on_slot(self, claim: Claim, state: Changes) -> Inquiry:
        triggers = claim.policy.triggers(state["activity"], bool(state["retiring"]))
        return Inquiry("startd", claim.policy.interval, triggers, *claim.ads(state))

    def timeline(self, only_first: bool = False) -> Timeline:
        policy = self._policy
        end = policy.now + policy.horizon
        state = _State(policy.now, {}, self.claim and self.claim.state)
        events: list[PolicyEvent] = []
        states: list[_State] = []  # after each event since the last leap
        skipped = 0
        while step := self._step(state, end):
            event, state = step
            _append(events, event._replace(skipped=skipped))
            states, skipped = [*states[-2 * _ROUND_LENGTHS[-1] :], state], 0
            if event.action is PolicyAction.REMOVE or (only_first and event.action in JOB_ACTIONS):
                break
            if len(events) >= _MAX_EVENTS:
                return Timeline(events, self._certainty | Certainty.of([_CUT_SHORT]))
            if length := _round_length(events[-len(states) :]):
                earlier = states[-1 - length]
                rounds = self._repeats(events[-length:], state, earlier)
                if rounds is None:
                    del events[-length:]
                    return Timeline(events, self._certainty, events[-length:], state.time - earlier.time)
                in_time = (end - state.time) // (state.time - earlier.time)
                skipped = max(min(rounds, in_time) - 1, 0)  # The last round is shown.
                state, states = state.repeated(earlier, skipped), []
        return Timeline(events, self._certainty)

    def _repeats(self, round_: list[PolicyEvent], state: _State, earlier: _State) -> int | None:
        """Return how many more times a round of events is made, or None if there is no end to it."""
        period, now = state.time - earlier.time, self._policy.now

        def is_made(number: int) -> bool:
            at = state.repeated(earlier, number - 1)
            for model in round_:
                due = now + model.after + number * period
                step = self._step(at, due)
                if step is None or step[1].time != due or step[0].firing.trigger is not model.firing.trigger:
                    return False
                at = step[1]
            return True

        made, most = 0, max(_FOR_EVER // period, 2)
        while made < most:
            number = min(made * 8 + 1, most)
            if not is_made(number):
                return edge(is_made, made, number, made)
            made = number
        return None

    def _step(self, state: _State, end: int) -> tuple[PolicyEvent, _State] | None:
        policy, claim, version = self._policy, self.claim, self._policy.schedd.config.version
        job = changed(self._job, state.job, version) if state.job else self._job
        race = Race(end)
        policy.enter(race, job, state.time, waits=state.last is not None)
        if claim is not None and state.slot is not None:
            asked = self._on_slot(claim, state.slot)
            start = state.time + (asked.interval if state.last not in (None, PolicyAction.RETIRE) else 0)
            race.enter(asked.triggers, claim.policy.config, 0, start, asked.my, asked.target)
        self._certainty |= race.certainty
        if race.winner is None:
            return None
        event, time = self._event(race.winner, state), race.winner.time
        stays = state.slot is not None and event.action in _ON_THE_SLOT
        slot = after_slot_action(state.slot or {}, event.action, time) if stays else None
        changes = {**state.job, **after_action(job, event.action, event.message, time, version)}
        return event, _State(time, changes, slot, event.action)

    def _event(self, firing: Firing, state: _State) -> PolicyEvent:
        policy, trigger = self._policy, firing.trigger
        event, certainty = PolicyEvent(firing.time - policy.now, trigger.action, firing), CERTAIN
        if trigger.daemon != "startd":
            judge = policy.shadow if trigger.daemon == "shadow" else policy.schedd
            message, certainty = judge.message(firing)
            event = event._replace(message=message)
        elif self.claim is not None and trigger.action is PolicyAction.EVICT:
            action, message, note, certainty = self.claim.policy.outcome(firing, state.slot or {})
            event = event._replace(action=action, message=message, note=note)
        self._certainty |= certainty
        return event


def _append(events: list[PolicyEvent], event: PolicyEvent) -> None:
    """A retirement that ends at once is no event of its own, but it is what explains the eviction."""
    is_at_once = bool(events) and events[-1].action is PolicyAction.RETIRE and events[-1].after == event.after
    if is_at_once and event.firing.trigger.action is PolicyAction.EVICT:
        event = event._replace(firing=events.pop().firing)
    events.append(event)


def _round_length(events: Sequence[PolicyEvent]) -> int:
    """Return the number of events that have just been repeated at the same pace, or 0."""
    steps = [(new.firing.trigger, new.after - old.after) for old, new in zip(events, events[1:])]
    for length in _ROUND_LENGTHS:
        last = steps[-length:]
        if len(steps) >= 2 * length and last == steps[-2 * length : -length] and any(gap for _, gap in last):
            return length
    return 0
