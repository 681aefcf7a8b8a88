"""The `slots` of a job in JSON. A large pool has millions, so each is pieced together from shared text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from condorlint.catalog.version import Version
from condorlint.classad.unparser import unparse_value
from condorlint.pool.negotiator.matching import SlotDetails
from condorlint.pool.negotiator.ranking import LEVELS, Candidate, Score
from condorlint.pool.negotiator.verdicts import MatchKind, Objection, SlotVerdict
from condorlint.report.explain_match.wording import OBSTACLES, device_facts
from condorlint.report.json_output import optional_place, to_json

_MAX_PIECES = 100_000
_WORDS = {level: to_json(level) for level in (None, *LEVELS)}
_KINDS = {id(None): "null", **{id(kind): f'"{kind.value}"' for kind in MatchKind}}


class SlotLines:
    def __init__(self, version: Version) -> None:
        self._version = version
        self._openings: dict[tuple[str, str | None], str] = {}
        # By identity, since values that print differently can be equal. Each keeps its object alive.
        self._pieces: dict[int, tuple[object, str]] = {}

    def of(self, details: SlotDetails) -> Iterator[str]:
        """Yield each slot as a JSON object: the candidates in order, and then the others."""
        if len(self._pieces) > _MAX_PIECES:
            self._pieces.clear()
        for each in details.candidates:
            ranks = self._ranks(each, details.candidates[0])
            yield f'{self._opening(each.verdict)}, "objections": [], {ranks}}}'
        known = self._pieces.get
        for verdict in details.verdicts:
            if verdict.kind is None:
                pieces = [(known(id(each)) or self._objection(each))[1] for each in verdict.objections]
                yield f'{self._opening(verdict)}, "objections": [{", ".join(pieces)}]}}'

    def _opening(self, verdict: SlotVerdict) -> str:
        slot = verdict.slot
        key = (slot.name, slot.holder)
        opening = self._openings.get(key)
        if opening is None:
            opening = self._openings[key] = to_json({"name": slot.name, "held_by": slot.holder}, None)[:-1]
        evicts = to_json(verdict.evicts, None) if verdict.evicts else "[]"
        return f'{opening}, "kind": {_KINDS[id(verdict.kind)]}, "evicts": {evicts}'

    def _ranks(self, candidate: Candidate, best: Candidate) -> str:
        known = self._pieces.get
        ranks = [
            (known(id(score)) or self._score(level, score))[1]
            for level, score in zip(LEVELS, candidate.scores)
            if score.value is not None
        ]
        return f'"ranks": {{{", ".join(ranks)}}}, "loses_at": {_WORDS[candidate.differs_at(best)]}'

    def _score(self, level: str, score: Score) -> tuple[object, str]:
        assert score.value is not None
        return self._keep(score, f'"{level}": {to_json(unparse_value(score.value, self._version), None)}')

    def _objection(self, objection: Objection) -> tuple[object, str]:
        return self._keep(objection, to_json(objection_json(objection, self._version), None))

    def _keep(self, item: object, text: str) -> tuple[object, str]:
        piece = self._pieces[id(item)] = (item, text)
        return piece


def objection_json(objection: Objection, version: Version) -> dict[str, Any]:
    found: dict[str, Any] = {
        "obstacle": objection.obstacle.value,
        "clause": objection.clause or None,
        "value": unparse_value(objection.value, version),
        "readings": {each.name: unparse_value(each.value, version) for each in objection.readings},
        "in": objection.holder,
        **optional_place(objection.span),
        **scopes_json(OBSTACLES[objection.obstacle][1]),
    }
    if objection.resource:
        found["short_of"] = objection.resource
    if objection.devices:
        found["devices"] = [
            {"clause": each.clause, "fails": device_facts(each, version)} for each in objection.devices
        ]
    return found


def scopes_json(ads: tuple[str, str] | None) -> dict[str, str | None]:
    return dict(zip(("my", "target"), ads or (None, None)))
