"""What `diff` says about a change of version: lines that change meaning, and built-in defaults."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.diff.comparison import SiteDifferences
from condorlint.diff.secrets import is_named_like_a_secret
from condorlint.model.comparison.upgrades import MeaningChange, MeaningKind
from condorlint.report.diff.lines import (
    ADDED,
    REMARK,
    REMOVED,
    WARNING,
    MarkedLine,
    Section,
    capped,
    value_lines,
)
from condorlint.source.characters import shorten
from condorlint.source.holes import reveal
from condorlint.source.wording import count, listed

_MAX_CHARS = 400
_CLAIMS = {
    MeaningKind.SYNTAX: "parses in only one of the versions",
    MeaningKind.STATEMENT: "is carried out differently",
    MeaningKind.GROUPING: "is grouped differently",
    MeaningKind.VALUE: "evaluates differently",
    MeaningKind.SLOT_TYPE: "describes another slot",
}


def meaning_section(site: SiteDifferences, most: int | None) -> Section:
    items = [list(_meaning(change)) for change in site.meanings]
    return Section("Lines whose meaning changes", capped(items, most, "line"))


def _meaning(change: MeaningChange) -> Iterator[MarkedLine]:
    place, example = change.span.place, change.example
    if change.kind is MeaningKind.KNOB:
        yield MarkedLine(WARNING, f"{change.subject} was {change.old}, and is now {change.new}", 0, place)
        return
    yield MarkedLine(WARNING, f"{change.subject} {_CLAIMS[change.kind]}", 0, place)
    if is_named_like_a_secret(change.name):
        return
    if change.kind is MeaningKind.VALUE and example is not None:
        yield MarkedLine(REMOVED, f"{_shown(change.old)} is {_shown(example.old)}", 1)
        yield MarkedLine(ADDED, f"{_shown(change.new)} is {_shown(example.new)}", 1)
    else:
        yield from (MarkedLine(REMOVED, _shown(change.old), 1), MarkedLine(ADDED, _shown(change.new), 1))
    if example is not None and (example.given or example.undefined):
        facts = [f"{name} is {text}" for name, text in example.given.items()]
        facts += [f"{name} is undefined" for name in example.undefined]
        values = f": {example.old} -> {example.new}" if change.kind is MeaningKind.GROUPING else ""
        yield MarkedLine(REMARK, _shown(f"when {listed(facts)}{values}"), 1)


def _shown(text: str) -> str:
    return shorten(" ".join(reveal(text).split()), _MAX_CHARS)


def default_sections(site: SiteDifferences, most: int | None, verbose: bool) -> Iterator[Section]:
    acting, other = (
        [
            value_lines(knob, "", verbose)
            for knob, impact in site.defaults
            if impact.changes_behaviour is wanted
        ]
        for wanted in (True, False)
    )
    yield Section(
        f"{count(len(acting), 'built-in default')} that may change behaviour",
        capped(acting, most, "default"),
    )
    yield Section(
        f"{count(len(other), 'built-in default')} of paths, and of knobs that are off or gone",
        [line for item in other for line in item],
        is_folded=True,
    )
