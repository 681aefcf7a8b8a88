"""Ordering the candidates: five levels, of which the first that differs decides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import compress
from operator import attrgetter, eq, itemgetter
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.tree import Node
from condorlint.classad.values import Value, merge_unknowns
from condorlint.config.configuration import Config
from condorlint.config.watching import watching
from condorlint.pool.knob_expression import KnobExpression, knob_expression
from condorlint.pool.negotiator.accounts import single_precision
from condorlint.pool.negotiator.candidates import Examination, SlotExaminer
from condorlint.pool.negotiator.knobs import POST_JOB_RANK, PRE_JOB_RANK, PREEMPTION_RANK, knob_sweep
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.slot_sets import indices_in
from condorlint.pool.negotiator.sweeps import MatchSide, Sweep, Sweeper
from condorlint.pool.negotiator.verdicts import MatchKind, SlotVerdict
from condorlint.source.certainty import CERTAIN, Certainty

JOB_RANK = "Rank"
KIND = "kind"
LEVELS = (PRE_JOB_RANK, JOB_RANK, POST_JOB_RANK, KIND, PREEMPTION_RANK)

_OWN_RANK = my_reference(JOB_RANK)
_MAX_COLUMNS = 24


class Score(NamedTuple):
    number: float  # what is compared; minus infinity ranks lowest
    value: Value | None  # what the expression gave; None where the level has none or does not apply


class Candidate(NamedTuple):
    verdict: SlotVerdict
    scores: tuple[Score, ...]  # one for each of `LEVELS`

    def differs_at(self, other: Candidate) -> str | None:
        """The level that decides between two candidates; None for a tie."""
        for level, own, theirs in zip(LEVELS, self.scores, other.scores):
            if own.number != theirs.number:
                return level
        return None


class SlotChoice(NamedTuple):
    best: list[int]  # the index of the winner, or of all that tie for it
    deciding_level: str | None  # None for a tie, or with no runner-up
    unknowns: list[str]  # the labels of the unknown values among the scores that were compared
    passed_over: list[str]  # those among the other scores
    certainty: Certainty  # of the knobs that were compared


_NO_SCORE = Score(-math.inf, None)
_KIND_SCORES = {kind: Score(number, None) for number, kind in enumerate(MatchKind)}
_NUMBER = attrgetter("number")


class Ranker:
    def __init__(self, examiner: SlotExaminer, config: Config, sweeper: Sweeper) -> None:
        self._examiner = examiner
        self._sweeper = sweeper
        self.knobs: dict[str, KnobExpression] = {}  # by level
        self._of_knobs: dict[str, Certainty] = {}
        for level in (PRE_JOB_RANK, POST_JOB_RANK, PREEMPTION_RANK):
            with watching(config) as reads:
                if knob := knob_expression(config, level):
                    self.knobs[level] = knob
            self._of_knobs[level] = reads.certainty
        self._spread = lru_cache(maxsize=_MAX_COLUMNS)(self._scores_by_slot)

    def choose(self, found: Examination) -> SlotChoice:
        """Narrow the candidates down level by level, without sorting them all."""
        best, deciding, certainty = indices_in(found.candidates), None, CERTAIN
        unknowns: list[str] = []
        passed_over: list[str] = []
        for level in LEVELS if best else ():
            scores, sweep = self._column(level, found)
            doubtful = bool(found.merged) or (sweep is not None and bool(sweep.unknown))
            if doubtful:
                passed_over += _unknowns(scores, indices_in(found.candidates))
            if len(best) == 1:
                continue
            unknowns += _unknowns(scores, best) if doubtful else ()
            if level != PREEMPTION_RANK or not found.kinds[MatchKind.FREE] >> best[0] & 1:
                certainty |= self._of_knobs.get(level, CERTAIN)
            numbers = list(map(_NUMBER, map(scores.__getitem__, best)))
            best = list(compress(best, map(partial(eq, max(numbers)), numbers)))
            deciding = level if len(best) == 1 else None
        return SlotChoice(best, deciding, unknowns, passed_over, certainty)

    def ranked(self, found: Examination, verdicts: Sequence[SlotVerdict]) -> list[Candidate]:
        """Return the candidates, the best first, and equals in the order given."""
        indices = indices_in(found.candidates)
        if not indices:
            return []
        columns = [self._column(level, found)[0] for level in LEVELS]
        numbers = zip(*(map(_NUMBER, map(column.__getitem__, indices)) for column in columns))
        order = [index for _, index in sorted(zip(numbers, indices), key=itemgetter(0), reverse=True)]
        scores = zip(*(map(column.__getitem__, order) for column in columns))
        return list(map(Candidate, map(verdicts.__getitem__, order), scores))

    def evaluation(self, level: str, slot: Ad, job: Ad) -> tuple[Node, Ad, Ad] | None:
        """A level's expression, with the ads that are MY and TARGET in it."""
        if level == JOB_RANK:
            return _OWN_RANK, job, slot
        node = self.knobs[level].node if level in self.knobs else None
        return None if node is None else (node, slot, job)

    def _column(self, level: str, found: Examination) -> tuple[list[Score], Sweep | None]:
        """Return a level's score for each slot, by index. Only those of candidates mean anything."""
        if level == KIND:
            scores = [_KIND_SCORES[MatchKind.FREE]] * len(self._examiner.slots)
            for kind in (MatchKind.RANK, MatchKind.PRIORITY):
                for index in indices_in(found.kinds[kind]):
                    scores[index] = _KIND_SCORES[kind]
            return scores, None
        sweep = self._sweep(level, found)
        scores = self._spread(level, sweep)
        if found.merged and (level == JOB_RANK or level in self.knobs):
            scores = scores.copy()
            for index, verdict in found.merged.items():
                scores[index] = _score(level, self._value(level, verdict.slot.ad, found.job))
        return scores, sweep

    def _sweep(self, level: str, found: Examination) -> Sweep | None:
        examiner = self._examiner
        if level == JOB_RANK:
            return self._sweeper.sweep(_OWN_RANK, MatchSide.JOB, examiner.offered, found.job)
        group = examiner.claimed if level == PREEMPTION_RANK else examiner.offered
        if level not in self.knobs or not found.candidates & group.slots:
            return None
        return knob_sweep(self._sweeper, self.knobs[level], group, found.job)

    def _value(self, level: str, slot: Ad, job: Ad) -> Value:
        evaluator = self._sweeper.evaluator
        if level == JOB_RANK:
            return evaluator.evaluate(_OWN_RANK, job, slot)
        return self.knobs[level].value(evaluator, slot, job)

    def _scores_by_slot(self, level: str, sweep: Sweep | None) -> list[Score]:
        scores = [_NO_SCORE] * len(self._examiner.slots)
        for members, value in zip(sweep.classes.members, sweep.values) if sweep else ():
            score = _score(level, value)
            for index in members:
                scores[index] = score
        return scores


def _score(level: str, value: Value) -> Score:
    if level == JOB_RANK:
        return Score(_number(value, 0), value)
    return Score(single_precision(_number(value, -math.inf)), value)


def _unknowns(scores: Sequence[Score], indices: Sequence[int]) -> tuple[str, ...]:
    return merge_unknowns(scores[index].value for index in indices).reasons


def _number(value: Value, otherwise: float) -> float:
    return float(value) if isinstance(value, (int, float)) and not math.isnan(value) else otherwise
