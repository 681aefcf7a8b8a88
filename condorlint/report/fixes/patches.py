"""Fixes as a unified diff."""

from __future__ import annotations

import difflib
import os
import re
import sys
from collections.abc import Iterator, Sequence

from condorlint.lint.repairs import Repair
from condorlint.lint.rewriting import FileRewrite
from condorlint.report.ci_guard import defused
from condorlint.report.notices import notice
from condorlint.report.safe_text import visible
from condorlint.source.disk import Disk
from condorlint.source.files import LINE_PATTERN
from condorlint.source.wording import count

_LINE = re.compile(LINE_PATTERN)
# Everything else is kept byte for byte, so that `patch` can apply the diff.
_STEERS_A_TERMINAL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_CONTEXT_LINES = 3


def file_patches(changes: Sequence[FileRewrite], disk: Disk) -> Iterator[str]:
    """Yield each file's exact patch. It has less context if that makes it `printable` as it is."""
    for change in changes:
        name = _header_name(disk, change.file.path)
        patches = ("".join(_lines(change, name, context)) for context in range(_CONTEXT_LINES, -1, -1))
        usual = next(patches)
        yield usual if printable(usual) == usual else next((p for p in patches if printable(p) == p), usual)


def repair_patches(repair: Repair) -> list[str]:
    return list(file_patches(repair.changes, repair.outcome.sites[0].disk)) if repair.changes else []


def write_patches(changes: Sequence[FileRewrite], disk: Disk) -> None:
    for change, patch in zip(changes, file_patches(changes, disk)):
        shown = printable(patch)
        sys.stdout.buffer.write(shown.encode("utf-8", "surrogateescape"))
        if shown != patch:
            notice(
                f"the patch for {change.file.path} has escapes and will not apply; --format json has it whole"
            )


def printable(patch: str) -> str:
    """Escape what would steer a terminal or a CI runner."""
    escaped = _STEERS_A_TERMINAL.sub(lambda match: visible(match[0]), patch)
    return "\r".join(map(defused, escaped.split("\r")))


def _header_name(disk: Disk, path: str) -> str:
    """Return the file's name as `patch` and `git apply` read it. Neither follows links or absolute paths."""
    if disk.is_within(path, os.curdir):
        path = disk.relative(disk.real_path(path))
    if path.isprintable() and path == path.strip() and '"' not in path and "##" not in path:
        return f"{path}\t" if " " in path else path  # Without the tab, the name ends at the space.
    escaped = (
        chr(byte) if 32 <= byte < 127 and byte not in b'"\\#' else f"\\{byte:03o}"
        for byte in os.fsencode(path)
    )
    return f'"{"".join(escaped)}"'


def _lines(change: FileRewrite, name: str, context: int) -> Iterator[str]:
    mark = "\ufeff" if change.file.encoding == "utf-8-sig" else ""
    old, new = (_LINE.findall(mark + text) for text in (change.file.text, change.text))
    for line in difflib.unified_diff(old, new, name, name, n=context):
        yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def summary(repair: Repair) -> str:
    return f"would fix {count(repair.outcome.fixed, 'finding')} in {count(len(repair.changes), 'file')}"
