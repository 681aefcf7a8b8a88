"""The startd's policy for a running job: suspension, retirement and eviction.

Eviction starts when the job has run for its retirement time less its vacate time. WANT_HOLD then sees the
slot as Retiring, with its activity timer at 0.
"""

from __future__ import annotations

from functools import lru_cache

from condorlint.catalog.hold_codes import STARTD_HOLD
from condorlint.catalog.switches import behaves
from condorlint.classad.ad import Ad
from condorlint.classad.parser import parse
from condorlint.classad.values import Unknown, Value
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.ad_values import string_in
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.knob_expression import KnobExpression, knob_expression
from condorlint.pool.policy.job_states import Changes
from condorlint.pool.policy.trends import is_number
from condorlint.pool.policy.triggers import Firing, PolicyAction, PolicyMessage, Trigger
from condorlint.pool.startd.advertised import canonical
from condorlint.pool.startd.policy import SlotPolicy
from condorlint.pool.startd.slots import SlotShape
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.holes import hole, hole_labels

BUSY, PAUSED, RETIRING = '"Busy"', '"Suspended"', '"Retiring"'
_INTERRUPTED = "interrupted"  # A suspension during retirement makes the startd forget why it retires.
_BY_UNIVERSE = ("WANT_SUSPEND", "SUSPEND", "CONTINUE", "PREEMPT", "WANT_VACATE")
_OF_A_HOLD = ("WANT_HOLD", "WANT_HOLD_REASON", "WANT_HOLD_SUBCODE")
_TIMES = ("MaxJobRetirementTime", "MachineMaxVacateTime")
_STOCK_HOLD = "The startd put this job on hold.  (At preemption time, WANT_HOLD evaluated to true: {})"
_IS_DUE = "TotalJobRunTime >= EffectiveRetirementTime - EffectiveVacateTime"


def _number(text: str, otherwise: str) -> str:
    return f"ifThenElse(isInteger({text}) || isReal({text}), int({text}), {otherwise})"


_OF_THE_SLOT = _number("MY.MaxJobRetirementTime", "0")
_OF_THE_JOB = _number("TARGET.MaxJobRetirementTime", _OF_THE_SLOT)
_VACATE_TIME = _number("TARGET.JobMaxVacateTime ?: TARGET.KillSigTimeout ?: MY.MachineMaxVacateTime", "0")
_DERIVED = {
    "EffectiveRetirementTime": f"min({{{_OF_THE_SLOT}, {_OF_THE_JOB}}})",
    "EffectiveVacateTime": f"max({{{_VACATE_TIME}, 0}})",
}


