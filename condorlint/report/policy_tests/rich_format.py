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
    UntestedRoute,
)
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.formats import Display
from condorlint.report.policy_tests.wording import Fact, facts_of, subject_of, summary, unreached_remark
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    DIM,
    GOOD,
    GUTTER,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.characters import shorten

_MARKS = {
    PolicyTestStatus.PASSED: ("pass ", GOOD),
    PolicyTestStatus.FAILED: ("FAIL ", BAD),
    PolicyTestStatus.ERROR: ("ERROR", BAD),
}
_FACT_STYLES = {Fact.EXPECTED: "green", Fact.ACTUAL: "red", Fact.UNKNOWNS: CAUTION}
_MARGIN = "   |"
_MAX_VALUE_CHARS = 2_000


def write(result: PolicyTestRun, display: Display) -> None:
    console = console_for(display)
    rows = Rows(console.width)
    print_lines(console, headline_lines(result.certainty, console.width, "a failed test"))
    for path, results in result.by_file.items():
        leads = ((Text.assemble("  ", _MARKS[each.status], " "), each.name) for each in results)
        marked = (line for lead, name in leads for line in hanging(lead, plain(name), console.width))
        print_lines(console, [plain(path, "bold"), *marked, Text()])
    for test in result.results:
        if test.failures:
            print_lines(console, [*_failed(console, test, display.verbose), Text()])
    if result.unreached:
        routes = (line for each in result.unreached for line in _unreached(each, rows))
        print_lines(console, [Text("Routes that no test reaches", "bold"), *routes, Text()])
    all_pass = all(test.status is PolicyTestStatus.PASSED for test in result.results)
    print_lines(
        console, hanging(Text(), Text(summary(result) + ".", GOOD if all_pass else BAD), console.width)
    )


def _failed(console: Console, test: PolicyTestResult, verbose: bool) -> Iterator[Text]:
    from condorlint.report.policy_tests.explanations import explanation_lines  # These are slow to import.

    width = console.width
    yield from hanging(Text.assemble(("failed", BAD), (": ", "bold")), plain(test.name, "bold"), width)
    console.width = room = width - len(_MARGIN) - 1
    try:
        explanation = explanation_lines(test.failures, console, verbose)
    finally:
        console.width = width
    for failure in test.failures:
        place = plain(f"{test.path}:{failure.line}")
        yield Text.assemble(("  --> ", GUTTER), place, "  ", plain(subject_of(failure), DIM))
        yield from map(_in_margin, (*_facts(failure, room), Text()))
    yield from map(_in_margin, explanation)


def _in_margin(line: Text) -> Text:
    return Text.assemble((_MARGIN, GUTTER), " " if line else "", line)


def _facts(failure: Failure, width: int) -> Iterator[Text]:
    facts = facts_of(failure)
    margin = max(len(fact.value) for fact in facts) + len(": ")
    for fact, text in facts.items():
        body = (
            prose(text) if fact is Fact.HELP else plain(shorten(text, _MAX_VALUE_CHARS), _FACT_STYLES[fact])
        )
        yield from hanging(Text(f"{fact.value}:".ljust(margin), "bold"), body, width)


def _unreached(unreached: UntestedRoute, rows: Rows) -> list[Text]:
    route, remark = unreached.reach.route, unreached_remark(unreached)
    return rows.row(1, Text.assemble(plain(route.name, CAUTION), plain(remark and f"  {remark}")), route.span)
