"""`test` as JUnit XML, within Jenkins's `junit-10.xsd`, which GitLab reads too."""

from __future__ import annotations

import re
import sys
from collections import Counter
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from condorlint.policy_tests.results import PolicyTestResult, PolicyTestRun, PolicyTestStatus, totals
from condorlint.report.certainty import with_doubts
from condorlint.report.formats import Display
from condorlint.report.policy_tests.wording import facts_of, failure_line, subject_of, unreached_lines
from condorlint.report.safe_text import visible


def write(result: PolicyTestRun, display: Display) -> None:
    root = Element("testsuites", {"name": "condorlint", **_numbers(result.results)})
    for path, results in result.by_file.items():
        suite = SubElement(root, "testsuite", _numbers(results), name=_line(path), file=_line(path))
        names = Counter(test.name for test in results)
        for test in results:
            # GitLab keeps only one of the tests that share a name.
            name = test.name if names[test.name] == 1 else f"{test.name} (line {test.line})"
            _describe(SubElement(suite, "testcase", name=_line(name), classname=_line(path)), test)
    if result.unreached:
        SubElement(root[-1], "system-out").text = _text(unreached_lines(result))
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


def _describe(case: Element, test: PolicyTestResult) -> None:
    if test.error:
        SubElement(case, "error", message=_line(test.error)).text = _line(test.error)
    elif test.failures:
        # Imported here, so that a run without failures does not load Rich.
        from condorlint.report.policy_tests.explanations import explanation_text

        lines = []
        for failure in test.failures:
            lines.append(f"{test.path}:{failure.line}: {subject_of(failure)}")
            lines += (f"  {fact.value}: {text}" for fact, text in facts_of(failure).items())
        lines += ["", *explanation_text(test.failures).split("\n")]
        message = with_doubts(failure_line(test.failures[0]), test.failures[0].certainty)
        SubElement(case, "failure", message=_line(message)).text = _text(lines)


def _text(lines: Sequence[str]) -> str:
    return "\n".join(map(_line, lines))


def _line(text: str) -> str:
    """Return text that XML can hold, which excludes most control characters, U+FFFE and U+FFFF."""
    return re.sub("[\ufffe\uffff]", "\ufffd", visible(text))
