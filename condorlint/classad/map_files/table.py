"""Looking a principal up in a map whose includes are already in place."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, Union

from condorlint.classad.map_files.matching import LineMatcher, result_of
from condorlint.classad.map_files.parser import KeyMode, MapEntry, MapGap
from condorlint.classad.patterns import Spend
from condorlint.classad.pcre.scanner import UnsupportedPattern
from condorlint.classad.strings import lower
from condorlint.source.characters import shorten
from condorlint.source.holes import HoleKind, hole_label


class MapLookup(NamedTuple):
    entry: MapEntry | None = None  # the first known line that matches
    result: str = ""  # with its groups filled in
    gaps: tuple[MapGap, ...] = ()  # the unknown stretches before it, any of which may match first


class _LiteralRun(NamedTuple):
    """Lines with no pattern between them. Of several prefixes the longest wins."""

    entries: dict[str, MapEntry]
    by_prefix: bool


_Step = Union[LineMatcher, _LiteralRun, MapGap]


class MapTable:
    def __init__(self, lines: Iterable[MapEntry | MapGap]) -> None:
        self.lines = list(lines)  # in the order in which HTCondor tries them
        self._steps: dict[str, list[_Step]] = {}

    def lines_for(self, method: str) -> list[MapEntry | MapGap]:
        """Return the lines that `method` consults. Its case is ignored, but it has no other spellings."""
        wanted = lower(method)
        return [line for line in self.lines if lower(_method_of(line) or method) == wanted]

    def find(self, method: str, principal: str, spend: Spend | None = None) -> MapLookup:
        """Raises `LimitError` if a pattern takes too long."""
        key = lower(method)
        if key not in self._steps:
            self._steps[key] = _steps(self.lines_for(method))
        gaps: list[MapGap] = []
        for step in self._steps[key]:
            found = _try(step, principal, spend)
            if isinstance(found, MapGap):
                gaps.append(found)
            elif found is not None and found.entry is not None and found.entry.condition is not None:
                tag = found.entry.condition
                gaps.append(MapGap(hole_label(shorten(tag.text), HoleKind.TAG), tag))
            elif found is not None:
                return found._replace(gaps=tuple(gaps))
        return MapLookup(gaps=tuple(gaps))


def _method_of(line: MapEntry | MapGap) -> str | None:
    return line.method if isinstance(line, MapGap) else line.method.text


def _steps(lines: Iterable[MapEntry | MapGap]) -> list[_Step]:
    steps: list[_Step] = []
    run: _LiteralRun | None = None
    for line in lines:
        if isinstance(line, MapGap) or line.is_pattern:
            steps.append(line if isinstance(line, MapGap) else LineMatcher(line))
            run = None
            continue
        by_prefix = line.mode is KeyMode.PREFIXES
        if run is None or run.by_prefix != by_prefix or line.condition is not None:
            steps.append(run := _LiteralRun({}, by_prefix))
        run.entries.setdefault(line.principal.text, line)
        if line.condition is not None:  # A later line for the same key counts if this one is left out.
            run = None
    return steps


def _try(step: _Step, principal: str, spend: Spend | None) -> MapLookup | MapGap | None:
    if isinstance(step, MapGap):
        return step
    if isinstance(step, _LiteralRun):
        if step.by_prefix:
            principal = max(filter(principal.startswith, step.entries), default="")
        entry = step.entries.get(principal)
        return None if entry is None else MapLookup(entry, result_of(entry, (principal,)))
    try:
        groups = step.groups(principal, spend)
    except UnsupportedPattern as problem:
        return MapGap(f"a pattern with {problem}", step.entry.principal.span)
    return None if groups is None else MapLookup(step.entry, result_of(step.entry, groups))
