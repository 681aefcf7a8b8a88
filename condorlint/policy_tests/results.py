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
from condorlint.pool.negotiator.matching import Match, Negotiator
from condorlint.pool.router.explanation import Explanation
from condorlint.pool.router.reach import Reach
from condorlint.project.site import Site


class Routing(NamedTuple):
    run: RouteRun
    job: Explanation


class Matching(NamedTuple):
    match: Match
    negotiator: Negotiator
    site: Site
    is_reconfigured: bool


class KnobValue(NamedTuple):
    config: Config
    history: KnobHistory


# What a dry-run needs to explain an answer.
Evidence = Union[Routing, SubmitReport, Matching, Autoclustering, KnobValue]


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


class Status(Enum):
    PASSED = "passed"
    FAILED = "failed"
    ERROR = "error"  # It could not be run.


class Result(NamedTuple):
    name: str
    path: str
    line: int
    failures: Sequence[Failure] = ()
    error: str | None = None

    @property
    def status(self) -> Status:
        return Status.ERROR if self.error else Status.FAILED if self.failures else Status.PASSED

    @property
    def place(self) -> str:
        return f"{self.path}:{self.line}"


class Unreached(NamedTuple):
    site: str | None
    reach: Reach


class Outcome(NamedTuple):
    results: list[Result]
    unreached: list[Unreached]
    versions: list[str]
    notices: list[str]

    @property
    def errors(self) -> list[str]:
        return list(dict.fromkeys(result.error for result in self.results if result.error))

    @property
    def by_file(self) -> dict[str, list[Result]]:
        files: dict[str, list[Result]] = {}
        for result in self.results:
            files.setdefault(result.path, []).append(result)
        return files


def totals(results: Sequence[Result]) -> Counter[Status]:
    return Counter(result.status for result in results)
