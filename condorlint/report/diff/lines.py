"""Turning changed values into the marked lines that `diff` shows on a terminal and in Markdown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING, NamedTuple

from condorlint.diff.values import ItemChanges, KnobDifference
from condorlint.source.certainty import Certainty
from condorlint.source.holes import reveal
from condorlint.source.wording import count, listed

if TYPE_CHECKING:
    from condorlint.model.comparison.bodies import ComparableLine

ADDED, REMOVED, CHANGED, WARNING, REMARK, CONTEXT = "+", "-", "~", "!", "#", " "

_INLINE_CHARS = 46  # for a name and both its values on one line
_LONG_CHARS = 200
_KEPT_CHARS = 40  # on each side of the part of a long value that differs
_MAX_ROWS = 30
_MAX_MATCHED_ROWS = 2_000  # Matching lines up is quadratic at worst.


class MarkedLine(NamedTuple):
    sign: str
    text: str
    depth: int = 0
    place: str = ""


class Section(NamedTuple):
    """A titled group of lines. `title` never holds users' text, so it needs no escaping."""

    title: str
    lines: list[MarkedLine]
    sites: tuple[str, ...] = ()
    is_folded: bool = False  # of little interest, so a format may show only its title

    def of(self, site: str | None) -> Section:
        return self._replace(sites=() if site is None else (site,))


def capped(
    items: Sequence[list[MarkedLine]], most: int | None, noun: str, depth: int = 0
) -> list[MarkedLine]:
    lines = [line for item in items[:most] for line in item]
    if most is not None and len(items) > most:
        lines.append(
            MarkedLine(REMARK, f"and {count(len(items) - most, f'more {noun}')}; -v shows all", depth)
        )
    return lines


def group_line(is_harmful: bool, jobs: int, move: str, examples: Sequence[str]) -> MarkedLine:
    some = ", ".join(examples) + (", ..." if jobs > len(examples) else "")
    return MarkedLine(WARNING if is_harmful else CHANGED, f"{count(jobs, 'job')}: {move}", 0, some)


def doubt_lines(certainty: Certainty) -> list[MarkedLine]:
    if certainty.is_certain:
        return []
    return [MarkedLine(REMARK, f"uncertain: this depends on {listed(certainty.depends_on)}", 1)]


def value_lines(knob: KnobDifference, place: str, verbose: bool) -> list[MarkedLine]:
    name, old, new = knob.change.name, knob.change.old.text, knob.change.new.text
    if knob.rows is None:
        return text_lines(name, old, new, verbose, items=knob.items, place=place)
    sign = CHANGED if old and new else ADDED if new else REMOVED
    return [MarkedLine(sign, name, 0, place), *row_lines(*knob.rows, verbose)]


def text_lines(
    name: str,
    old: str,
    new: str,
    verbose: bool,
    *,
    items: ItemChanges | None = None,
    depth: int = 0,
    place: str = "",
) -> list[MarkedLine]:
    """Show the change of a one-line value. `old` or `new` is empty if that side lacks the value."""
    if not (old and new):
        return [
            MarkedLine(
                ADDED if new else REMOVED, f"{name} = {_cut(reveal(old or new), verbose)}", depth, place
            )
        ]
    before, after = reveal(old), reveal(new)
    if len(name + before + after) <= _INLINE_CHARS:
        return [MarkedLine(CHANGED, f"{name} = {before} -> {after}", depth, place)]
    heading = MarkedLine(CHANGED, name, depth, place)
    if items is not None and not verbose:
        return [heading, *_item_lines(items, depth + 1)]
    if not verbose and max(len(before), len(after)) > _LONG_CHARS:
        before, after = _differing_parts(before, after)
    return [heading, MarkedLine(REMOVED, before, depth + 1), MarkedLine(ADDED, after, depth + 1)]


def _item_lines(items: ItemChanges, depth: int) -> Iterator[MarkedLine]:
    for sign, names in ((REMOVED, items.removed), (ADDED, items.added)):
        if names:
            yield MarkedLine(sign, _cut(reveal(", ".join(names)), False), depth)
    yield MarkedLine(REMARK, count(items.kept, "unchanged item"), depth)


def row_lines(
    old: Sequence[ComparableLine], new: Sequence[ComparableLine], verbose: bool
) -> list[MarkedLine]:
    return capped(
        [[line] for line in _row_lines(old, new, verbose)], None if verbose else _MAX_ROWS, "line", 1
    )


def _row_lines(
    old: Sequence[ComparableLine], new: Sequence[ComparableLine], verbose: bool
) -> Iterator[MarkedLine]:
    steps = _steps([row.key for row in old], [row.key for row in new])
    for step, old_start, old_end, new_start, new_end in steps:
        before, after = (
            [reveal(row.text) for row in rows] for rows in (old[old_start:old_end], new[new_start:new_end])
        )
        if step == "equal" and len(after) > 1 and not verbose:
            yield MarkedLine(REMARK, count(len(after), "unchanged line"), 1)
        elif step == "equal":
            yield from (MarkedLine(CONTEXT, _cut(text, verbose), 1) for text in after)
        elif len(before) == len(after) == 1 and not verbose and len(before[0] + after[0]) > 2 * _LONG_CHARS:
            yield from map(MarkedLine, (REMOVED, ADDED), _differing_parts(before[0], after[0]), (1, 1))
        else:
            yield from (MarkedLine(REMOVED, _cut(text, verbose), 1) for text in before)
            yield from (MarkedLine(ADDED, _cut(text, verbose), 1) for text in after)


def _steps(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[tuple[str, int, int, int, int]]:
    if len(old) + len(new) <= _MAX_MATCHED_ROWS:
        return list(SequenceMatcher(None, old, new, autojunk=False).get_opcodes())
    # One pass over a long map: a line that is out of step is shown as removed, or as added.
    later, steps, one, other = Counter(new), [], 0, 0
    while one < len(old) or other < len(new):
        start = one, other
        while one < len(old) and other < len(new) and old[one] == new[other]:
            later[new[other]] -= 1
            one, other = one + 1, other + 1
        is_equal = (one, other) != start
        if (
            not is_equal
            and one < len(old)
            and (not later[old[one]] or old[one + 1 : one + 2] == new[other : other + 1])
        ):
            one += 1
        elif not is_equal:
            later[new[other]] -= 1
            other += 1
        steps.append(("equal" if is_equal else "replace", start[0], one, start[1], other))
    return steps


def _differing_parts(old: str, new: str) -> tuple[str, str]:
    """Return both texts, with most of their common start and end replaced by `...`."""
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    start, spare = max(head - _KEPT_CHARS, 0), max(tail - _KEPT_CHARS, 0)
    opening, closing = "..." if start else "", "..." if spare else ""

    def part(text: str) -> str:
        return opening + _cut(text[start : len(text) - spare] + closing, False)

    return part(old), part(new)


def _shared_length(one: str, other: str) -> int:
    return next(
        (at for at, pair in enumerate(zip(one, other)) if pair[0] != pair[1]), min(len(one), len(other))
    )


def _cut(text: str, verbose: bool) -> str:
    return text if verbose or len(text) <= 2 * _LONG_CHARS else text[: 2 * _LONG_CHARS] + "..."
