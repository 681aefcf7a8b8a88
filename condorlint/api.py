"""The Python API. Everything else in the package is internal."""

from __future__ import annotations

import os
from collections.abc import Iterable
from threading import Lock
from typing import NamedTuple

from condorlint.catalog.version import parse_version
from condorlint.config.options import Purpose
from condorlint.lint.running import CheckOptions, run_check
from condorlint.project.request import Request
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
    confidence: str = "high"  # or "medium" or "low", where a rule guesses what was meant


def check(
    *paths: str | os.PathLike[str],
    htcondor_version: str | None = None,
    complete: bool = False,
    select: Iterable[str] = (),
    ignore: Iterable[str] = (),
) -> list[Finding]:
    """Return what `condorlint check` finds, with the same settings.

    Raise `InputError` in the cases where the command exits with status 2.
    """
    version = None if htcondor_version is None else parse_version(htcondor_version)
    disk = LocalDisk(os.getcwd())  # noqa: TID251
    named = tuple(os.fspath(path) for path in paths)
    request = Request(Purpose.CHECK, disk, named, version=version, complete=complete)
    with _ONE_AT_A_TIME:
        outcome = run_check(request, CheckOptions(list(select), list(ignore))).repair.outcome
    if outcome.failures:
        raise outcome.failures[0]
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
            each.confidence.word,
        )
        for each in outcome.diagnostics
    ]
