"""Which attributes split a queue: how many autoclusters there would be without each."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from operator import itemgetter
from typing import NamedTuple

from condorlint.pool.autocluster.queue import AttributeSet, ClusteredQueue


class SplittingAttribute(NamedTuple):
    attribute: str
    values: int  # how many different ones the jobs have; lacking it counts as one
    count_without: int  # how many autoclusters there would be if its value were ignored


def splitters(queue: ClusteredQueue) -> list[SplittingAttribute]:
    """Each attribute in which autoclusters differ, the one that splits most first."""
    by_keys = {frozenset(layout.keys): layout for layout in queue.layouts}
    holders: dict[str, list[AttributeSet]] = {}
    for layout in queue.layouts:
        for key in layout.keys:
            holders.setdefault(key, []).append(layout)
    values = {key: _count_distinct(layouts, [key]) for key, layouts in holders.items()}
    varying = {key for key, count in values.items() if count > 1}
    found = []
    for key in varying:
        count = len(queue.clusters)
        for layout in holders[key]:
            others = frozenset(layout.keys) - {key}
            merging = [layout, by_keys[others]] if others in by_keys else [layout]
            count -= sum(len(each.clusters) for each in merging) - _count_distinct(merging, others & varying)
        first = holders[key][0]
        found.append(SplittingAttribute(first.names[first.keys.index(key)], values[key], count))
    return sorted(found, key=lambda each: (each.count_without, -each.values, each.attribute.lower()))


def _count_distinct(layouts: Iterable[AttributeSet], keys: Collection[str]) -> int:
    """How many combinations of values for `keys` the autoclusters of these layouts have."""
    if not keys:
        return 1
    seen: set[object] = set()
    for layout in layouts:
        seen.update(map(itemgetter(*map(layout.keys.index, keys)), layout.clusters))
    return len(seen)
