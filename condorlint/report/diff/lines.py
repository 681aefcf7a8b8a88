"""The marked lines of which `diff` is made on a terminal and in Markdown, and how values become them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from condorlint.config.layout_keys import Form, key_of
from condorlint.model.comparison.bodies import ComparableLine, keys_of
from condorlint.model.comparison.knobs import KnobChange
from condorlint.report.safe_text import count
from condorlint.source.holes import reveal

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
    """Only `site` and the lines hold users' text."""

    title: str
    lines: list[MarkedLine]
    site: str | None = None
    is_folded: bool = False  # of little interest, so a format may show only its title


def capped(
    items: Sequence[list[MarkedLine]], most: int | None, noun: str, depth: int = 0
) -> list[MarkedLine]:
    lines = [line for item in items[:most] for line in item]
    if most is not None and len(items) > most:
        lines.append(
            MarkedLine(REMARK, f"and {count(len(items) - most, f'more {noun}')}; -v shows all", depth)
        )
    return lines


def value_lines(change: KnobChange, place: str, verbose: bool) -> list[MarkedLine]:
    old, new, name, form = change.old, change.new, change.name, change.form
    sign = CHANGED if old.text and new.text else ADDED if new.text else REMOVED
    if any(each.rows or "\n" in each.text for each in (old, new)):
        return [MarkedLine(sign, name, 0, place), *row_lines(old.as_rows(form), new.as_rows(form), verbose)]
    return text_lines(name, old.text, new.text, verbose, form=form, place=place)


def text_lines(
    name: str, old: str, new: str, verbose: bool, *, form: Form = Form.TOKENS, depth: int = 0, place: str = ""
) -> list[MarkedLine]:
    """A value of one line, which is empty on a side that lacks it."""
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
    if form is Form.LIST and not verbose and (items := _item_lines(old, new, depth + 1)):
        return [heading, *items]
    if not verbose and max(len(before), len(after)) > _LONG_CHARS:
        before, after = _differing_parts(before, after)
    return [heading, MarkedLine(REMOVED, before, depth + 1), MarkedLine(ADDED, after, depth + 1)]


def _item_lines(old: str, new: str, depth: int) -> list[MarkedLine]:
    """Nothing, unless the items that stay keep their order."""
    before, after = key_of(old, Form.LIST), key_of(new, Form.LIST)
    shared = set(before) & set(after)
    kept = [item for item in after if item in shared]
    if (
        not kept
        or kept != [item for item in before if item in shared]
        or any('"' in each for each in (old, new))
    ):
        return []
    sides = ((REMOVED, before), (ADDED, after))
    own = [(sign, [item for item in items if item not in shared]) for sign, items in sides]
    lines = [MarkedLine(sign, _cut(reveal(", ".join(items)), False), depth) for sign, items in own if items]
    return [*lines, MarkedLine(REMARK, count(len(kept), "unchanged item"), depth)]


def row_lines(
    old: Sequence[ComparableLine], new: Sequence[ComparableLine], verbose: bool
) -> list[MarkedLine]:
    return capped(
        [[line] for line in _row_lines(old, new, verbose)], None if verbose else _MAX_ROWS, "line", 1
    )


def _row_lines(
    old: Sequence[ComparableLine], new: Sequence[ComparableLine], verbose: bool
) -> Iterator[MarkedLine]:
    steps = [("replace", 0, len(old), 0, len(new))]
    if len(old) + len(new) <= _MAX_MATCHED_ROWS:
        steps = list(SequenceMatcher(None, keys_of(old), keys_of(new), autojunk=False).get_opcodes())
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


def _differing_parts(old: str, new: str) -> tuple[str, str]:
    """Both, without most of what they start and end with."""
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    start, spare = max(head - _KEPT_CHARS, 0), max(tail - _KEPT_CHARS, 0)

    def part(text: str) -> str:
        return "..." * bool(start) + _cut(text[start : len(text) - spare] + "..." * bool(spare), False)

    return part(old), part(new)


def _shared_length(one: str, other: str) -> int:
    return next(
        (at for at, pair in enumerate(zip(one, other)) if pair[0] != pair[1]), min(len(one), len(other))
    )


def _cut(text: str, verbose: bool) -> str:
    return text if verbose or len(text) <= 2 * _LONG_CHARS else text[: 2 * _LONG_CHARS] + "..."
