"""Applying findings' fixes: in memory until nothing changes, and only then on disk."""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from condorlint.config.sources import FileCache
from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Edit
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from condorlint.source.reading import read_source
from condorlint.source.writing import atomic_write

_MAX_ROUNDS = 20  # one fix can uncover another


class FileRewrite(NamedTuple):
    file: SourceFile  # as it is on disk
    text: str


class Repair(NamedTuple):
    changes: list[FileRewrite]
    outcome: CheckResult  # of the changed files


class _Drafts(FileCache):
    """Reads the changed text in place of what is on disk."""

    def __init__(self, changes: Iterable[FileRewrite]) -> None:
        super().__init__()
        self._drafts = {
            old.real_path: SourceFile(old.path, text, real_path=old.real_path, encoding=old.encoding)
            for old, text in changes
        }

    def file(self, path: str) -> SourceFile:
        return self._drafts.get(os.path.realpath(path)) or super().file(path)


def repair(check: Callable[[FileCache], CheckResult], unsafe: bool) -> Repair:
    """`check` looks at the configuration as a given cache has it."""
    changes: dict[str | None, FileRewrite] = {}
    outcome = check(FileCache())
    for _ in range(_MAX_ROUNDS):
        edits, count = _compatible_edits(outcome, unsafe)
        if not count:
            break
        for file, file_edits in edits.items():
            original = changes[file.real_path].file if file.real_path in changes else file
            changes[file.real_path] = FileRewrite(original, _edited(file, file_edits))
        outcome = check(_Drafts(changes.values()))._replace(fixed=outcome.fixed + count)
    return Repair([change for change in changes.values() if change.text != change.file.text], outcome)


def _compatible_edits(outcome: CheckResult, unsafe: bool) -> tuple[dict[SourceFile, list[Edit]], int]:
    """The edits of fixes that touch no earlier one, sorted in each file; and how many fixes they are."""
    chosen: dict[SourceFile, list[Edit]] = {}
    starts: dict[SourceFile, list[int]] = {}

    def is_free(edit: Edit) -> bool:
        file, start, end = edit.span
        if file not in outcome.editable or has_hole(edit.replacement):
            return False
        index = bisect_left(starts.get(file, []), end + 1)
        return index == 0 or chosen[file][index - 1].span.end < start

    count = 0
    for fix in (each.finding.fix for each in outcome.diagnostics):
        if fix is not None and (unsafe or fix.is_safe) and all(map(is_free, fix.edits)):
            count += 1
            for edit in fix.edits:
                index = bisect_left(starts.setdefault(edit.span.file, []), edit.span.start + 1)
                starts[edit.span.file].insert(index, edit.span.start)
                chosen.setdefault(edit.span.file, []).insert(index, edit)
    return chosen, count


def _edited(file: SourceFile, edits: list[Edit]) -> str:
    line_end = "\r\n" if file.text.partition("\n")[0].endswith("\r") else "\n"
    parts: list[str] = []
    settled = 0
    for span, replacement in edits:
        parts += [file.text[settled : span.start], replacement.replace("\r\n", "\n").replace("\n", line_end)]
        settled = span.end
    return "".join([*parts, file.text[settled:]])


def save(changes: Iterable[FileRewrite]) -> None:
    for file, text in changes:
        if read_source(file.path).text != file.text:
            raise InputError("changed while it was being checked, so it is not fixed", file.path)
        with atomic_write(file.path) as stream:
            stream.write(text.encode(file.encoding, "surrogateescape"))
