"""`slots` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.dry_runs.slot_listing import SlotRun, SlotsResult
from condorlint.pool.startd.layout import StartdState
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.columns_rich import aligned
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.rows_rich import Rows
from condorlint.report.slots import wording
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    DIM,
    GOOD,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)


def write(result: SlotsResult, display: Display) -> None:
    console = console_for(display)
    rows = Rows(console.width)
    is_sound = result.layout.state is StartdState.STARTS and not result.layout.faults and result.runs
    lines = [
        *headline_lines(result.certainty, rows.width),
        *hanging(Text(), plain(wording.verdict(result), GOOD if is_sound else BAD), rows.width),
        Text(),
        *_table(result),
        *rows.section("What goes wrong", _notes(result, rows, faults=True)),
        *rows.section("Also", _notes(result, rows, faults=False)),
        *rows.section("Shaped by", _shaping(result, rows)),
    ]
    if result.written is not None:
        lines += [
            Text(),
            *hanging(Text(), plain(" ".join(wording.written_sentences(result.written))), rows.width),
        ]
    print_lines(console, [*lines, *footer_lines(result.basis, rows)])


def _table(result: SlotsResult) -> Iterator[Text]:
    totals = {key: result.layout.totals[key] for key in wording.shown_resources(result)}
    whole = (
        "?" if each.amount is None else wording.amount_text(key, each.amount) for key, each in totals.items()
    )
    cells = [
        [plain(text, DIM) for text in ("", "", *(each.name for each in totals.values()))],
        [plain(text, "bold") for text in ("machine", "", *whole)],
    ]
    for run in result.runs:
        first = run.slots[0]
        sizes = (plain(wording.advertised_text(first, key, each.name)) for key, each in totals.items())
        cells.append(
            [
                plain(_names(run), "bold"),
                plain(wording.kind_of(first), BAD if first.laid.broken else ""),
                *sizes,
            ]
        )
    if unused := wording.unused_parts(result):
        cells.append(
            [plain(text, CAUTION) for text in ("unused", "", *(unused.get(key, "") for key in totals))]
        )
    for line in aligned(cells, text_columns=2):
        line.rstrip()
        yield Text.assemble("  ", line)


def _names(run: SlotRun) -> str:
    first, last = (run.slots[at].slot.name.partition("@")[0] for at in (0, -1))
    if run.slots[0].laid.slot_type.wanted.value is None:
        return f"{first} to ?, each"
    return first if first == last else f"{first} to {last}, each"


def _shaping(result: SlotsResult, rows: Rows) -> Iterator[Text]:
    """Draw the lines that gave the totals, and those of each slot type after the name of its first slot."""
    firsts = {each.laid.slot_type.number: each.slot.name.partition("@")[0] for each in reversed(result.slots)}
    owners = [("machine", result.total_lines)]
    owners += [(firsts[run.slots[0].laid.slot_type.number], run.lines) for run in result.runs]
    width = max(len(owner) for owner, _ in owners)
    for owner, lines in owners:
        for at, (text, span) in enumerate(lines):
            label = plain(("" if at else owner).ljust(width + 2), "bold")
            yield from rows.row(1, Text.assemble(label, plain(text)), span)


def _notes(result: SlotsResult, rows: Rows, *, faults: bool) -> Iterator[Text]:
    for note in (each for each in result.notes if each.is_fault is faults):
        sentence = prose("; ".join(filter(None, (note.text, note.effect))))
        yield from rows.row(1, Text.assemble(("!", BAD if faults else CAUTION), " ", sentence), note.span)
