"""How the old and the new value of a knob differ: line by line, or item by item."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.config.layout_keys import Form, key_of
from condorlint.model.comparison.bodies import ComparableLine
from condorlint.model.comparison.knobs import KnobChange


class ItemChanges(NamedTuple):
    removed: list[str]
    added: list[str]
    kept: int


class KnobDifference(NamedTuple):
    change: KnobChange
    # The old and the new lines, if either value has several.
    rows: tuple[Sequence[ComparableLine], Sequence[ComparableLine]] | None
    items: ItemChanges | None  # for a list on one line whose remaining items keep their order


def knob_difference(change: KnobChange) -> KnobDifference:
    old, new, form = change.old, change.new, change.form
    if any(each.rows or "\n" in each.text for each in (old, new)):
        return KnobDifference(change, (old.as_rows(form), new.as_rows(form)), None)
    return KnobDifference(change, None, _item_changes(old.text, new.text) if form is Form.LIST else None)


def _item_changes(old: str, new: str) -> ItemChanges | None:
    if '"' in old or '"' in new:
        return None
    before, after = key_of(old, Form.LIST), key_of(new, Form.LIST)
    shared = set(before) & set(after)
    kept = [item for item in after if item in shared]
    if not kept or kept != [item for item in before if item in shared]:
        return None
    removed = [item for item in before if item not in shared]
    return ItemChanges(removed, [item for item in after if item not in shared], len(kept))
