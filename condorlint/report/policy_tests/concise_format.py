"""`test` with one line for each unmet expectation."""

from __future__ import annotations

import sys

from condorlint.policy_tests.results import PolicyTestRun
from condorlint.report.notices import notice
from condorlint.report.policy_tests.wording import failure_line, summary
from condorlint.report.safe_text import visible


def write_tests(outcome: PolicyTestRun) -> None:
    for result in outcome.results:
        lines = (
            f"{result.path}:{each.line}: {result.name}: {failure_line(each)}" for each in result.failures
        )
        sys.stdout.writelines(visible(line) + "\n" for line in lines)
    sys.stdout.flush()
    for route in (each.reach.route for each in outcome.unreached):
        notice(f"{route.span.place}: no test reaches route {route.name}")
    notice(summary(outcome))
