"""`check --diff` as a patch."""

from __future__ import annotations

import sys

from condorlint.lint.fixing import Repair
from condorlint.report.fixes.patches import summary, unified_diff
from condorlint.report.formats import Display
from condorlint.report.notices import notice


def write(result: Repair, display: Display) -> None:
    sys.stdout.buffer.write(unified_diff(result.changes).encode("utf-8", "surrogateescape"))
    notice(summary(result))