class EvictionPolicy:
    """The policy of one kind of slot, for vanilla jobs or for the others."""

    def __init__(self, config: Config, shape: SlotShape, is_vanilla: bool, now: int) -> None:
        self.config = config
        self.evaluator = evaluator_for(config, now)
        self.knobs: dict[str, KnobExpression] = {}  # by the attribute that holds each
        self._certainties: dict[str, Certainty] = {}
        with watching(config):
            policy = SlotPolicy(config, shape)
        with watching(config) as reads:
            self.interval = max(config.integer("POLLING_INTERVAL", 5), 1)
        self.certainty = reads.certainty
        forms = [f"{name}_VANILLA" for name in _BY_UNIVERSE if is_vanilla]
        for name in (*_BY_UNIVERSE, *forms, *_OF_A_HOLD, *_TIMES):
            with watching(config) as reads:
                knob = knob_expression(config, policy.knob(name))
            self._certainties[name] = reads.own
            if knob is not None and (knob.node is not None or knob.is_unknown):
                self.knobs[name] = knob
        self._published = {each.name: each.text.text for each in policy.settings.values() if each.listed_in}
        self.triggers = lru_cache(maxsize=None)(self._triggers)
        wants = self.test_of("WANT_SUSPEND")
        self.preempt = self._trigger("PREEMPT", PolicyAction.RETIRE)
        self._unmasked = self._trigger("PREEMPT", PolicyAction.RETIRE, f"!({wants})")
        self._suspend = self._trigger("SUSPEND", PolicyAction.SUSPEND, wants)
        self._continue = self._trigger("CONTINUE", PolicyAction.CONTINUE)
        self.expiry = Trigger(
            self.preempt.name,
            PolicyAction.EVICT,
            "startd",
            _IS_DUE,
            self.evaluator,
            self.preempt.knob,
            certainty=self._rests_on(*_TIMES),
        )

    def test_of(self, name: str) -> str:
        """Return an expression that is true if the startd takes a knob as true, and otherwise false."""
        if f"{name}_VANILLA" not in self.knobs:
            return f"(!MY.{name}) =?= false"
        return f"ifThenElse(isBoolean(!MY.{name}_VANILLA), !MY.{name}_VANILLA, !MY.{name}) =?= false"

    def _rests_on(self, *names: str) -> Certainty:
        forms = (form for name in names for form in (name, f"{name}_VANILLA"))
        return Certainty.joined(self._certainties.get(form, CERTAIN) for form in forms)

    def _trigger(self, name: str, action: PolicyAction, guard: str = "") -> Trigger:
        knob = self.knobs.get(name)
        # The guard goes last, so that an unknown in it casts no doubt while the knob is false.
        test = " && ".join(filter(None, (self.test_of(name), guard)))
        return Trigger(
            knob.knob if knob else name,
            action,
            "startd",
            test,
            self.evaluator,
            knob,
            vanilla_knob=self.knobs.get(f"{name}_VANILLA"),
            certainty=self._rests_on(name, *(["WANT_SUSPEND"] if guard else [])),
            shown=knob.node if knob else None,
        )

    def _triggers(self, activity: str, is_retiring: bool) -> list[Trigger]:
        """Return what the startd asks in an activity, in order."""
        if activity == PAUSED:
            return [self.expiry if is_retiring else self.preempt, self._continue]
        return [self.expiry if is_retiring else self._unmasked, self._suspend]

    def configured(self, slot: Ad) -> Ad:
        """Return the slot's ad with the policy, which a startd keeps to itself, added."""
        ad = slot.copy()
        for name, text in {**self._published, **_DERIVED}.items():
            ad.set(name, text)
        for name, knob in self.knobs.items():
            # A fragment that does not set these says less than the ad that advertises them.
            if name not in _TIMES or name not in ad or self.config.is_complete or knob.span.file.editable:
                ad.set(name, knob.text.text if knob.node else hole(hole_labels(knob.text.text)[0]))
        return ad

    def outcome(self, firing: Firing, state: Changes) -> tuple[PolicyAction, PolicyMessage, str, Certainty]:
        """Return what becomes of the job when its retirement ends, with a note on how it is stopped."""
        evaluator, version = self.evaluator.at(firing.time), self.config.version
        unknowns: list[str] = []

        def value(text: str) -> Value:
            found = evaluator.evaluate(parse(text, version), firing.my, firing.target)
            unknowns.extend(found.reasons if isinstance(found, Unknown) else ())
            return found

        is_held = value(self.test_of("WANT_HOLD")) is True
        subcode = value("MY.WANT_HOLD_SUBCODE") if is_held else 0
        certainty = self._rests_on(*_OF_A_HOLD[: 3 if is_held else 1]) | self.config.unknowns.about(unknowns)
        if value("isBoolean(!MY.WANT_VACATE_VANILLA) || isBoolean(!MY.WANT_VACATE)") is False:
            note = "WANT_VACATE is neither true nor false here, so the startd crashes and loses every job"
            return PolicyAction.EVICT, PolicyMessage(), note, certainty | self._rests_on("WANT_VACATE")
        grace, note = value("EffectiveVacateTime"), ""
        if isinstance(is_soft := value(self.test_of("WANT_VACATE")), bool) and is_number(grace):
            note = f"the job has up to {grace} s to exit" if is_soft else "the job is killed at once"
        if is_held:
            reason = value("MY.WANT_HOLD_REASON")
            if isinstance(reason, Unknown):
                reason = " ".join(map(hole, reason.reasons))
            if not (isinstance(reason, str) and reason):
                text = canonical(firing.my.text("WANT_HOLD") or "", version)
                reason = _STOCK_HOLD.format(f"WANT_HOLD = {text}")
            reason = f"Error from {string_in(firing.my, 'Name') or 'the slot'}: {reason}"
            message = PolicyMessage(reason, STARTD_HOLD, int(subcode) if is_number(subcode) else 0)
            return PolicyAction.HOLD, message, note, certainty
        if "WANT_HOLD" in self.knobs and self.knobs["WANT_HOLD"].span.file.editable:
            note = "; ".join(filter(None, ("WANT_HOLD is not true once the slot is retiring", note)))
        message = PolicyMessage("PREEMPT expression evaluated to True", 1011, 0)
        if not behaves(version, "evictions-name-preempt"):
            message = PolicyMessage("", 1005, 0)
        elif state["retiring"] == _INTERRUPTED:
            message = PolicyMessage("Unspecified job interruption", 1005, 0)
        return PolicyAction.EVICT, message, note, certainty


def after_slot_action(state: Changes, action: PolicyAction, now: int) -> Changes:
    """Return the state of a claim after it is suspended, continued or retired. See `claims.py`."""
    timer = "suspended" if state["activity"] == PAUSED else "ran"
    retiring = "yes" if action is PolicyAction.RETIRE else _INTERRUPTED if state["retiring"] else ""
    return {
        **state,
        timer: int(state[timer] or 0) + now - int(state["since"] or 0),
        "since": now,
        "entered": now,
        "activity": PAUSED if action is PolicyAction.SUSPEND else RETIRING if retiring else BUSY,
        "retiring": retiring,
    }
