"""The new text of the files that fixes change, and saving it."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from condorlint.lint.findings import Diagnostic, Fix
from condorlint.source.disk import Disk
from condorlint.source.edits import Edit, by_file
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile, Span


class FileRewrite(NamedTuple):
    file: SourceFile  # as it is on disk
    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode(self.file.encoding, "surrogateescape")


def compatible(diagnostics: Iterable[Diagnostic]) -> tuple[list[Diagnostic], list[Diagnostic]]:
    """Return findings whose fixes do not touch each other, and the rest."""
    taken: dict[SourceFile, list[tuple[int, int]]] = {}

    def is_free(edit: Edit) -> bool:
        file, start, end = edit.span.original
        index = bisect_left(taken.setdefault(file, []), (end + 1, 0))
        return index == 0 or taken[file][index - 1][1] < start

    chosen, rest = [], []
    for diagnostic in diagnostics:
        fix = diagnostic.finding.fix
        if fix is None or not all(map(is_free, fix.edits)):
            rest.append(diagnostic)
            continue
        chosen.append(diagnostic)
        for file, start, end in (edit.span.original for edit in fix.edits):
            taken[file].insert(bisect_left(taken[file], (start, end)), (start, end))
    return chosen, rest


def rewritten(fixes: Iterable[Fix]) -> list[FileRewrite]:
    """Return the files with these fixes, which must be compatible."""
    found = []
    for file, edits in edits_by_file(fixes).items():
        parts: list[str] = []
        settled = 0
        for span, replacement in edits:
            parts += [file.text[settled : span.start], replacement]
            settled = span.end
        found.append(FileRewrite(file, "".join([*parts, file.text[settled:]])))
    return found


def moved(spans: Iterable[Span], fixes: Iterable[Fix]) -> list[int]:
    """Return where each span starts once the fixes are made."""
    shifts = {
        file: (
            [edit.span.end for edit in edits],
            [0, *accumulate(len(edit.replacement) - len(edit.span.text) for edit in edits)],
        )
        for file, edits in edits_by_file(fixes).items()
    }
    found = []
    for span in spans:
        ends, totals = shifts.get(span.file.original, ([], [0]))
        found.append(span.start + totals[bisect_right(ends, span.start)])
    return found


def edits_by_file(fixes: Iterable[Fix]) -> dict[SourceFile, list[Edit]]:
    """Return each file's edits in order, with line breaks in the file's own form."""
    found = by_file(edit._replace(span=edit.span.original) for fix in fixes for edit in fix.edits)
    for file, edits in found.items():
        line_end = "\r\n" if file.text.partition("\n")[0].endswith("\r") else "\n"
        edits[:] = (Edit(span, text.replace("\r\n", "\n").replace("\n", line_end)) for span, text in edits)
    return found


def save(disk: Disk, changes: Sequence[FileRewrite]) -> None:
    """Write the changed files, unless one was edited since it was read.

    If a write fails, the `InputError` names the files that were changed before it.
    """
    for file, _ in changes:
        if disk.read(file.path).text != file.text:
            raise InputError("changed while it was being checked, so no file is fixed", file.path)
    for index, change in enumerate(changes):
        try:
            with disk.write(change.file.path) as stream:
                stream.write(change.data)
        except InputError as error:
            saved = ", ".join(each.file.path for each in changes[:index])
            state = f"already fixed: {saved}" if saved else "no file was changed"
            raise InputError(f"{error.cause}; {state}", error.path) from None
