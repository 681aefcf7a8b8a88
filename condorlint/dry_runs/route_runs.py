"""The `explain-route` dry-run: one pass over a file of jobs."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import BinaryIO, NamedTuple, TypeVar

from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.scripts.router import new_router, route_table
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.explanation import RouteExplanation, explain
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollFollower, PollSequence
from condorlint.pool.router.table import Route, RouteTable
from condorlint.pool.router.tally import RouteTally
from condorlint.project.site import Site
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError, LimitError
from condorlint.source.suggestions import did_you_mean

_T = TypeVar("_T")


class QueuedJob(NamedTuple):
    id: str
    ad: Ad
    line: int


class RouteRun:
    """Each job takes up room in its route, whether or not it is one of those that are explained."""

    def __init__(
        self, site: Site, ads: PoolAds, full: Sequence[str] = (), ignore_prior_routing: bool = False
    ) -> None:
        self.ads = ads
        self.table = route_table(site)
        self.full = [_route_named(self.table, name) for name in full]
        self.router = new_router(site, self.full, ignore_prior_routing)
        self.config = self.router.config
        self.writer = AdWriter(site.version)
        self.written = 0  # routed ads

    def read(self, path: str) -> Iterator[QueuedJob]:
        ads = self.ads
        for job_id, ad in ads.jobs(path):
            yield QueuedJob(job_id, ad, ads.line)
        if not ads.line and not ads.fault_count:
            raise InputError("holds no job ad", self._path)

    def tally(self, jobs: Iterable[QueuedJob], transforms: bool, target: str | None = None) -> RouteTally:
        """`target` is a file for the routed ads; making them runs the transforms in any case."""
        tally = RouteTally(self.router, transforms or target is not None)
        with _opened(self.ads.disk, target) as sink:
            for job in jobs:
                try:
                    self._write(tally.add(job.id, job.ad), sink)
                except LimitError as error:
                    self._reject(job, error)
        return tally

    def explain(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = (), target: str | None = None
    ) -> Generator[RouteExplanation, None, None]:
        """Those with one of the `wanted` ids or cluster ids, or else all. `target` gets all routed ads."""

        def examine(job: QueuedJob) -> tuple[PollResult, RouteExplanation]:
            explanation = explain(self.router, job.ad)
            return explanation.first.result, explanation

        return self._each(jobs, wanted, target, examine)

    def follow(
        self, jobs: Iterable[QueuedJob], wanted: Sequence[str] = (), target: str | None = None
    ) -> Generator[tuple[str, PollSequence], None, None]:
        """Like `explain`, but without the reasons, which take most of the time. Each comes with its id."""
        follower = PollFollower(self.router)

        def examine(job: QueuedJob) -> tuple[PollResult, tuple[str, PollSequence]]:
            course = follower.polls_of(job.ad)
            return course.first, (job.id, course)

        return self._each(jobs, wanted, target, examine)

    def _each(
        self,
        jobs: Iterable[QueuedJob],
        wanted: Sequence[str],
        target: str | None,
        examine: Callable[[QueuedJob], tuple[PollResult, _T]],
    ) -> Generator[_T, None, None]:
        ids, found = set(wanted), set()
        with _opened(self.ads.disk, target) as sink:
            for job in jobs:
                names = ids.intersection((job.id, job.id.partition(".")[0]))
                found |= names
                try:
                    if names or not ids:
                        result, answer = examine(job)
                        self._write(result, sink)
                        yield answer
                    elif sink is None:
                        self.router.match(job.ad)
                    else:
                        self._write(self.router.route(job.ad), sink)
                except LimitError as error:
                    self._reject(job, error)
            if ids - found:
                raise InputError(f"holds no job {', '.join(sorted(ids - found))}", self._path)

    @property
    def _path(self) -> str | None:
        return None if self.ads.file is None else self.ads.file.path

    def _write(self, result: PollResult | None, sink: BinaryIO | None) -> None:
        if sink is not None and result is not None and result.fate is JobFate.ROUTED:
            assert result.ad is not None
            self.writer.write(result.ad, sink)
            self.written += 1

    def _reject(self, job: QueuedJob, error: LimitError) -> None:
        self.ads.reject(InputError(f"job {job.id}: {error.cause}", self._path, job.line))


def _opened(disk: Disk, target: str | None) -> AbstractContextManager[BinaryIO | None]:
    return nullcontext() if target is None else disk.write(target)


def _route_named(table: RouteTable, name: str) -> Route:
    if route := table.route_named(name):
        return route
    for omitted in table.omitted:
        if omitted.name.lower() == name.lower():
            raise InputError(f"route {omitted.name} cannot be full, since it is not used: {omitted.reason}")
    advice = did_you_mean(name, [each.name for each in table.routes], "`condorlint routes` lists them")
    raise InputError(f"there is no route `{name}`; {advice}")
