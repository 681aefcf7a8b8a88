"""What a site's job policy can and cannot do to any job, as the solver and the policy model show it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.jobs import IDLE
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.solver.questions import Answer, Condition, Impossible, Viewpoint, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.config.configuration import Config
from condorlint.model.job_policy import DEFAULT_HORIZON
from condorlint.model.knobs.settled import is_settled
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.policy.eviction import EvictionPolicy
from condorlint.pool.policy.job_states import after_action, changed
from condorlint.pool.policy.periodic import PeriodicPolicy
from condorlint.pool.policy.timeline import JobCourse, PoolPolicy, Timeline
from condorlint.pool.policy.triggers import Firing, PolicyAction, Trigger
from condorlint.pool.startd.slots import SlotShape
from condorlint.project.site import Site, per_site

_NOW = 1_800_000_000
_HELD_FOR = (60, 86_400 * 7)
_MANY_HOLDS = "1000"
_MAX_TRIGGERS = 12  # of each action, since every pair is tried


class StartdQuestions:
    """Questions about the policy that all of a site's slots share."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self.config = site.config_as("STARTD")
        self.knobs = EvictionPolicy(self.config, SlotShape(1, 0, "static", ()), True, _NOW).knobs

    def settled(self, *names: str) -> list[KnobExpression]:
        """Return these knobs; nothing if one is unset, has other forms, or may differ from what is seen."""
        keys = self.config.keys()
        for name in names:
            forms = (key for key in keys if key.startswith("SLOT_TYPE_") and key.endswith(f"_{name}"))
            if name not in self.knobs or f"{name}_VANILLA" in self.knobs or any(forms):
                return []
            if self.knobs[name].node is None or not is_settled(self._site, self.config, name):
                return []
        return [self.knobs[name] for name in names]

    def ask(self, *demands: tuple[KnobExpression, bool], slot: Ad | None = None) -> Answer:
        """Look for a slot and a job for which each knob is, or is not, true. `slot` fixes attributes."""
        conditions = (Condition(knob.node, holds, Viewpoint.IN_MATCH) for knob, holds in demands if knob.node)
        return _solver(self.config, slot).solve(conditions)


@per_site
def startd_questions(site: Site) -> list[StartdQuestions]:
    is_set = any(each.knob.startswith("WANT_") for each in site.config.definitions)
    return [StartdQuestions(site)] if is_set else []


def _solver(config: Config, base: Ad | None = None) -> Solver:
    """Its clock is free, so that a date in the future does not make a condition impossible."""
    return Solver(Evaluator(config.version, unknown_functions=True), base)


@per_site
def periodic_policies(site: Site) -> list[PeriodicPolicy]:
    is_set = any(each.knob.startswith("SYSTEM_PERIODIC_") for each in site.config.definitions)
    return [PeriodicPolicy(site.config_as("SCHEDD"), "schedd", _NOW)] if is_set else []


def is_true_only_outside(trigger: Trigger, policy: PeriodicPolicy, asked: str, meant: str) -> bool:
    """Return whether a trigger is true for some job that meets `meant`, and for none that meets `asked`."""
    solver = _solver(policy.config)

    def among(jobs: str) -> Answer:
        return solver.solve([Condition(trigger.condition), Condition(parse(jobs, policy.config.version))])

    return isinstance(among(asked), Impossible) and isinstance(among(meant), Witness)


class HoldLoop(NamedTuple):
    hold: Trigger
    release: Trigger
    job: Ad  # only what it takes
    timeline: Timeline


def hold_loops(policy: PeriodicPolicy) -> Iterator[HoldLoop]:
    """Yield each hold that a release undoes for ever, with an idle job that the model has run through it."""
    holds, releases = (
        policy.system[each][:_MAX_TRIGGERS] for each in (PolicyAction.HOLD, PolicyAction.RELEASE)
    )
    pool = PoolPolicy(policy, policy, None, _NOW, DEFAULT_HORIZON)
    for hold in holds:
        for release, job in ((each, job) for each in releases for job in _suspects(policy, hold, each)):
            timeline = JobCourse(pool, _idle(job)).timeline()
            looping = {each.firing.trigger for each in timeline.loop}
            if looping == {hold, release} and timeline.certainty.is_certain:
                yield HoldLoop(hold, release, job, timeline)
                break


def _idle(job: Ad) -> Ad:
    """Return the job with what every idle job has, unless it needs another value there."""
    usual = Ad.of({"JobStatus": str(IDLE), "QDate": str(_NOW), "EnteredCurrentStatus": str(_NOW)})
    return Ad({**usual.entries, **job.entries})


def _suspects(policy: PeriodicPolicy, hold: Trigger, release: Trigger) -> Iterator[Ad]:
    """Yield idle jobs that `hold` holds, and that `release` would release however often they were held."""
    version = policy.config.version
    absent = dict.fromkeys(("ShadowBday", "HoldReason", "HoldReasonCode", "HoldReasonSubCode"), "undefined")
    base = Ad.of(
        {"JobStatus": str(IDLE), "NumHolds": _MANY_HOLDS, "EnteredCurrentStatus": str(_NOW - 60), **absent}
    )
    solver = Solver(policy.evaluator, base)
    found = solver.solve([Condition(hold.condition)])
    if not isinstance(found, Witness) or not found.natural:
        return
    message, _ = policy.message(Firing.of(hold, _NOW, found.ad, None))
    for seconds in _HELD_FOR:
        held = changed(Ad(), after_action(base, PolicyAction.HOLD, message, _NOW - seconds, version), version)
        released = Condition(release.condition, seen=Viewpoint.AS_TARGET, my=held)
        found = solver.solve([Condition(hold.condition), released])
        if isinstance(found, Witness) and found.natural:
            yield found.chosen
