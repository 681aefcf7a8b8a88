"""`check --diff` as a patch."""

from __future__ import annotations

import sys

from condorlint.lint.fixing import Repair
from condorlint.report.fixes.patches import printable, repair_patches, summary
from condorlint.report.formats import Display
from condorlint.report.notices import notice


def write(result: Repair, display: Display) -> None:
    for change, patch in zip(result.changes, repair_patches(result)):
        shown = printable(patch)
        sys.stdout.buffer.write(shown.encode("utf-8", "surrogateescape"))
        if shown != patch:
            notice(
                f"the patch for {change.file.path} has escapes and will not apply; --format json has it whole"
            )
    notice(summary(result))
