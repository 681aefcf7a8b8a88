"""Ordering the candidates: five levels, of which the first that differs decides."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.tree import Node
from condorlint.classad.values import Value
from condorlint.config.configuration import Config
from condorlint.pool.knob_expression import KnobExpression, knob_expression
from condorlint.pool.negotiator.accounts import single_precision
from condorlint.pool.negotiator.knobs import POST_JOB_RANK, PRE_JOB_RANK, PREEMPTION_RANK
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.verdicts import MatchKind, SlotVerdict

JOB_RANK = "Rank"
KIND = "kind"
LEVELS = (PRE_JOB_RANK, JOB_RANK, POST_JOB_RANK, KIND, PREEMPTION_RANK)

_OWN_RANK = my_reference(JOB_RANK)
_KINDS = list(MatchKind)


class Score(NamedTuple):
    number: float  # what is compared; minus infinity ranks lowest
    value: Value | None  # what the expression gave; None where the level has none or does not apply


class Candidate(NamedTuple):
    verdict: SlotVerdict
    scores: tuple[Score, ...]  # one for each of `LEVELS`

    @property
    def numbers(self) -> tuple[float, ...]:
        return tuple(score.number for score in self.scores)

    def differs_at(self, other: Candidate) -> str | None:
        """The level that decides between two candidates; None for a tie."""
        return next((level for level, a, b in zip(LEVELS, self.numbers, other.numbers) if a != b), None)


class Ranker:
    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self._evaluator = evaluator
        found = (knob_expression(config, knob) for knob in (PRE_JOB_RANK, POST_JOB_RANK, PREEMPTION_RANK))
        self.knobs: dict[str, KnobExpression] = {each.knob: each for each in found if each}  # by level

    def ranked(self, verdicts: Sequence[SlotVerdict], job: Ad) -> list[Candidate]:
        """Return the slots that the job could have, the best first, and equals in the order given."""
        candidates = [
            Candidate(each, self._scores(each.slot.ad, each.kind, job)) for each in verdicts if each.kind
        ]
        return sorted(candidates, key=lambda each: each.numbers, reverse=True)

    def evaluation(self, level: str, slot: Ad, job: Ad) -> tuple[Node, Ad, Ad] | None:
        """A level's expression, with the ads that are MY and TARGET in it."""
        if level == JOB_RANK:
            return _OWN_RANK, job, slot
        node = self.knobs[level].node if level in self.knobs else None
        return None if node is None else (node, slot, job)

    def _scores(self, slot: Ad, kind: MatchKind, job: Ad) -> tuple[Score, ...]:
        rank = self._evaluator.evaluate(_OWN_RANK, job, slot)
        return (
            self._knob_score(PRE_JOB_RANK, slot, job),
            Score(_number(rank, 0), rank),
            self._knob_score(POST_JOB_RANK, slot, job),
            Score(_KINDS.index(kind), None),
            Score(-math.inf, None)
            if kind is MatchKind.FREE
            else self._knob_score(PREEMPTION_RANK, slot, job),
        )

    def _knob_score(self, level: str, slot: Ad, job: Ad) -> Score:
        knob = self.knobs.get(level)
        if knob is None:
            return Score(-math.inf, None)
        value = knob.value(self._evaluator, slot, job)
        return Score(single_precision(_number(value, -math.inf)), value)


def _number(value: Value, otherwise: float) -> float:
    return float(value) if isinstance(value, (int, float)) and not math.isnan(value) else otherwise
