"""Concurrency limits: how much of each the claimed slots use, and whether one more job fits."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from condorlint.catalog.jobs import LIMIT_NAME
from condorlint.classad.ad import Ad
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.values import Unknown
from condorlint.config.configuration import Config
from condorlint.pool.ad_values import string_in
from condorlint.pool.negotiator.objections import my_reference
from condorlint.pool.negotiator.verdicts import MatchObstacle, Objection
from condorlint.pool.startd.slots import Slot
from condorlint.source.certainty import CERTAIN, Certainty

LIMITS_ATTRIBUTE = "ConcurrencyLimits"
_DEFAULT = "CONCURRENCY_LIMIT_DEFAULT"
_UNLIMITED = 2_308_032.0
_ITEM = re.compile(rf"({LIMIT_NAME})(?::([0-9]+\.?[0-9]*|\.[0-9]+)?.*)?", re.ASCII)


def _amounts(text: str) -> Iterator[tuple[str, float]]:
    """Yield each valid limit of a list such as `db, matlab:2`, with how much of it is taken."""
    for item in text.lower().replace(",", " ").split():
        if match := _ITEM.fullmatch(item):
            yield match[1], float(match[2] or 0) or 1.0


class ConcurrencyLimits:
    def __init__(self, slots: Sequence[Slot], config: Config, evaluator: Evaluator) -> None:
        self._config = config
        self._evaluator = evaluator
        self._in_use: dict[str, float] = defaultdict(float)
        for slot in slots:
            for attribute in (LIMITS_ATTRIBUTE, f"Preempting{LIMITS_ATTRIBUTE}"):
                for name, amount in _amounts(string_in(slot.ad, attribute) or ""):
                    self._in_use[name] += amount

    def objections(self, job: Ad, slot: Slot) -> tuple[tuple[Objection, ...], Certainty]:
        """Return each limit that the job would exceed, and the doubts. Its list may depend on the slot."""
        config, found = self._config, []
        listed = self._evaluator.evaluate(my_reference(LIMITS_ATTRIBUTE), job, slot.ad)
        certainty = config.unknowns.about(listed.reasons) if isinstance(listed, Unknown) else CERTAIN
        for name, amount in _amounts(listed if isinstance(listed, str) else ""):
            own = f"{name.upper()}_LIMIT"
            if not config.is_set(own):
                certainty |= config.doubts.undefined(own, None)
            of_set = [f"{_DEFAULT}_{name.upper().rpartition('.')[0]}"] if "." in name else []
            knob = next((each for each in (own, *of_set) if config.value(each)), _DEFAULT)
            used, most = self._in_use.get(name, 0), config.real(knob, _UNLIMITED)
            if used + amount > most:
                clause = f"{name}: {used:g} in use and {amount:g} more pass the limit of {most:g}"
                span = config.value(knob).span()
                found.append(Objection(MatchObstacle.CONCURRENCY_LIMIT, clause, holder=knob, span=span))
        return tuple(found), certainty
