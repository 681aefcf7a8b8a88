"""The words that the formats of `test` share."""

from __future__ import annotations

from enum import Enum

from condorlint.policy_tests.results import Failure, PolicyTestRun, PolicyTestStatus, UntestedRoute, totals
from condorlint.report.router.wording import reach_message
from condorlint.source.certainty import DoubtKind
from condorlint.source.wording import count

_UNREAD_HELP = "`complete = true` says that unread sources change nothing"
_UNKNOWN_HELP = "an unknown is never a pass; `define` can give a host's facts"


class Fact(Enum):
    """The parts of a failure's description. The values are their labels."""

    EXPECTED = "expected"
    ACTUAL = "actual"
    UNKNOWNS = "depends on"
    HELP = "help"


def subject_of(failure: Failure) -> str:
    others = f" and {count(failure.jobs - 1, 'other')}" if failure.jobs > 1 else ""
    return f"expect.{failure.subject}" + (f", for job {failure.job}{others}" if failure.job else "")


def facts_of(failure: Failure) -> dict[Fact, str]:
    """Return the parts of the failure's description that are not empty."""
    advice = failure.help
    doubts = failure.certainty.doubts
    if doubts and not advice:
        is_unread = doubts[0].kind is DoubtKind.UNREAD_SOURCE
        advice = _UNREAD_HELP if is_unread else _UNKNOWN_HELP
    facts = {
        Fact.EXPECTED: failure.expected,
        Fact.ACTUAL: failure.actual,
        Fact.UNKNOWNS: ", ".join(failure.certainty.depends_on),
        Fact.HELP: advice,
    }
    return {fact: text for fact, text in facts.items() if text}


def failure_line(failure: Failure) -> str:
    return f"{subject_of(failure)}: expected {failure.expected}, got {failure.actual}"


def unreached_lines(outcome: PolicyTestRun) -> list[str]:
    routes = (each.reach.route for each in outcome.unreached)
    return [f"{route.span.place}: no test reaches route {route.name}" for route in routes]


def unreached_remark(unreached: UntestedRoute) -> str:
    site = f"site {unreached.site}" if unreached.site else ""
    return "; ".join(filter(None, (site, reach_message(unreached.reach))))


def summary(outcome: PolicyTestRun) -> str:
    numbers = totals(outcome.results)
    words = {
        PolicyTestStatus.PASSED: "passed",
        PolicyTestStatus.FAILED: "failed",
        PolicyTestStatus.ERROR: "could not run",
    }
    parts = ", ".join(f"{numbers[status]:,} {word}" for status, word in words.items() if numbers[status])
    versions = f" for HTCondor {' and '.join(outcome.versions)}" if outcome.versions else ""
    return f"{count(len(outcome.results), 'test')}{versions}: {parts}"
