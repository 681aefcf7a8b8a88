"""Applying the fixes of findings. They are applied in memory until none is left, and only then saved."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable
from typing import NamedTuple

from condorlint.lint.engine import CheckResult
from condorlint.source.disk import Disk
from condorlint.source.edits import Edit
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from condorlint.source.overlay import Overlay

_MAX_ROUNDS = 20  # one fix can uncover another


class FileRewrite(NamedTuple):
    file: SourceFile  # as it is on disk
    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode(self.file.encoding, "surrogateescape")


class Repair(NamedTuple):
    changes: list[FileRewrite]
    outcome: CheckResult  # of checking the files with the changes applied


def repair(disk: Disk, check: Callable[[Disk], CheckResult], unsafe: bool) -> Repair:
    """Apply fixes in memory until none is left. `check` checks the configuration on a given disk."""
    changes: dict[str | None, FileRewrite] = {}
    outcome = check(disk)
    for _ in range(_MAX_ROUNDS):
        edits, count = _compatible_edits(outcome, unsafe)
        if not count:
            break
        for file, file_edits in edits.items():
            original = changes[file.real_path].file if file.real_path in changes else file
            changes[file.real_path] = FileRewrite(original, _edited(file, file_edits))
        drafts = Overlay(disk, {change.file.path: change.data for change in changes.values()})
        outcome = check(drafts)._replace(fixed=outcome.fixed + count)
    return Repair([change for change in changes.values() if change.text != change.file.text], outcome)


def _compatible_edits(outcome: CheckResult, unsafe: bool) -> tuple[dict[SourceFile, list[Edit]], int]:
    """Choose fixes that do not touch each other. Return each file's edits in order, and the fix count."""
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


def save(disk: Disk, changes: Iterable[FileRewrite]) -> None:
    """Write the changed files. Raises `InputError` for one that was edited since it was read."""
    for change in changes:
        file = change.file
        if disk.read(file.path).text != file.text:
            raise InputError("changed while it was being checked, so it is not fixed", file.path)
        with disk.write(file.path) as stream:
            stream.write(change.data)
