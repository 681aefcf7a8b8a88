"""`check --diff` as JSON."""

from __future__ import annotations

from condorlint.lint.repairs import Repair
from condorlint.report.fixes.patches import repair_patches, summary
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report
from condorlint.report.notices import notice


def write(result: Repair, display: Display) -> None:
    write_report(
        {"files": [change.file.path for change in result.changes], "diff": "".join(repair_patches(result))}
    )
    notice(summary(result))
