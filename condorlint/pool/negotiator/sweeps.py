"""Evaluating one expression on many slots: once for each distinct set of the values that it reads."""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple, cast

from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator, Trace
from condorlint.classad.tree import Node
from condorlint.classad.values import UNDEFINED, Unknown, Value, merge_unknowns, truth
from condorlint.pool.negotiator.slot_sets import SlotClasses, SlotGroup, SlotSet, indices_in

_ORDERINGS: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_EXACT = 2**53  # Up to here, an integer compares with a real as it would after conversion.
_MAX_BYTES = 100_000_000  # of the sweeps that are remembered, roughly
_MAX_DIVIDED_CHARS = 600  # A longer expression could nest deeper than the stack allows.
_NO_JOB = Ad()


class MatchSide(Enum):
    """Whose expression it is, and so which ad is MY."""

    SLOT = "slot"
    JOB = "job"

    __hash__ = object.__hash__  # Enum's own is slow.

    def ads(self, slot: Ad, job: Ad | None) -> tuple[Ad | None, Ad | None]:
        """Return MY and TARGET."""
        return (slot, job) if self is MatchSide.SLOT else (job, slot)


class SweepReads(NamedTuple):
    """All that an expression looked up on any slot, by lower-case name."""

    of_slot: frozenset[str]
    of_job: frozenset[str]
    used_clock: bool
    repeatable: bool

    def __or__(self, other: SweepReads) -> SweepReads:
        return SweepReads(
            self.of_slot | other.of_slot,
            self.of_job | other.of_job,
            self.used_clock or other.used_clock,
            self.repeatable and other.repeatable,
        )


NOTHING_READ = SweepReads(frozenset(), frozenset(), False, True)


class Sweep:
    """The value of an expression on each slot of a group."""

    def __init__(
        self,
        classes: SlotClasses,
        values: Sequence[Value],
        reads: SweepReads,
        amount: tree.Reference | None = None,
    ) -> None:
        """`amount` is the slot's attribute, if the expression only compares that with a fixed number."""
        self.amount = amount
        self.classes = classes
        self.values = values  # one for each class
        self.reads = reads

    def value_on(self, index: int) -> Value:
        return self.values[self.classes.number_of[index]]

    @cached_property
    def failing(self) -> SlotSet:
        """Where it is not met as a condition."""
        return self.classes.chosen(
            [each is False or (each is not True and truth(each) is not True) for each in self.values]
        )

    @cached_property
    def true(self) -> SlotSet:
        """Where it is the boolean true, and not just a number that counts as true."""
        return self.classes.chosen([each is True for each in self.values])

    @cached_property
    def undefined(self) -> SlotSet:
        return self.classes.chosen([each is UNDEFINED for each in self.values])

    @cached_property
    def unknown(self) -> SlotSet:
        return self.classes.chosen([type(each) is Unknown for each in self.values])

    @cached_property
    def is_numeric(self) -> bool:
        return all(type(each) in (int, float) and abs(cast(float, each)) < _EXACT for each in self.values)

    def unknowns_on(self, slots: SlotSet) -> tuple[str, ...]:
        """Return the labels of what keeps the value from being known on any of `slots`."""
        unknown = slots & self.unknown
        return merge_unknowns(map(self.value_on, indices_in(unknown))).reasons if unknown else ()


_ByJobTexts = dict[tuple[str, ...], dict[tuple[object, ...], Sweep]]


class Sweeper:
    """Makes sweeps, and gives the same one again for a job that is alike in what was read."""

    def __init__(self, evaluator: Evaluator) -> None:
        self.evaluator = evaluator
        self._known: dict[tuple[Node, SlotGroup, MatchSide, bool], _ByJobTexts] = {}
        self._bytes = 0

    def sweep(self, node: Node, side: MatchSide, group: SlotGroup, job: Ad | None) -> Sweep:
        subject, entry_of = (node, group, side, job is None), (job or _NO_JOB).entries.get
        for keys, sweeps in self._known.get(subject, {}).items():
            if found := sweeps.get(tuple(map(entry_of, keys))):
                return found
        found = self._from_parts(node, side, group, job) or self._evaluated(node, side, group, job)
        if found.reads.repeatable:
            self._bytes += 2_000 + 16 * len(found.values) + len(group.ads) // 2
            if self._bytes > _MAX_BYTES:
                self._known, self._bytes = {}, 0
            keys = tuple(sorted(found.reads.of_job))
            self._known.setdefault(subject, {}).setdefault(keys, {})[tuple(map(entry_of, keys))] = found
        return found

    def _evaluated(self, node: Node, side: MatchSide, group: SlotGroup, job: Ad | None) -> Sweep:
        """Evaluate on one slot of each class, and divide the classes until they agree in all that is read."""
        values: dict[int, Value] = {}
        reads = NOTHING_READ
        while True:
            classes = group.alike_in(reads.of_slot) if reads.repeatable else group.singly
            fresh = [members[0] for members in classes.members if members[0] not in values]
            if not fresh:
                return Sweep(classes, [values[members[0]] for members in classes.members], reads)
            seen = _ReadLog(job)
            for index in fresh:
                ad = group.ads[index]
                values[index] = seen.add(self.evaluator.trace(node, *side.ads(ad, job)), ad)
            reads |= seen.reads

    def _from_parts(self, node: Node, side: MatchSide, group: SlotGroup, job: Ad | None) -> Sweep | None:
        """Spare the evaluator the usual tests of a resource, whose amount differs on every slot."""
        node = tree.without_parentheses(node)
        if not isinstance(node, tree.Chain) or len(node.operands) != 2 or len(group.indices) < 2:
            return None
        sign = node.operators[0]
        if (sign != "||" and sign not in _ORDERINGS) or node.end - node.start > _MAX_DIVIDED_CHARS:
            return None
        left = self.sweep(node.operands[0], side, group, job)
        if sign == "||" and not (len(left.values) == 1 and left.values[0] is False):
            return None
        right = self.sweep(node.operands[1], side, group, job)
        if sign == "||":
            is_boolean = all(type(each) is bool for each in right.values)
            return Sweep(right.classes, right.values, left.reads | right.reads) if is_boolean else None
        return _compared(left, node, right)


def _compared(left: Sweep, node: tree.Chain, right: Sweep) -> Sweep | None:
    """Compare numbers, if those on one side are the same for every slot."""
    if not (left.is_numeric and right.is_numeric):
        return None
    reads, test = left.reads | right.reads, _ORDERINGS[node.operators[0]]
    amounts = [each if isinstance(each, tree.Reference) else None for each in node.operands]
    if len(left.values) == 1:
        fixed = left.values[0]
        return Sweep(right.classes, [test(fixed, each) for each in right.values], reads, amounts[1])
    if len(right.values) == 1:
        fixed = right.values[0]
        return Sweep(left.classes, [test(each, fixed) for each in left.values], reads, amounts[0])
    return None


class _ReadLog:
    def __init__(self, job: Ad | None) -> None:
        self._job = job
        self._of_slot: set[str] = set()
        self._of_job: set[str] = set()
        self._used_clock = False
        self._repeatable = True

    def add(self, trace: Trace, slot: Ad) -> Value:
        for owner, name in trace.reads:
            if owner is slot:
                self._of_slot.add(name)
            elif owner is self._job:
                self._of_job.add(name)
        self._used_clock |= trace.used_clock
        self._repeatable &= trace.repeatable
        return trace.value

    @property
    def reads(self) -> SweepReads:
        return SweepReads(
            frozenset(self._of_slot), frozenset(self._of_job), self._used_clock, self._repeatable
        )
