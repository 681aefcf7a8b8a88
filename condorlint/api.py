"""The Python API. Everything else in the package is internal."""

from __future__ import annotations

import os
from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from condorlint.catalog.version import parse_version
from condorlint.config.options import Purpose
from condorlint.lint.baseline import read_baseline, without_baseline
from condorlint.lint.choice import choose
from condorlint.lint.engine import check_targets
from condorlint.project.request import Request
from condorlint.project.targets import targets_of
from condorlint.project.workspace import Workspace
from condorlint.report.safe_text import unicode_text
from condorlint.source.local_disk import LocalDisk

# Calls take turns, because each raises and lowers Python's recursion limit, which all threads share,
# and the time limit of a regular expression counts the work of all threads.
_ONE_AT_A_TIME = Lock()


class Finding(NamedTuple):
    """Read its fields by name: later releases may add more. Lines and columns count from 1."""

    rule: str
    severity: str  # "error", "warning" or "info"
    message: str
    path: str
    line: int
    column: int
    end_line: int
    end_column: int
    effect: str
    help: str


def check(
    *paths: str | os.PathLike[str],
    htcondor_version: str | None = None,
    complete: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> list[Finding]:
    """What `condorlint check` finds, under the same settings. Raises `InputError` where it exits with 2."""
    version = None if htcondor_version is None else parse_version(htcondor_version)
    disk = LocalDisk(os.getcwd())  # noqa: TID251
    with _ONE_AT_A_TIME:
        workspace = Workspace(
            Request(
                Purpose.CHECK,
                disk,
                tuple(os.fspath(path) for path in paths),
                version=version,
                complete=complete,
            )
        )
        outcome = check_targets(targets_of(workspace), choose(workspace.settings, list(select), list(ignore)))
        if workspace.settings.baseline is not None:
            outcome = without_baseline(outcome, read_baseline(disk, workspace.settings.baseline))
    return [
        Finding(
            each.rule,
            each.severity.word,
            unicode_text(each.finding.message),
            each.span.path,
            each.span.line,
            each.span.column,
            each.span.end_line,
            each.span.end_column,
            unicode_text(each.finding.effect),
            unicode_text(each.finding.help),
        )
        for each in outcome.diagnostics
    ]
