"""The conditions on which a daemon acts, and the search for the one that is true first."""

from __future__ import annotations

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse
from condorlint.classad.tree import Node
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import KnobExpression
from condorlint.pool.policy.onsets import RANDOM, SAMPLED, OnsetFinder
from condorlint.pool.policy.trends import is_number
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind


class PolicyAction(Enum):
    """In the order of the harm that they do."""

    REMOVE = "remove"
    EVICT = "evict"
    VACATE = "vacate"
    HOLD = "hold"
    SUSPEND = "suspend"
    RELEASE = "release"
    RETIRE = "retire"  # The job runs on, until it is evicted or held.
    CONTINUE = "continue"

    __hash__ = object.__hash__  # Enum's own is slow, and every job of a queue is counted by its action.


# The others are only steps of a timeline.
JOB_ACTIONS = tuple(each for each in PolicyAction if each not in (PolicyAction.RETIRE, PolicyAction.CONTINUE))


class Trigger:
    """A condition on which one daemon takes one action."""

    def __init__(
        self,
        name: str,
        action: PolicyAction,
        daemon: str,
        condition: Node | str,
        evaluator: Evaluator,
        knob: KnobExpression | None = None,
        *,
        vanilla_knob: KnobExpression | None = None,
        certainty: Certainty = CERTAIN,
        code: int | None = None,
        shown: Node | None = None,
    ) -> None:
        self.name = name  # a knob, or an attribute of the job
        self.action = action
        self.daemon = daemon  # schedd, shadow or startd
        self.condition = parse(condition, evaluator.version) if isinstance(condition, str) else condition
        self.evaluator = evaluator
        self.knob = knob  # None if the job brings the condition
        self.vanilla_knob = vanilla_knob  # It replaces `knob` where it is true or false.
        self.certainty = certainty  # of the knob's text
        self.code = code
        self.shown = shown or self.condition  # the part that explains the action
        self._finders: dict[int, OnsetFinder] = {}

    def finder(self, status: int) -> OnsetFinder:
        """Each JobStatus has its own, since most conditions read other attributes in each."""
        if status not in self._finders:
            self._finders[status] = OnsetFinder(self.evaluator, self.condition)
        return self._finders[status]


class PolicyMessage(NamedTuple):
    """What the user is told. A field is None where HTCondor sets none."""

    reason: str | None = None
    code: int | None = None
    subcode: int | None = None
    lost_reason: str | None = None  # the text that the schedd fails to store


class Firing(NamedTuple):
    """A trigger that is true at `time`, with the ads that it is evaluated in."""

    trigger: Trigger
    time: int
    my: Ad
    target: Ad | None
    knob: KnobExpression | None  # the form that decides here

    @classmethod
    def of(cls, trigger: Trigger, time: int, my: Ad, target: Ad | None) -> Firing:
        form = trigger.vanilla_knob
        decides = form is not None and is_number(form.value(trigger.evaluator.at(time), my, target))
        return cls(trigger, time, my, target, form if decides else trigger.knob)

    @property
    def name(self) -> str:
        return self.trigger.name if self.knob is None else self.knob.knob


class Race:
    """Finds the trigger that is true first. Of those that are true together, the first to enter wins."""

    __slots__ = ("_doubts", "_end", "_general", "winner")

    def __init__(self, end: int) -> None:
        self._end = end
        self._general = CERTAIN
        self._doubts: list[tuple[int, Certainty]] = []
        self.winner: Firing | None = None

    def enter(
        self, triggers: Iterable[Trigger], config: Config, status: int, start: int, my: Ad, target: Ad | None
    ) -> None:
        for trigger in triggers:
            if start > self._end:
                return
            time, unknowns = trigger.finder(status).find(my, target, start, self._end)
            if trigger.certainty is not CERTAIN:
                self._doubts.append((start, trigger.certainty))
            for since, label in unknowns:
                self._doubts.append((since, _doubt(label, trigger, config)))
            if time is not None:
                self.winner, self._end = Firing.of(trigger, time, my, target), time - 1

    def rest_on(self, certainty: Certainty) -> None:
        self._general |= certainty

    @property
    def certainty(self) -> Certainty:
        """What could have come before the winner."""
        certainty = self._general
        for since, doubt in self._doubts:
            if self.winner is None or since <= self.winner.time:
                certainty |= doubt
        return certainty


def _doubt(label: str, trigger: Trigger, config: Config) -> Certainty:
    remedies = {RANDOM: "write it without random()", SAMPLED: "give a shorter --horizon"}
    if label not in remedies:
        return config.unknowns.about([label])
    span = trigger.knob.span if trigger.knob else None
    return Certainty.of([Doubt(DoubtKind.NOT_MODELLED, f"{label} for {trigger.name}", span, remedies[label])])
