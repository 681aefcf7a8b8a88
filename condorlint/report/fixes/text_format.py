"""`check --diff` as a patch."""

from __future__ import annotations

from condorlint.lint.repairs import Repair
from condorlint.report.fixes.patches import summary, write_patches
from condorlint.report.formats import Display
from condorlint.report.notices import notice


def write(result: Repair, display: Display) -> None:
    if result.changes:
        write_patches(result.changes, result.outcome.sites[0].disk)
    notice(summary(result))
