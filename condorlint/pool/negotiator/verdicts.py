"""What the negotiator makes of one slot for one job."""

from __future__ import annotations

import math
from enum import Enum
from typing import NamedTuple, cast

from condorlint.classad.explain import AttributeValue
from condorlint.classad.values import Value
from condorlint.pool.startd.slots import Slot
from condorlint.source.files import Span


class MatchKind(Enum):
    """How a job could get a slot, from the least preferred way to the most."""

    PRIORITY = "priority"
    RANK = "rank"
    FREE = "free"


class MatchObstacle(Enum):
    """What can keep a job from a slot, in the order in which the negotiator tests it."""

    SLOT_CONSTRAINT = "slot-constraint"
    NO_PREEMPTION = "no-preemption"
    RETIRING = "retiring"
    PART_OF_MACHINE = "part-of-machine"  # a dynamic slot, under ALLOW_PSLOT_PREEMPTION
    CONSUMPTION = "consumption"
    SLOT_REQUIREMENTS = "slot-requirements"
    JOB_REQUIREMENTS = "job-requirements"
    SAME_SUBMITTER = "same-submitter"
    PREEMPTION_REQUIREMENTS = "preemption-requirements"
    EQUAL_RANK = "equal-rank"  # no obstacle by itself, but it leaves only preemption by priority
    LOWER_RANK = "lower-rank"
    CONCURRENCY_LIMIT = "concurrency-limit"
    GROUP_QUOTA = "group-quota"


class DeviceComparison(NamedTuple):
    name: str  # the left side as it is written, such as `Capability`
    left: Value
    operator: str
    right: Value


class DeviceMiss(NamedTuple):
    """A clause of RequireGPUs that a device fails."""

    clause: str
    comparison: DeviceComparison | None = None

    @property
    def gap(self) -> float:
        """How far a number falls short; infinite for any other miss."""
        if self.comparison is None:
            return math.inf
        _, left, _, right = self.comparison
        is_numeric = isinstance(left, (int, float)) and isinstance(right, (int, float))
        return abs(cast(float, left) - cast(float, right)) if is_numeric else math.inf


class Objection(NamedTuple):
    obstacle: MatchObstacle
    clause: str = ""  # the part of an expression that decides
    value: Value = False  # of the clause; with an unknown one, the slot may be a candidate after all
    readings: tuple[AttributeValue, ...] = ()
    holder: str | None = None  # the knob or attribute that has the clause
    span: Span | None = None  # where the configuration has it
    resource: str | None = None  # what the slot has too little of, if that is why the clause fails
    devices: tuple[DeviceMiss, ...] = ()


class SlotVerdict(NamedTuple):
    slot: Slot  # as the negotiator's expressions see it
    kind: MatchKind | None  # None for a slot that the job cannot have
    objections: tuple[Objection, ...] = ()
    evicts: tuple[str, ...] = ()  # the dynamic slots that a partitionable one would take back
