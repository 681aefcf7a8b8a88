"""`test` as JUnit XML, within Jenkins's `junit-10.xsd`, which GitLab reads too."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from condorlint.policy_tests.results import PolicyTestResult, PolicyTestRun, PolicyTestStatus, totals
from condorlint.report.policy_tests.wording import facts_of, failure_line, subject_of
from condorlint.report.safe_text import visible


def write_tests(outcome: PolicyTestRun) -> None:
    root = Element("testsuites", {"name": "condorlint", **_numbers(outcome.results)})
    for path, results in outcome.by_file.items():
        suite = SubElement(root, "testsuite", _numbers(results), name=_line(path), file=_line(path))
        names = Counter(result.name for result in results)
        for result in results:
            # GitLab keeps only one of the tests that share a name.
            name = result.name if names[result.name] == 1 else f"{result.name} (line {result.line})"
            _describe(SubElement(suite, "testcase", name=_line(name), classname=_line(path)), result)
    if outcome.unreached:
        routes = (each.reach.route for each in outcome.unreached)
        lines = [f"{route.span.place}: no test reaches route {route.name}" for route in routes]
        SubElement(root[-1], "system-out").text = _text(lines)
    indent(root)
    # ASCII with character references is the same document in any encoding of standard output.
    sys.stdout.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "us-ascii").decode()}\n')


def _numbers(results: Sequence[PolicyTestResult]) -> dict[str, str]:
    numbers = totals(results)
    counts = {
        "tests": len(results),
        "failures": numbers[PolicyTestStatus.FAILED],
        "errors": numbers[PolicyTestStatus.ERROR],
    }
    return {name: str(number) for name, number in counts.items()}


def _describe(case: Element, result: PolicyTestResult) -> None:
    if result.error:
        SubElement(case, "error", message=_line(result.error)).text = _line(result.error)
    elif result.failures:
        from condorlint.report.policy_tests.explanations import (
            explanation_text,  # Only a failure pays for Rich.
        )

        lines = []
        for failure in result.failures:
            lines.append(f"{result.path}:{failure.line}: {subject_of(failure)}")
            lines += (f"  {label}: {text}" for label, text in facts_of(failure).items())
        lines += ["", *explanation_text(result.failures).split("\n")]
        SubElement(case, "failure", message=_line(failure_line(result.failures[0]))).text = _text(lines)


def _text(lines: Sequence[str]) -> str:
    return "\n".join(map(_line, lines))


def _line(text: str) -> str:
    """XML has no way to write most control characters, nor these two."""
    return re.sub("[\ufffe\uffff]", "\ufffd", visible(text))
