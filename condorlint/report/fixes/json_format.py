"""`check --diff` as JSON."""

from __future__ import annotations

from condorlint.lint.fixing import Repair
from condorlint.report.fixes.patches import summary, unified_diff
from condorlint.report.formats import Display
from condorlint.report.json_output import write_report
from condorlint.report.notices import notice


def write(result: Repair, display: Display) -> None:
    write_report(
        {"files": [change.file.path for change in result.changes], "diff": unified_diff(result.changes)}
    )
    notice(summary(result))
