"""What a check gives, before and after its fixes. The code that makes fixes loads only if there are any."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from condorlint.lint.engine import CheckResult
from condorlint.lint.findings import Diagnostic
from condorlint.project.site import Site

if TYPE_CHECKING:
    from condorlint.lint.rewriting import FileRewrite


class Inspection(NamedTuple):
    """What a check of one state of the files gives."""

    outcome: CheckResult
    sites: list[Site]  # every site that may load the files, also those that were not asked about


class RefusedFix(NamedTuple):
    """A finding whose fix was tried and taken back."""

    diagnostic: Diagnostic
    reason: str


class Repair(NamedTuple):
    changes: list[FileRewrite]
    outcome: CheckResult  # of checking the files with the changes applied
    refused: Sequence[RefusedFix] = ()
