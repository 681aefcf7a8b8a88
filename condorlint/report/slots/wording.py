"""The words that the formats of `slots` share."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.dry_runs.slot_listing import ListedSlot, SlotsResult, WrittenSlots
from condorlint.pool.startd.faults import figure
from condorlint.pool.startd.layout import StartdState
from condorlint.pool.startd.supply import Portion
from condorlint.pool.startd.totals import STANDARD
from condorlint.source.characters import shorten
from condorlint.source.wording import count, listed

_PLAIN_NUMBER = re.compile(r"[0-9]{1,20}(\.[0-9]+)?")
_STOPPED = {
    StartdState.EXITS: "The startd refuses to start.",
    StartdState.HANGS: "The startd hangs, and advertises nothing.",
}


def verdict(result: SlotsResult) -> str:
    layout, slots = result.layout, result.slots
    if layout.state in _STOPPED:
        return _STOPPED[layout.state]
    if not slots:
        return "The startd starts, but advertises no slot."
    if any(each.wanted.value is None for each in layout.types.made):
        return "The startd starts. How many slots it makes is not known."
    broken = sum(1 for each in slots if each.laid.broken)
    of_which = f", of which {broken:,} {'is' if broken == 1 else 'are'} broken" if broken else ""
    return f"The startd advertises {count(len(slots), 'slot')}{of_which}."


def shown_resources(result: SlotsResult) -> list[str]:
    """Return the resources worth a column. GPUs are left out where nothing mentions any."""
    wanted = {each.resource for each in result.layout.demands}
    return [
        key
        for key, total in result.layout.totals.items()
        if key != "swap" and (key in STANDARD or total.amount or total.definitions or key in wanted)
    ]


def amount_text(key: str, amount: float) -> str:
    """Memory stays in MiB, as in ads and requests. Disk is too large for its KiB."""
    if key == "disk":
        power = next((each for each in (3, 2, 1) if amount >= 1024**each), 0)
        return f"{figure(round(amount / 1024**power, 1))} {'KMGT'[power]}iB"
    return f"{figure(amount)} MiB" if key == "memory" else figure(amount)


def portion_text(key: str, portion: Portion) -> str:
    if portion.amount is not None:
        return amount_text(key, portion.amount)
    if portion.fraction is not None:
        return f"{figure(round(portion.fraction * 100, 1))}%"
    return "the rest" if portion.is_auto else "?"


def advertised_text(listed_slot: ListedSlot, key: str, name: str) -> str:
    """Return what a slot's ad says of a resource, or else what is known of its share."""
    text = listed_slot.known.get(name)
    if text is None:
        portion = listed_slot.laid.portions.get(key)
        return "?" if portion is None else portion_text(key, portion)
    # STARTD_ATTRS can put any expression in a resource's place.
    return amount_text(key, float(text)) if _PLAIN_NUMBER.fullmatch(text) else shorten(text)


def kind_of(listed_slot: ListedSlot) -> str:
    laid = listed_slot.laid
    kind = "partitionable" if laid.slot_type.is_partitionable else "static"
    return "broken" if laid.broken else f"backfill, {kind}" if laid.slot_type.is_backfill else kind


def unused_parts(result: SlotsResult) -> dict[str, str]:
    """Return what no slot gets, leaving out the crumbs of rounding."""
    parts = {}
    for key in shown_resources(result) if result.runs else ():
        portion, whole = result.layout.unused[key], result.layout.totals[key].amount
        is_crumb = key in ("memory", "disk") and (portion.amount or 0) < len(result.layout.planned) and whole
        if portion.amount != 0 and not is_crumb:
            parts[key] = portion_text(key, portion)
    return parts


def written_sentences(written: WrittenSlots) -> Iterator[str]:
    yield f"Wrote {count(written.ad_count, 'slot ad')} to {written.path}."
    if written.assumed:
        yield f"They assume {listed(f'{name} {value}' for name, value in written.assumed.items())}."
    named = f"{listed(written.left_out)}, and " if written.left_out else ""
    yield f"They leave out {named}what only the host knows, such as its load and its software."
