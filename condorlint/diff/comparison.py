"""All that `diff` reports."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from condorlint.classad.ad import Ad
from condorlint.config.problems import UnreadSource
from condorlint.diff.findings import finding_changes
from condorlint.diff.job_groups import JobGroups
from condorlint.diff.jobs import JobChange, JobComparer, JobOptions
from condorlint.diff.named_files import file_changes
from condorlint.diff.restarts import restarts
from condorlint.diff.routes import router_change
from condorlint.diff.significant import SignificanceChange, significance_change
from condorlint.diff.witnesses import RoutingWitnesses, route_witnesses
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.comparison.knobs import knob_changes
from condorlint.model.comparison.pairing import unmatched
from condorlint.model.comparison.sides import Sides, SitePair
from condorlint.source.errors import InputError, LimitError


class SiteDifferences:
    """Raises if HTCondor would refuse either side. `is_alone` if no other site of its pool is compared."""

    def __init__(self, pair: SitePair, is_alone: bool) -> None:
        self.pair = pair
        self.name = pair.name
        self.knobs = knob_changes(pair)
        self.router = router_change(pair)
        self.files = file_changes(pair)
        self.caveats: list[str] = []
        # What belongs to the pool is told once, by the sites that run a schedd.
        self.has_queue = is_alone or any(
            pair.both(
                lambda site: bool(site.entries) and (site.runs("SCHEDD") or not site.hosts_of("SCHEDD"))
            )
        )
        self.significance = self._significance()
        old, self.unread = pair.both(lambda site: site.config.unread)
        self.newly_unread = unmatched(self.unread, old, _name_of)
        self.formerly_unread = unmatched(old, self.unread, _name_of)
        is_running = bool(pair.old.entries and pair.new.entries) and not pair.is_upgrade
        self.restarts = list(restarts(self.knobs, self.significance.lingering, pair.new.version)) * is_running
        self.witnesses = RoutingWitnesses([], is_exhaustive=True)
        self.jobs: JobGroups | None = None

    def _significance(self) -> SignificanceChange:
        try:
            if self.has_queue:
                return significance_change(self.pair)
        except InputError as error:
            self.caveats.append(f"Significant attributes were not compared: {error}")
        return SignificanceChange([], [], [])

    @property
    def differs(self) -> bool:
        return bool(
            self.knobs
            or self.files
            or self.router.differs
            or self.significance.gained
            or self.significance.lost
            or self.newly_unread
            or self.formerly_unread
            or self.witnesses.found
            or (self.jobs and self.jobs.changed)
        )


class Differences:
    def __init__(self, sides: Sides) -> None:
        self.sides = sides
        pairs = sides.pairs()
        self.sites = [SiteDifferences(pair, is_alone=len(pairs) == 1) for pair in pairs]
        changed = {change.name.upper() for site in self.sites for change in site.knobs}
        self.findings = finding_changes(sides, changed)

    @property
    def differs(self) -> bool:
        """Findings alone are no difference: comments and layout can gain or lose them."""
        return any(site.differs for site in self.sites)

    def find_witnesses(self) -> None:
        for site in self.sites:
            if site.differs and (site.router.old.routes or site.router.new.routes):
                site.witnesses = route_witnesses(site.pair)

    def changed_jobs(
        self, jobs: Iterable[tuple[str, Ad]], ads: PoolAds, options: JobOptions
    ) -> Iterator[tuple[SiteDifferences, JobChange]]:
        """One pass over the queue for all sites. Each site's `jobs` counts what is yielded."""
        runs = []
        for site in self.sites:
            comparer = JobComparer(site.pair, options, site.has_queue)
            if len(self.sites) == 1 or not comparer.is_idle:
                site.jobs = JobGroups()
                runs.append((site, comparer, site.jobs))
        for job_id, ad in jobs:
            for site, comparer, groups in runs:
                try:
                    change = comparer.compare(job_id, ad)
                except LimitError as error:
                    ads.reject(InputError(f"job {job_id}: {error.cause}", _path_of(ads), ads.line))
                    continue
                groups.add(change)
                if change is not None:
                    yield site, change
        if not ads.line and not ads.fault_count:
            raise InputError("holds no job ad", _path_of(ads))
        for _, comparer, groups in runs:
            groups.full_routes = comparer.full_routes


def _name_of(unread: UnreadSource) -> str:
    return unread.name


def _path_of(ads: PoolAds) -> str | None:
    return None if ads.file is None else ads.file.path
