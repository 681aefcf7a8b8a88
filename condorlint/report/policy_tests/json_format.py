"""`test` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.policy_tests.results import Failure, PolicyTestResult, PolicyTestRun, PolicyTestStatus, totals
from condorlint.report.certainty import certainty_json, top_certainty_json
from condorlint.report.formats import Display
from condorlint.report.json_output import place, write_report


def write(result: PolicyTestRun, display: Display) -> None:
    numbers = totals(result.results)
    write_report(
        {
            **({"error": result.errors[0]} if result.errors else {}),
            **top_certainty_json(result.certainty),
            "passed": numbers[PolicyTestStatus.PASSED],
            "failed": numbers[PolicyTestStatus.FAILED],
            "errors": numbers[PolicyTestStatus.ERROR],
            "tests": [_test(test) for test in result.results],
            "unreached_routes": [
                {"name": reach.route.name, "site": site, **place(reach.route.span)}
                for site, reach in result.unreached
            ],
        }
    )


def _test(test: PolicyTestResult) -> dict[str, Any]:
    return {
        "name": test.name,
        "path": test.path,
        "line": test.line,
        "status": test.status.value,
        **certainty_json(test.certainty),
        "error": test.error,
        "failures": [_failure(failure) for failure in test.failures],
    }


def _failure(failure: Failure) -> dict[str, Any]:
    # Imported here, so that a run without failures does not load Rich.
    from condorlint.report.policy_tests.explanations import explanation_text

    return {
        "expectation": failure.subject,
        "line": failure.line,
        "expected": failure.expected,
        "actual": failure.actual,
        "unknown": failure.certainty.depends_on,
        "help": failure.help or None,
        "job": failure.job,
        "jobs": failure.jobs,
        "explanation": explanation_text([failure]),
    }
