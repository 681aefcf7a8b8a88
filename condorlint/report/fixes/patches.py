"""Fixes as a unified diff."""

from __future__ import annotations

import difflib
import re
from collections.abc import Iterable, Iterator

from condorlint.lint.fixing import Repair
from condorlint.lint.rewriting import FileRewrite
from condorlint.report.safe_text import count, visible

_LINE = re.compile(r"[^\n]*\n|[^\n]+")
# Everything else is kept byte for byte, so that `patch` can apply the diff.
_STEERS_A_TERMINAL = re.compile(r"[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")


def unified_diff(changes: Iterable[FileRewrite]) -> str:
    return _STEERS_A_TERMINAL.sub(lambda match: visible(match[0]), "".join(_lines(changes)))


def _lines(changes: Iterable[FileRewrite]) -> Iterator[str]:
    for file, text in changes:
        name = visible(file.path)
        for line in difflib.unified_diff(_LINE.findall(file.text), _LINE.findall(text), name, name):
            yield line if line.endswith("\n") else line + "\n\\ No newline at end of file\n"


def summary(repair: Repair) -> str:
    return f"would fix {count(repair.outcome.fixed, 'finding')} in {count(len(repair.changes), 'file')}"
