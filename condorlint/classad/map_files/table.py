"""Looking a principal up in a map whose includes are already in place."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Union

from condorlint.catalog.version import Version
from condorlint.classad.map_files.parser import KeyMode, MapEntry, MapGap, MapInclude, ParsedMap
from condorlint.classad.patterns import Spend, compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.strings import lower
from condorlint.source.characters import shorten
from condorlint.source.errors import LimitError
from condorlint.source.holes import HoleKind, hole_label
from condorlint.source.traced import Traced

_PLAIN_START = r"(?a)\^?((?:(?:[\w @/:=,.-]|\\[ ./()@:=,+*?-])(?![*+?{]))*)"


class MapLookup(NamedTuple):
    entry: MapEntry | None = None  # the first known line that matches
    result: str = ""  # with its groups filled in
    gaps: tuple[MapGap, ...] = ()  # the unknown stretches before it, any of which may match first


class _PatternStep(NamedTuple):
    entry: MapEntry
    needles: list[str]  # texts that every match holds, so that few of a long map's patterns need compiling


class _LiteralRun(NamedTuple):
    """Lines with no pattern between them. Of several prefixes the longest wins."""

    entries: dict[str, MapEntry]
    by_prefix: bool


_Step = Union[_PatternStep, _LiteralRun, MapGap]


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


def table_of(text: str, version: Version, mode: KeyMode = KeyMode.HASH_KEYS) -> MapTable:
    """Return the map that `text` holds by itself. Each `@include` is a gap."""
    items = ParsedMap(Traced(text), version, mode).items
    return MapTable(
        MapGap(f"@include {each.path.text}", each.path.span) if isinstance(each, MapInclude) else each
        for each in items
    )


def _method_of(line: MapEntry | MapGap) -> str | None:
    return line.method if isinstance(line, MapGap) else line.method.text


def _steps(lines: Iterable[MapEntry | MapGap]) -> list[_Step]:
    steps: list[_Step] = []
    run: _LiteralRun | None = None
    for line in lines:
        if isinstance(line, MapGap) or line.is_pattern:
            steps.append(line if isinstance(line, MapGap) else _PatternStep(line, needles_of(line)))
            run = None
            continue
        by_prefix = line.mode is KeyMode.PREFIXES
        if run is None or run.by_prefix != by_prefix or line.condition is not None:
            steps.append(run := _LiteralRun({}, by_prefix))
        run.entries.setdefault(line.principal.text, line)
        if line.condition is not None:  # A later line for the same key counts if this one is left out.
            run = None
    return steps


def needles_of(entry: MapEntry) -> list[str]:
    """Return the stretches of plain characters that a pattern starts with."""
    pattern = entry.principal.text
    start = re.match(_PLAIN_START, pattern)
    if start is None or "|" in pattern or "i" in entry.principal.options:
        return []
    if pattern.startswith(("\\Q", "\\E", "(?#"), start.end()):  # A repeat after these reaches back.
        return []
    return [piece.replace("\\", "") for piece in re.findall(r"(?:\\.|[^.])+", start[1])]


def _try(step: _Step, principal: str, spend: Spend | None) -> MapLookup | MapGap | None:
    if isinstance(step, MapGap):
        return step
    if isinstance(step, _LiteralRun):
        if step.by_prefix:
            principal = max(filter(principal.startswith, step.entries), default="")
        entry = step.entries.get(principal)
        return None if entry is None else MapLookup(entry, substituted(entry.result.text, (principal,)))
    if not all(needle in principal for needle in step.needles):
        return None
    key = step.entry.principal
    try:
        match = compile_pattern(key.text, key.options).search(principal, spend)
    except PatternError:
        return None
    except UnsupportedPattern as problem:
        return MapGap(f"a pattern with {problem}", key.span)
    except LimitError as error:
        if spend is not None:  # The evaluator names the expression.
            raise
        raise LimitError(error.cause, key.span.path, key.span.line) from None
    if match is None:
        return None
    return MapLookup(step.entry, substituted(step.entry.result.text, match.groups))


def substituted(result: str, groups: Sequence[str]) -> str:
    r"""Replace `\0` to `\9`. A group that does not exist stays as written, and a last backslash is lost."""

    def group(match: re.Match[str]) -> str:
        if match[0] == "\\":
            return ""
        return groups[int(match[1])] if match[1] and int(match[1]) < len(groups) else match[0]

    return re.sub(r"(?s)\\(?:([0-9])|.|\Z)", group, result)
