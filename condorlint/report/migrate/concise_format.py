"""`migrate` as plain text: a line for each finding, and then the patch, which `patch -p0` can apply."""

from __future__ import annotations

import sys

from condorlint.migrate.running import Migration
from condorlint.report.certainty import write_headline
from condorlint.report.fixes.patches import write_patches
from condorlint.report.formats import Display
from condorlint.report.migrate.wording import compared, difference_text, example_text, verdict
from condorlint.report.safe_text import write_line


def write(result: Migration, display: Display) -> None:
    write_headline(result.certainty)
    write_line(verdict(result))
    for text in compared(result, result.coverage) if result.coverage else ():
        write_line(f"compared: {text}")
    for each in result.differences:
        write_line(", ".join(filter(None, (f"differs: {difference_text(each)}", example_text(each)))))
    for note in result.by_hand:
        write_line(f"{note.span.place}: {note.kind.value}: {note.message}")
    if not result.is_written:
        sys.stdout.flush()
        write_patches(result.changes, result.disk)
