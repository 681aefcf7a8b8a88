"""The first second at which a condition is true, remembered for the jobs that differ only in their dates."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Node
from condorlint.classad.values import Unknown
from condorlint.pool.policy.clock import END_OF_TIME, Stretch, date_in, stretch_at
from condorlint.pool.policy.trends import edge, is_number

RANDOM = "what random() draws"
SAMPLED = "the times between those that were tried"
_MAX_KINDS = 4_096  # of job, by the values that the condition reads
_MAX_PHASES = 24  # for each kind
_SHORT = 60
_MAX_SHORT_STEPS = 130
_MAX_STEPS = 4_000


def as_stored(job: Ad) -> Ad:
    """Return the job without ServerTime, which condor_q adds and no daemon has."""
    if "ServerTime" in job:
        job = job.copy()
        job.delete("ServerTime")
    return job


class Onset(NamedTuple):
    time: int | None  # None if it is not true up to the end of the search
    unknowns: tuple[tuple[int, str], ...] = ()  # each from the time at which it might make it true


class _Phase(NamedTuple):
    is_true: bool
    unknowns: tuple[str, ...]
    ages: list[tuple[str, int, int]]  # It lasts while the time since each anchor is in its range.


class _Kind:
    """What is known of the jobs that have the same values."""

    __slots__ = ("onsets", "phases")

    def __init__(self) -> None:
        self.phases: deque[_Phase] = deque(maxlen=_MAX_PHASES)
        self.onsets: dict[tuple[int, int], Onset] = {}  # of long searches that no date of the job affects


class OnsetFinder:
    """Searches one condition. It counts as true if it is a number whose integer part is not zero."""

    def __init__(self, evaluator: Evaluator, node: Node) -> None:
        self._evaluator, self._node = evaluator, node
        self._keys: tuple[str, ...] = ()
        self._kinds: dict[Sequence[str | None], _Kind] = {}

    def find(self, my: Ad, target: Ad | None, start: int, end: int) -> Onset:
        """Search from `start` to `end`, both included. Nothing is remembered where there is a `target`."""
        kind = self._kinds.get(tuple(my.texts(self._keys))) if target is None else None
        if kind is not None and kind.onsets and (start, end) in kind.onsets:
            return kind.onsets[start, end]
        found, is_shared = self._search(kind, my, target, start, end)
        if is_shared and kind is not None and len(kind.onsets) < _MAX_PHASES:
            kind.onsets[start, end] = found
        return found

    def _search(
        self, kind: _Kind | None, my: Ad, target: Ad | None, start: int, end: int
    ) -> tuple[Onset, bool]:
        """Also return whether the search was long, and would be the same for a job with other dates."""
        unknowns: dict[str, int] = {}
        when = false_until = start
        ages: list[tuple[str, int, int]] = []
        steps = short_steps = 0
        while when <= end:
            phase, until = (kind and _recalled(kind, my, when)) or self._learnt(my, target, when)
            ages += phase.ages
            if phase.is_true:
                break
            for label in phase.unknowns:
                unknowns.setdefault(label, when)
            steps += 1
            short_steps += until - when < _SHORT
            false_until = until
            if (short_steps > _MAX_SHORT_STEPS or steps > _MAX_STEPS) and until < end:
                unknowns.setdefault(SAMPLED, when)
                until = min(max(until, when + (when - start) // 16), end)
            when = until
        if false_until < when <= end:
            when = edge(lambda time: self._learnt(my, target, time)[0].is_true, when, false_until, when)
        found = Onset(when if when <= end else None, tuple(zip(unknowns.values(), unknowns)))
        return found, steps > _MAX_PHASES and not unknowns and not any(each[0] for each in ages)

    def _learnt(self, my: Ad, target: Ad | None, when: int) -> tuple[_Phase, int]:
        stretch = stretch_at(self._evaluator, self._node, as_stored(my), target, when)
        phase = _phase_of(stretch, my)
        if target is None and stretch.is_repeatable:
            if not stretch.reads.issubset(self._keys):
                self._keys, self._kinds = tuple(stretch.reads.union(self._keys)), {}
            if len(self._kinds) >= _MAX_KINDS:
                self._kinds = {}
            self._kinds.setdefault(tuple(my.texts(self._keys)), _Kind()).phases.append(phase)
        return phase, min((each.until for each in stretch.bounds), default=END_OF_TIME)


def _phase_of(stretch: Stretch, my: Ad) -> _Phase:
    ages = []
    for anchor, since, until in stretch.bounds:
        date = date_in(my.text(anchor)) or 0
        ages.append((anchor, since - date, until - date))
    value = stretch.value
    if stretch.is_random or isinstance(value, Unknown):
        return _Phase(False, value.reasons if isinstance(value, Unknown) else (RANDOM,), ages)
    return _Phase(is_number(value) and abs(value) >= 1, (), ages)


def _recalled(kind: _Kind, my: Ad, when: int) -> tuple[_Phase, int] | None:
    last_anchor, date = None, None
    for phase in kind.phases:
        until = END_OF_TIME
        for anchor, youngest, beyond in phase.ages:
            if anchor != last_anchor:
                last_anchor, date = anchor, date_in(my.text(anchor)) if anchor else 0
            if date is None or not youngest <= when - date < beyond:
                break
            until = min(until, date + beyond)
        else:
            return phase, until
    return None
