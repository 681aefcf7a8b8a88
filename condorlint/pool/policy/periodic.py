"""The periodic policy of a job, as the schedd or the shadow evaluates it.

The schedd loses a reason that holds a double quote.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.hold_codes import JOB_POLICY, SYSTEM_POLICY, UNDEFINED_POLICY, USER_HOLD
from condorlint.catalog.jobs import COMPLETED, HELD, RUNNING, SUSPENDED
from condorlint.catalog.switches import behaves
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.expression import try_to_parse
from condorlint.classad.tree import Node
from condorlint.classad.unparser import unparse
from condorlint.classad.values import Unknown, Value
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.knob_expression import KnobExpression, knob_expression
from condorlint.pool.policy.onsets import as_stored
from condorlint.pool.policy.trends import is_number
from condorlint.pool.policy.triggers import Firing, PolicyAction, PolicyMessage, Trigger
from condorlint.pool.startd.advertised import canonical
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.files import Span
from condorlint.source.holes import has_hole, hole

_VACATED = 1000
_DURATIONS = {46: "job", 47: "execute"}
_OWN_KEYS = (
    "allowedjobduration", "allowedexecuteduration", "periodicvacate", "timerremove", "periodichold",
    "periodicrelease", "periodicremove",
)  # fmt: skip
# The upload of a checkpoint starts the clock again.
_EXECUTED_TOO_LONG = (
    "JobCurrentStartExecutingDate >= ShadowBday && ifThenElse("
    "(TransferOutFinished > JobCurrentStartExecutingDate) =?= true, "
    "time() - TransferOutFinished > AllowedExecuteDuration, "
    "time() - JobCurrentStartExecutingDate > AllowedExecuteDuration)"
)
_TIMER_IS_SET = "isInteger(TimerRemove) || isReal(TimerRemove) || isBoolean(TimerRemove)"


class PolicyRemark(NamedTuple):
    """Why a part of the policy is not asked, or something else that bears on the answer."""

    text: str
    span: Span | None = None


class PeriodicPolicy:
    def __init__(self, config: Config, daemon: str, now: int) -> None:
        """`config` is what `daemon`, the schedd or the shadow, reads."""
        self.config, self.daemon = config, daemon
        self.evaluator = evaluator_for(config, now)
        self.ignored: list[PolicyRemark] = []
        self._version = config.version
        with watching(config) as reads:
            self.interval = config.integer("PERIODIC_EXPR_INTERVAL", 60)
            self.is_off = self.interval <= 0 and daemon == "schedd"
            if self.interval <= 0:  # The shadow still looks when the starter reports.
                self.interval = max(config.integer("STARTER_UPDATE_INTERVAL", 300), 1)
        self._general = reads.certainty
        with watching(config) as reads:
            has_limit = behaves(self._version, "releases-can-be-limited")
            self.max_releases = config.integer("SYSTEM_MAX_RELEASES", -1) if has_limit else -1
        self._of_lists = {PolicyAction.RELEASE: reads.own}
        self.system = {
            action: list(self._system(action))
            for action in (PolicyAction.HOLD, PolicyAction.RELEASE, PolicyAction.REMOVE)
        }
        self._own = {each.name.lower(): each for each in self._of_the_job()}
        self._unset_timer = Trigger(
            "TimerRemove",
            PolicyAction.HOLD,
            daemon,
            f"!({_TIMER_IS_SET})",
            self.evaluator,
            code=UNDEFINED_POLICY,
            shown=self._node("TimerRemove"),
        )
        self._order = lru_cache(maxsize=None)(self._in_order)

    def _system(self, action: PolicyAction) -> Iterator[Trigger]:
        base, config = f"SYSTEM_PERIODIC_{action.name}", self.config
        with watching(config) as reads:
            names = {word.text.upper(): word.text for word in config.words(f"{base}_NAMES")}
        self._of_lists[action] = self._of_lists.get(action, CERTAIN) | reads.own
        named = [f"{base}_{name}" for key, name in names.items() if key != "NAMES" and not has_hole(name)]
        for name in (*named, base):
            with watching(config) as reads:
                knob = knob_expression(config, name)
            if knob is not None and knob.node is not None:
                yield Trigger(
                    name,
                    action,
                    self.daemon,
                    knob.node,
                    self.evaluator,
                    knob,
                    certainty=reads.own,
                    code=SYSTEM_POLICY,
                )
                continue
            self._of_lists[action] |= reads.own | config.unknowns.within(knob.text.text if knob else "")
            if knob is not None and not knob.is_unknown:
                self.ignored.append(PolicyRemark(f"{name} does not parse, so it is skipped", knob.span))

    def _of_the_job(self) -> Iterator[Trigger]:
        hold, remove = PolicyAction.HOLD, PolicyAction.REMOVE
        yield self._job_trigger("AllowedJobDuration", hold, "time() - ShadowBday >= AllowedJobDuration", 46)
        yield self._job_trigger("AllowedExecuteDuration", hold, _EXECUTED_TOO_LONG, 47)
        if behaves(self._version, "periodic-vacate"):
            yield self._job_trigger("PeriodicVacate", PolicyAction.VACATE, "PeriodicVacate", _VACATED)
        yield self._job_trigger("TimerRemove", remove, "TimerRemove >= 0 && TimerRemove < time()")
        for action in self.system:
            name = f"Periodic{action.name.title()}"
            yield self._job_trigger(name, action, name)

    def _job_trigger(self, name: str, action: PolicyAction, test: str, code: int = JOB_POLICY) -> Trigger:
        return Trigger(name, action, self.daemon, test, self.evaluator, code=code)

    def triggers(self, job: Ad, status: int) -> tuple[list[Trigger], Certainty]:
        """Return what is asked about a job, in order, and what that list rests on."""
        texts = job.texts(_OWN_KEYS)
        has = tuple([text is not None and text != "false" for text in texts])
        stalls = texts[3] is not None and self.daemon == "schedd" and self.has_unset_timer(job)
        return self._order(status, has, status == HELD and not self.bars_release(job), stalls)

    def has_unset_timer(self, job: Ad) -> bool:
        return "TimerRemove" in job and self.evaluator.evaluate(self._unset_timer.condition, job) is True

    def bars_release(self, job: Ad) -> str:
        """Return why no expression can release a held job, or an empty string."""
        if job.text("HoldReasonCode") == str(USER_HOLD):
            return "a job that was held with condor_hold is never released by policy"
        if self.max_releases != -1:
            holds = _integer(self.evaluator.evaluate(self._node("NumHolds"), job))
            if holds >= self.max_releases:
                return f"NumHolds is {holds}, and a release needs it below SYSTEM_MAX_RELEASES"
        return ""

    def _in_order(
        self, status: int, has: tuple[bool, ...], may_release: bool, stalls: bool
    ) -> tuple[list[Trigger], Certainty]:
        if self.is_off or stalls:
            return [], self._general
        own = {key: [self._own[key]] if on and key in self._own else [] for key, on in zip(_OWN_KEYS, has)}
        order = [each for key in _OWN_KEYS[:3] for each in own[key] if status in (RUNNING, SUSPENDED)]
        if own["timerremove"] and self.daemon == "shadow":
            order.append(self._unset_timer)
        order += own["timerremove"]
        asked = {PolicyAction.HOLD: status not in (HELD, COMPLETED), PolicyAction.RELEASE: may_release}
        certainty = self._general
        for action, triggers in self.system.items():
            if asked.get(action, True):
                order += [*own[f"periodic{action.value}"], *triggers]
            if asked.get(action, True) or (status == HELD and action is PolicyAction.RELEASE):
                certainty |= self._of_lists[action]
        return order, certainty

    def message(self, firing: Firing) -> tuple[PolicyMessage, Certainty]:
        trigger, job = firing.trigger, as_stored(firing.my)
        evaluator = self.evaluator.at(firing.time)
        if trigger.code in _DURATIONS:
            limit = _short_time(_integer(evaluator.evaluate(self._node(trigger.name), job)))
            text = f"The job exceeded allowed {_DURATIONS[trigger.code]} duration of {limit}"
            return PolicyMessage(text, trigger.code, 0), CERTAIN
        has_codes = trigger.action in (PolicyAction.HOLD, PolicyAction.VACATE)
        with watching(self.config) as reads:
            reason = evaluator.evaluate(self._extra(trigger, "Reason"), job)
            subcode = evaluator.evaluate(self._extra(trigger, "SubCode"), job) if has_codes else 0
        labels = [label for each in (reason, subcode) if isinstance(each, Unknown) for label in each.reasons]
        if isinstance(reason, Unknown):
            reason = " ".join(map(hole, reason.reasons))
        text = reason if isinstance(reason, str) and reason else self._stock_reason(trigger, job)
        message = PolicyMessage(text, trigger.code, _integer(subcode)) if has_codes else PolicyMessage(text)
        if self.daemon == "schedd" and trigger.action is not PolicyAction.REMOVE and '"' in text:
            message = message._replace(reason=None, lost_reason=text)
        unknown = self.config.unknowns.about(labels)
        return message, reads.own | (unknown if isinstance(subcode, Unknown) else unknown.as_marks())

    def _extra(self, trigger: Trigger, part: str) -> Node:
        """Return the expression of a trigger's reason or subcode. HTCondor ignores what follows it."""
        if trigger.knob is None:
            return self._node("undefined" if trigger.name == "TimerRemove" else trigger.name + part)
        return self._node(self.config.value(f"{trigger.name}_{part.upper()}").text)

    def _node(self, text: str) -> Node:
        node = try_to_parse(text, self._version, prefix=True)[0]
        return node or (tree.Hole(0, len(text), text) if has_hole(text) else self._node("undefined"))

    def _stock_reason(self, trigger: Trigger, job: Ad) -> str:
        if trigger.knob is None:
            source, text = (
                f"job attribute {trigger.name}",
                canonical(job.text(trigger.name) or "", self._version),
            )
        else:
            source = f"system macro SYSTEM_PERIODIC_{trigger.action.name}"
            text = unparse(trigger.condition)
        value = "UNDEFINED" if trigger.code == UNDEFINED_POLICY else "TRUE"
        return f"The {source} expression '{text}' evaluated to {value}"


def ignored_vacates(config: Config) -> list[KnobExpression]:
    """Return SYSTEM_PERIODIC_VACATE and its named forms, which HTCondor loads and never asks."""
    base = "SYSTEM_PERIODIC_VACATE"
    with watching(config):
        names = [base, *(f"{base}_{word.text}" for word in config.words(f"{base}_NAMES"))]
        found = (knob_expression(config, name) for name in names)
        return [each for each in found if each is not None and each.text.text.lower() not in ("false", "0")]


def _integer(value: Value) -> int:
    return int(value) if is_number(value) else 0


def _short_time(seconds: int) -> str:
    """Return `days+hh:mm:ss` without its leading zeros, down to `mm:ss`."""
    days, hours, rest = seconds // 86400, seconds // 3600 % 24, f"{seconds // 60 % 60:02}:{seconds % 60:02}"
    if seconds < 0:
        return "[?????]"
    return f"{days}+{hours:02}:{rest}" if days else f"{hours}:{rest}" if hours else rest
