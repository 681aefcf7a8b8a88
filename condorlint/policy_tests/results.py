"""The results of policy tests."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Union

from condorlint.dry_runs.access import ClientResult, StrangerResult
from condorlint.dry_runs.autoclusters import AutoclusterResult
from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.dry_runs.knob_history import ShowResult
from condorlint.dry_runs.matches import MatchResult
from condorlint.dry_runs.policies import PolicyResult
from condorlint.dry_runs.route_results import RoutingResult
from condorlint.dry_runs.slot_listing import SlotsResult
from condorlint.dry_runs.submissions import SubmitResult
from condorlint.pool.router.reach import RouteReach
from condorlint.source.certainty import CERTAIN, Certainty

# The result of the dry-run that explains a failure.
Evidence = Union[
    SlotsResult,
    GroupsResult,
    RoutingResult,
    SubmitResult,
    MatchResult,
    AutoclusterResult,
    ShowResult,
    PolicyResult,
    ClientResult,
    StrangerResult,
]


class Failure(NamedTuple):
    """An expectation that is not met, or whose answer depends on something unknown."""

    subject: str  # such as `route` or `attributes.BatchQueue`
    line: int
    expected: str
    actual: str
    evidence: Evidence
    certainty: Certainty = CERTAIN  # of the actual answer
    help: str = ""
    job: str | None = None  # the first job that fails this way, if the test has several
    jobs: int = 1  # how many jobs fail this way


class PolicyTestStatus(Enum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"  # It could not be run.


class PolicyTestResult(NamedTuple):
    name: str
    path: str
    line: int
    failures: Sequence[Failure] = ()
    error: str | None = None

    @property
    def status(self) -> PolicyTestStatus:
        if self.error:
            return PolicyTestStatus.ERROR
        return PolicyTestStatus.FAILED if self.failures else PolicyTestStatus.PASSED

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(failure.certainty for failure in self.failures)

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class UntestedRoute(NamedTuple):
    site: str | None
    reach: RouteReach


class PolicyTestRun(NamedTuple):
    results: list[PolicyTestResult]
    unreached: list[UntestedRoute]
    versions: list[str]
    notices: list[str]

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(result.error for result in self.results if result.error))

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(result.certainty for result in self.results)

    @property
    def has_failures(self) -> bool:
        return any(result.failures for result in self.results)

    @property
    def by_file(self) -> dict[str, list[PolicyTestResult]]:
        files: dict[str, list[PolicyTestResult]] = {}
        for result in self.results:
            files.setdefault(result.path, []).append(result)
        return files


def totals(results: Sequence[PolicyTestResult]) -> Counter[PolicyTestStatus]:
    return Counter(result.status for result in results)
