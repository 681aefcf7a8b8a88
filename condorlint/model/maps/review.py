"""Going through each of a site's maps once, to find the first thing that is wrong with each line."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from condorlint.classad.map_files.matching import LineMatcher
from condorlint.classad.map_files.parser import KeyMode, MapEntry, MapFault
from condorlint.classad.solver.budget import Budget, OutOfBudget
from condorlint.config.maps import LoadedMap
from condorlint.model.lines.text import is_placeholder
from condorlint.model.maps.fields import character_flaw, method_flaw, mode_flaw, result_flaw, split_flaw
from condorlint.model.maps.flaws import MapFlaw, MapFlawKind, Weight
from condorlint.model.maps.loading import line_end_flaw, loading_flaws
from condorlint.model.maps.order import EarlierLines, unreachable
from condorlint.model.maps.powers import MapPowers
from condorlint.model.maps.principals import client_of, principal_flaw
from condorlint.model.maps.width import loose_flaw
from condorlint.project.maps import SiteMap
from condorlint.project.site import Site, per_site
from condorlint.source import limits
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole


def flaws_of(*kinds: MapFlawKind) -> Callable[[Site], list[MapFlaw]]:
    """Return the function that lists a site's flaws of these kinds."""
    return lambda site: [each for each in map_flaws(site) if each.kind in kinds]


@per_site
def map_flaws(site: Site) -> list[MapFlaw]:
    found: list[MapFlaw] = []
    for each in site.maps:
        first, *others = (list(_Review(site, each, loaded).flaws()) for loaded in each.readings)
        found += _in_both_modes(first, others[0]) if others else first
    return found


def _in_both_modes(with_keys: list[MapFlaw], without: list[MapFlaw]) -> Iterator[MapFlaw]:
    """Keep the flaws of the lines that are wrong whatever the mode, though perhaps for different reasons."""
    yield from [each for each in (*with_keys, *without) if each.kind is MapFlawKind.UNCOMPARED][:1]
    others = {_line_of(each): each for each in reversed(without) if each.kind is not MapFlawKind.UNCOMPARED}
    for flaw in with_keys:
        if flaw.kind is MapFlawKind.UNCOMPARED or (other := others.get(_line_of(flaw))) is None:
            continue
        if other.kind is flaw.kind and other.message == flaw.message:
            repairs = flaw.repairs if flaw.repairs == other.repairs else ()
            yield flaw._replace(repairs=repairs, weight=max(flaw.weight, other.weight))
        else:
            yield flaw._replace(
                message=f"with hash keys, {flaw.message}",
                effect=f"{flaw.effect}. Without hash keys, {other.message}; {other.effect}",
                help=f"{flaw.help}; without hash keys, {other.help}"
                if other.help != flaw.help
                else flaw.help,
                repairs=(),
                weight=max(flaw.weight, other.weight),
            )


def _line_of(flaw: MapFlaw) -> tuple[SourceFile, int]:
    return flaw.span.file, flaw.span.line


class _Review:
    """One map in one mode."""

    def __init__(self, site: Site, of: SiteMap, loaded: LoadedMap) -> None:
        self._site = site
        self._of = of
        self._loaded = loaded
        self._powers = MapPowers(site, of)
        self._budget = Budget(limits.MAX_MAP_STEPS + limits.MAP_STEPS_PER_LINE * len(loaded.table.lines))
        self._earlier: dict[str, EarlierLines] = {}
        self._uncompared: list[MapEntry] = []

    def flaws(self) -> Iterator[MapFlaw]:
        loaded = self._loaded
        yield from loading_flaws(loaded)
        yield from filter(None, map(line_end_flaw, loaded.parts))
        invalid = {each.span for each in loaded.problems if each.fault is MapFault.INVALID_PATTERN}
        seen = set()  # A file may be included twice.
        for entry in loaded.table.lines:
            if (
                isinstance(entry, MapEntry)
                and (place := (id(entry.method.source), entry.line_end)) not in seen
            ):
                seen.add(place)
                if not (invalid and entry.principal.span in invalid) and (flaw := self._flaw_of(entry)):
                    yield flaw
        if count := len(self._uncompared):
            yield MapFlaw(
                MapFlawKind.UNCOMPARED,
                self._uncompared[0].principal.span,
                f"the budget for comparing lines ran out, so {count:,} from here on were not compared",
                "a line that is never reached, or a pattern that admits too much, may have been missed",
                "plain text, with `\\.` for a dot, takes next to nothing from the budget",
                weight=Weight.SLIGHT,
            )

    def _flaw_of(self, entry: MapEntry) -> MapFlaw | None:
        if _is_unfinished(entry):
            return None
        if flaw := character_flaw(entry) or method_flaw(entry, self._of, self._site):
            return flaw
        method, line = entry.method.text.upper(), LineMatcher(entry)
        kind = method if self._of.is_for_certificates else "*"
        if method not in self._earlier:
            self._earlier[method] = EarlierLines(kind, self._budget)
        earlier, misread = self._earlier[method], mode_flaw(entry, self._of) or split_flaw(entry)
        flaw = misread or principal_flaw(line, kind, self._budget) or result_flaw(entry)
        if flaw is None or flaw.weight is Weight.SLIGHT:
            flaw = self._among_the_others(line, kind, earlier) or flaw
        # A line that is misread is reported itself, and not through each line that it then hides.
        if entry.condition is None and (flaw is None or flaw.kind is not MapFlawKind.SPLIT):
            earlier.add(line)
        return flaw

    def _among_the_others(self, line: LineMatcher, method: str, earlier: EarlierLines) -> MapFlaw | None:
        if twin := earlier.same_literal(line):
            return unreachable(line, [twin], line.example)
        if line.entry.mode is KeyMode.PREFIXES:  # The longest prefix wins, wherever it stands.
            return None
        try:
            self._budget.start_question()
            if line.only is None:
                earlier.charge_for(line)
            if (example := line.only or client_of(line, method)) is None:
                return None
            if hiders := earlier.hiders(line, example):
                return unreachable(line, hiders, example)
            return None if line.only else loose_flaw(line, method, example, earlier, self._powers)
        except OutOfBudget:
            self._uncompared.append(line.entry)
            return None


def _is_unfinished(entry: MapEntry) -> bool:
    """Return whether a template's tag or an installer is to fill in some of the line."""
    text = entry.method.source.text[entry.method.start : entry.line_end]
    if has_hole(text):
        return has_hole(entry.method.source.text[entry.result.end : entry.line_end].partition("#")[0])
    return is_placeholder(text.partition(" #")[0].replace("?<", "").replace("?P<", ""))
