"""`migrate` on a terminal: the patch, and then what there is to know about it."""

from __future__ import annotations

from collections.abc import Iterator

from rich.text import Text

from condorlint.migrate.notes import NoteKind
from condorlint.migrate.running import Migration
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.fixes.patches import file_patches
from condorlint.report.formats import Display
from condorlint.report.migrate.wording import compared, difference_text, example_text, verdict
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    CODE,
    DIM,
    GOOD,
    console_for,
    hanging,
    marked,
    plain,
    print_lines,
)

_PATCH_STYLES = {"+": "green", "-": "red", "@": CODE}
_HEADINGS = {
    NoteKind.NOT_MIGRATED: ("Not migrated", "!", BAD),
    NoteKind.REVIEW: ("To review", "!", CAUTION),
    NoteKind.INERT: ("Never worked, and still does not", "!", CAUTION),
    NoteKind.RENAMED: ("Renamed", "~", DIM),
    NoteKind.WRITTEN_OUT: ("Macros that are written out", "~", DIM),
}


def write(result: Migration, display: Display) -> None:
    console = console_for(display)
    width = console.width
    sections = [
        headline_lines(result.certainty, width),
        [] if result.is_written else list(_patch(result)),
        list(_compared(result, width)),
        *(list(_notes(result, kind, width)) for kind in reversed(NoteKind)),
        list(_differences(result, width)),
        hanging(Text(), plain(verdict(result), GOOD if result.is_faithful else BAD), width),
    ]
    print_lines(console, [line for each in sections if each for line in (Text(), *each)][1:])


def _patch(result: Migration) -> Iterator[Text]:
    for patch in file_patches(result.changes, result.disk):
        for index, line in enumerate(patch.removesuffix("\n").split("\n")):
            style = "bold" if index < 2 else _PATCH_STYLES.get(line[:1], "")
            yield plain(line.removesuffix("\r").expandtabs(4), style)


def _compared(result: Migration, width: int) -> Iterator[Text]:
    if result.coverage is not None:
        yield Text("Compared", "bold")
        for text in compared(result, result.coverage):
            yield from marked("=", DIM, text, width)


def _notes(result: Migration, kind: NoteKind, width: int) -> Iterator[Text]:
    heading, sign, style = _HEADINGS[kind]
    notes = [each for each in result.by_hand if each.kind is kind]
    if notes:
        yield Text(heading, "bold")
    for each in notes:
        yield from marked(sign, style, f"{each.span.place}: {each.message}", width)


def _differences(result: Migration, width: int) -> Iterator[Text]:
    if result.differences:
        yield Text("Differences", "bold")
    for each in result.differences:
        yield from marked("!", BAD, difference_text(each), width)
        if each.example:
            yield from hanging(Text("    "), plain(example_text(each), DIM), width)
