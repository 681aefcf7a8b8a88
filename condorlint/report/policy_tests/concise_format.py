"""`test` with one line for each unmet expectation."""

from __future__ import annotations

import sys

from condorlint.policy_tests.results import PolicyTestRun
from condorlint.report.certainty import write_answers
from condorlint.report.formats import Display
from condorlint.report.notices import notice
from condorlint.report.policy_tests.wording import failure_line, summary, unreached_lines


def write(result: PolicyTestRun, display: Display) -> None:
    write_answers(
        (each.certainty, f"{test.path}:{each.line}: {test.name}: {failure_line(each)}")
        for test in result.results
        for each in test.failures
    )
    sys.stdout.flush()
    for line in (*unreached_lines(result), summary(result)):
        notice(line)
