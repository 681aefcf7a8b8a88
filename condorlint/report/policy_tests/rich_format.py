"""`test` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from condorlint.policy_tests.results import (
    Failure,
    PolicyTestResult,
    PolicyTestRun,
    PolicyTestStatus,
    UntestedRoutes,
)
from condorlint.report.policy_tests.wording import facts_of, subject_of, summary, unreached_remark
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, DIM, GOOD, GUTTER, hanging, plain, print_lines, prose
from condorlint.source.characters import shorten

_MARKS = {
    PolicyTestStatus.PASSED: ("pass ", GOOD),
    PolicyTestStatus.FAILED: ("FAIL ", BAD),
    PolicyTestStatus.ERROR: ("ERROR", BAD),
}
_FACT_STYLES = {"expected": "green", "actual": "red", "hangs on": CAUTION}
_MARGIN = "   |"
_MAX_VALUE_CHARS = 2_000


def print_tests(console: Console, outcome: PolicyTestRun, verbose: bool) -> None:
    rows = Rows(console.width)
    for path, results in outcome.by_file.items():
        marked = (Text.assemble("  ", _MARKS[each.status], " ", plain(each.name)) for each in results)
        print_lines(console, [plain(path, "bold"), *marked, Text()])
    for result in outcome.results:
        if result.failures:
            print_lines(console, [*_failed(console, result, verbose), Text()])
    if outcome.unreached:
        routes = (line for each in outcome.unreached for line in _unreached(each, rows))
        print_lines(console, [Text("Routes that no test reaches", "bold"), *routes, Text()])
    all_pass = all(result.status is PolicyTestStatus.PASSED for result in outcome.results)
    print_lines(console, [Text(summary(outcome) + ".", GOOD if all_pass else BAD)])


def _failed(console: Console, result: PolicyTestResult, verbose: bool) -> Iterator[Text]:
    from condorlint.report.policy_tests.explanations import explanation_lines  # These are slow to import.

    yield Text.assemble(("failed", BAD), plain(f": {result.name}", "bold"))
    width = console.width
    console.width = room = width - len(_MARGIN) - 1
    try:
        explanation = explanation_lines(result.failures, console, verbose)
    finally:
        console.width = width
    for failure in result.failures:
        place = plain(f"{result.path}:{failure.line}")
        yield Text.assemble(("  --> ", GUTTER), place, "  ", plain(subject_of(failure), DIM))
        yield from map(_in_margin, (*_facts(failure, room), Text()))
    yield from map(_in_margin, explanation)


def _in_margin(line: Text) -> Text:
    return Text.assemble((_MARGIN, GUTTER), " " if line else "", line)


def _facts(failure: Failure, width: int) -> Iterator[Text]:
    for label, text in facts_of(failure).items():
        body = prose(text) if label == "help" else plain(shorten(text, _MAX_VALUE_CHARS), _FACT_STYLES[label])
        yield from hanging(Text(f"{label}:".ljust(len("expected: ")), "bold"), body, width)


def _unreached(unreached: UntestedRoutes, rows: Rows) -> list[Text]:
    route, remark = unreached.reach.route, unreached_remark(unreached)
    return rows.row(1, Text.assemble(plain(route.name, CAUTION), plain(remark and f"  {remark}")), route.span)
