"""`slots` with one line for each slot."""

from __future__ import annotations

from condorlint.dry_runs.slot_listing import SlotsResult
from condorlint.pool.startd.division import place_of
from condorlint.report.certainty import write_headline
from condorlint.report.formats import Display
from condorlint.report.safe_text import write_line
from condorlint.report.slots import wording
from condorlint.source.files import NOWHERE


def write(result: SlotsResult, display: Display) -> None:
    write_headline(result.certainty)
    write_line(wording.verdict(result))
    names = {key: result.layout.totals[key].name for key in wording.shown_resources(result)}
    for each in result.slots:
        sizes = ", ".join(f"{name} {wording.advertised_text(each, key, name)}" for key, name in names.items())
        span = place_of(each.laid.slot_type).outermost
        place = "" if span is NOWHERE else f" ({span.place})"
        write_line(f"{each.slot.name}: {wording.kind_of(each)}: {each.laid.broken or sizes}{place}")
    if unused := wording.unused_parts(result):
        write_line("unused: " + ", ".join(f"{names[key]} {text}" for key, text in unused.items()))
    for note in result.notes:
        place = "" if note.span is NOWHERE else f"{note.span.place}: "
        write_line(place + "; ".join(filter(None, (note.text, note.effect))))
    if result.written is not None:
        write_line(" ".join(wording.written_sentences(result.written)))
