"""`eval` with one line for each expression."""

from __future__ import annotations

import sys

from condorlint.dry_runs.evaluation import EvalResult
from condorlint.report.evaluate.wording import answer_line
from condorlint.report.formats import Display
from condorlint.report.safe_text import visible


def write(result: EvalResult, display: Display) -> None:
    sys.stdout.writelines(visible(answer_line(answer)) + "\n" for answer in result.answers)
