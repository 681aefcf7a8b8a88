"""`test` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.policy_tests.results import Failure, PolicyTestResult, PolicyTestRun, PolicyTestStatus, totals
from condorlint.report.json_output import place, write_report


def write_tests(outcome: PolicyTestRun) -> None:
    numbers = totals(outcome.results)
    write_report(
        {
            **({"error": outcome.errors[0]} if outcome.errors else {}),
            "passed": numbers[PolicyTestStatus.PASSED],
            "failed": numbers[PolicyTestStatus.FAILED],
            "errors": numbers[PolicyTestStatus.ERROR],
            "tests": [_test(result) for result in outcome.results],
            "unreached_routes": [
                {"name": reach.route.name, "site": site, **place(reach.route.span)}
                for site, reach in outcome.unreached
            ],
        }
    )


def _test(result: PolicyTestResult) -> dict[str, Any]:
    return {
        "name": result.name,
        "path": result.path,
        "line": result.line,
        "status": result.status.value,
        "error": result.error,
        "failures": [_failure(failure) for failure in result.failures],
    }


def _failure(failure: Failure) -> dict[str, Any]:
    from condorlint.report.policy_tests.explanations import explanation_text  # Only a failure pays for Rich.

    return {
        "expectation": failure.subject,
        "line": failure.line,
        "expected": failure.expected,
        "actual": failure.actual,
        "unknown": failure.unknowns,
        "help": failure.help or None,
        "job": failure.job,
        "jobs": failure.jobs,
        "explanation": explanation_text([failure]),
    }
