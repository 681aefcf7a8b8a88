"""`explain-match` with one line for each job."""

from __future__ import annotations

import sys

from condorlint.dry_runs.matches import MatchResult
from condorlint.report import notices
from condorlint.report.explain_match.wording import NOT_SIMULATED
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible


def write(result: MatchResult, display: Display) -> None:
    for match in result.matches:
        answer = (
            "no slot"
            if match.kind is None
            else f"{' or '.join(match.tied) or match.slot} ({match.kind.value})"
        )
        doubt = f"; hangs on {', '.join(match.unknowns)}" if match.unknowns else ""
        sys.stdout.write(visible(f"{match.id}: {answer}{doubt}") + "\n")
    notices.notice(NOT_SIMULATED)
