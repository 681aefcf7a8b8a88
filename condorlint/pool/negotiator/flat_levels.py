"""Ranking expressions that give every candidate the same value, and why they do."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple

from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator, Trace
from condorlint.classad.references import references
from condorlint.classad.tree import BUILT_IN_NAMES
from condorlint.classad.values import Unknown, Value
from condorlint.pool.negotiator.ranking import JOB_RANK, LEVELS, Candidate, Ranker


class FlatLevelCause(Enum):
    CONSTANT = "constant"  # It reads no attribute.
    JOB_ONLY = "job-only"  # It reads nothing but the waiting job.
    UNDEFINED = "undefined"  # It reads what no candidate has.
    PRECISION = "precision"  # The values differ by less than a 32-bit float can hold.
    ALIKE = "alike"  # The candidates do not differ in what it reads.


class FlatLevel(NamedTuple):
    level: str
    value: Value  # on the best candidate
    slots: int  # how many it was evaluated for
    why: FlatLevelCause
    names: tuple[str, ...] = ()  # the attributes that `why` is about


def flat_levels(
    candidates: Sequence[Candidate], job: Ad, ranker: Ranker, evaluator: Evaluator
) -> Iterator[FlatLevel]:
    for index, level in enumerate(LEVELS):
        scored = (each for each in candidates if each.scores[index].value is not None)
        first = next(scored, None)
        if first is None or any(each.scores[index].number != first.scores[index].number for each in scored):
            continue
        scores = [each.scores[index] for each in candidates if each.scores[index].value is not None]
        is_known = not any(isinstance(score.value, Unknown) for score in scores)
        if len(scores) < 2 or not is_known:
            continue
        value = scores[0].value
        assert value is not None
        if len({score.value for score in scores if isinstance(score.value, (int, float))}) > 1:
            yield FlatLevel(level, value, len(scores), FlatLevelCause.PRECISION)
        else:
            yield FlatLevel(
                level, value, len(scores), *_cause(level, first.verdict.slot.ad, job, ranker, evaluator)
            )


def _cause(
    level: str, slot: Ad, job: Ad, ranker: Ranker, evaluator: Evaluator
) -> tuple[FlatLevelCause, tuple[str, ...]]:
    evaluation = ranker.evaluation(level, slot, job)
    if evaluation is None:
        return FlatLevelCause.CONSTANT, ()
    trace = evaluator.trace(*evaluation)
    spellings = {use.name.lower(): use.name for use in references(evaluation[0])}

    def spelt(keys: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            spellings.get(key) or (slot.entries.get(key) or job.entries.get(key) or (key,))[0] for key in keys
        )

    of_job = [key for key in _attributes_read(trace, job) if level != JOB_RANK or key != JOB_RANK.lower()]
    of_slot = [
        key for key in _attributes_read(trace, slot) if key in slot or key not in of_job or key not in job
    ]
    lacking = [key for key in of_slot if key not in slot]
    if lacking and (lacking == of_slot or not isinstance(trace.value, (int, float))):
        return FlatLevelCause.UNDEFINED, spelt(lacking)
    if of_slot:
        return FlatLevelCause.ALIKE, spelt([key for key in of_slot if key in slot])
    return (FlatLevelCause.JOB_ONLY, spelt(of_job)) if of_job else (FlatLevelCause.CONSTANT, ())


def _attributes_read(trace: Trace, ad: Ad) -> list[str]:
    return [
        key for key in trace.names_read(ad) if key not in BUILT_IN_NAMES and key not in ("target", "other")
    ]
