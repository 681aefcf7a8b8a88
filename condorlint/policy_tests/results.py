"""What running tests gives."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple, Union

from condorlint.config.configuration import Config
from condorlint.dry_runs.autoclusters import Autoclustering
from condorlint.dry_runs.knob_history import KnobHistory
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.dry_runs.submissions import SubmitReport
from condorlint.pool.negotiator.matching import JobMatch, Negotiator
from condorlint.pool.router.explanation import RouteExplanation
from condorlint.pool.router.reach import RouteReach
from condorlint.project.site import Site


class RoutingEvidence(NamedTuple):
    run: RouteRun
    job: RouteExplanation


class MatchingEvidence(NamedTuple):
    match: JobMatch
    negotiator: Negotiator
    site: Site
    is_reconfigured: bool


class KnobEvidence(NamedTuple):
    config: Config
    history: KnobHistory


# What a dry-run needs to explain an answer.
Evidence = Union[RoutingEvidence, SubmitReport, MatchingEvidence, Autoclustering, KnobEvidence]


class Failure(NamedTuple):
    """An expectation that is not met, or that is not known to be."""

    subject: str  # such as `route` or `attributes.BatchQueue`
    line: int
    expected: str
    actual: str
    evidence: Evidence
    unknowns: Sequence[str] = ()  # what the actual answer hangs on
    help: str = ""
    job: str | None = None  # among several, the first that it is true of
    jobs: int = 1  # how many it is true of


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
        return (
            PolicyTestStatus.ERROR
            if self.error
            else PolicyTestStatus.FAILED
            if self.failures
            else PolicyTestStatus.PASSED
        )

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class UntestedRoutes(NamedTuple):
    site: str | None
    reach: RouteReach


class PolicyTestRun(NamedTuple):
    results: list[PolicyTestResult]
    unreached: list[UntestedRoutes]
    versions: list[str]
    notices: list[str]

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(result.error for result in self.results if result.error))

    @property
    def by_file(self) -> dict[str, list[PolicyTestResult]]:
        files: dict[str, list[PolicyTestResult]] = {}
        for result in self.results:
            files.setdefault(result.path, []).append(result)
        return files


def totals(results: Sequence[PolicyTestResult]) -> Counter[PolicyTestStatus]:
    return Counter(result.status for result in results)
