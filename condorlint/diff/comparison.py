"""Comparing two sides, and the result that `diff` reports."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.security import is_about_access
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.config.problems import UnreadSource
from condorlint.diff.doubts import comparison_certainty
from condorlint.diff.findings import FindingChanges, finding_changes
from condorlint.diff.job_coverage import coverage_certainty, uncompared_changes
from condorlint.diff.job_groups import JobGroups
from condorlint.diff.jobs import JobChange, JobComparer, JobOptions
from condorlint.diff.named_files import file_changes
from condorlint.diff.restarts import Restart, restarts
from condorlint.diff.routes import router_change
from condorlint.diff.secrets import Secrets
from condorlint.diff.shares import share_changes
from condorlint.diff.significant import SignificanceChange, significance_change
from condorlint.diff.values import KnobDifference, knob_difference
from condorlint.diff.witnesses import RoutingWitnesses, route_witnesses
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.model.comparison.defaults import DefaultImpact, default_rank, impact_of
from condorlint.model.comparison.knobs import KnobChange, KnobChangeKind, knob_changes
from condorlint.model.comparison.pairing import unmatched
from condorlint.model.comparison.sides import Sides, SitePair
from condorlint.model.comparison.upgrades import meaning_changes
from condorlint.source import limits
from condorlint.source.certainty import Certainty, Doubt, DoubtKind
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError, LimitError

if TYPE_CHECKING:
    from condorlint.diff.access import AccessChange


class SiteDifferences:
    """How one site differs between the two sides."""

    def __init__(self, pair: SitePair, is_alone: bool) -> None:
        """`is_alone` says that no other site is compared. Raise if HTCondor would refuse either side."""
        self.pair = pair
        self.name = pair.name
        self.old_version, self.new_version = pair.old.version, pair.new.version
        changes = knob_changes(pair)
        self.knobs = list(map(knob_difference, changes))
        self.meanings = meaning_changes(pair)
        self.defaults = _ranked_defaults(self.knobs, self.new_version)
        self.router = router_change(pair)
        self.files = file_changes(pair)
        self.shares = share_changes(pair, is_alone)
        self.certainty = comparison_certainty(pair, changes, self.router)
        self.caveats: list[str] = []
        self.access = self._access(changes)
        # Changes to the queue concern the whole pool, so only the sites that run a schedd report them.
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
        self.restarts: list[Restart] = []
        if is_running:
            self.restarts = list(restarts(changes, self.significance.lingering, pair.new.version))
        self.witnesses = RoutingWitnesses([], is_exhaustive=True)
        self.jobs: JobGroups | None = None
        self._comparer: JobComparer | None = None
        self.uncompared: list[KnobChange] = []  # with jobs: the changes whose effect on them is not shown

    def find_witnesses(self) -> None:
        if self.differs and (self.router.old.routes or self.router.new.routes):
            self.witnesses = route_witnesses(self.pair)

    def start_jobs(self, options: JobOptions, is_alone: bool) -> None:
        """Get ready for `compare_job`. Among several sites, one that does nothing to jobs keeps no `jobs`."""
        self.uncompared = uncompared_changes(self.pair, [knob.change for knob in self.knobs])
        self.certainty = coverage_certainty(self.uncompared) | self.certainty
        comparer = JobComparer(self.pair, options, self.has_queue)
        if is_alone or not comparer.is_idle:
            self._comparer, self.jobs = comparer, JobGroups()

    def compare_job(self, job_id: str, ad: Ad) -> JobChange | None:
        if self._comparer is None or self.jobs is None:
            return None
        change = self._comparer.compare(job_id, ad)
        self.jobs.add(change)
        return change

    def end_jobs(self, anything_differs: bool) -> None:
        """If nothing differs, what is unknown about the jobs is the same on both sides."""
        if self._comparer is not None and anything_differs:
            self.certainty |= self._comparer.certainty

    @property
    def full_routes(self) -> list[str]:
        return [] if self._comparer is None else self._comparer.full_routes

    def _access(self, changes: Sequence[KnobChange]) -> Sequence[AccessChange]:
        pair = self.pair
        by_settings = any(is_about_access(each.knob) for each in changes) or (
            pair.is_upgrade and any(is_about_access(each.knob) for each in pair.new.config.definitions)
        )
        by_maps = any(each.is_for_certificates for each in self.files)
        if not (by_settings or by_maps) or not (pair.old.entries and pair.new.entries):
            return []
        from condorlint.diff.access import access_changes

        try:
            found, is_cut_short = access_changes(pair, maps_only=not by_settings)
        except InputError as error:
            self._leave_out("Access was not compared", "who has access", error)
            return []
        if is_cut_short:
            self.caveats.append(
                f"Access was compared for the first {limits.MAX_COMPARED_CLIENTS} example clients only"
            )
        return found

    def _significance(self) -> SignificanceChange:
        try:
            if self.has_queue:
                return significance_change(self.pair)
        except InputError as error:
            self._leave_out("Significant attributes were not compared", "the significant attributes", error)
        return SignificanceChange([], [], [])

    def _leave_out(self, caveat: str, subject: str, error: InputError) -> None:
        self.caveats.append(f"{caveat}: {error}")
        self.certainty |= Certainty.of([Doubt(DoubtKind.NOT_MODELLED, subject, None, f"mend {error}")])

    @property
    def differs(self) -> bool:
        return bool(
            self.knobs
            or self.meanings
            or self.files
            or self.access
            or self.router.differs
            or self.significance.gained
            or self.significance.lost
            or self.newly_unread
            or self.formerly_unread
            or self.witnesses.found
            or (self.jobs and self.jobs.changed)
        )


class ChangedJob(NamedTuple):
    site: SiteDifferences
    change: JobChange


class DiffResult(NamedTuple):
    """`ads`, `differs`, `certainty` and each site's `jobs` are complete once `changed_jobs` has been read."""

    old_label: str  # Both labels are empty if only the version differs.
    new_label: str
    shares_paths: bool  # Both sides use the same paths, so a path alone does not say which side is meant.
    sites: list[SiteDifferences]
    findings: FindingChanges
    ads: AdLog | None = None  # None if no jobs were given
    changed_jobs: Iterable[ChangedJob] = ()  # can be read only once
    secrets: Secrets = Secrets()

    @property
    def differs(self) -> bool:
        """Findings alone do not count, because comments and layout can gain or lose them."""
        return any(site.differs for site in self.sites)

    @property
    def certainty(self) -> Certainty:
        return Certainty.joined(site.certainty for site in self.sites)


def compare_sides(sides: Sides) -> DiffResult:
    """Compare the sides without a queue. The solver looks for jobs that would change route."""
    result = _compare_configurations(sides)
    for site in result.sites:
        site.find_witnesses()
    return result


@contextmanager
def compare_with_jobs(
    sides: Sides, disk: Disk, path: str, options: JobOptions, listener: Listener
) -> Iterator[DiffResult]:
    """Compare the sides, and put the jobs at `path` through both. Read `changed_jobs` inside the context."""
    result = _compare_configurations(sides)
    ads = PoolAds(result.sites[0].pair.new, listener.malformed, disk)
    with closing(listener.progress(ads.jobs(path), ads)) as jobs:
        changed = _changed_jobs(result.sites, jobs, ads, options)
        if not options.lists_jobs:
            deque(changed, maxlen=0)  # Reading the stream is what fills the groups.
        yield result._replace(ads=ads.log, changed_jobs=changed)


def _compare_configurations(sides: Sides) -> DiffResult:
    pairs = sides.pairs()
    sites = [SiteDifferences(pair, is_alone=len(pairs) == 1) for pair in pairs]
    changed = {knob.change.name.upper() for site in sites for knob in site.knobs}
    old, new = sides
    findings = finding_changes(sides, changed)
    secrets = Secrets(site for side in sides for site in side.sites.values())
    return DiffResult(old.label, new.label, old.disk is not new.disk, sites, findings, secrets=secrets)


def _changed_jobs(
    sites: Sequence[SiteDifferences], jobs: Iterable[tuple[str, Ad]], ads: PoolAds, options: JobOptions
) -> Iterator[ChangedJob]:
    """Make one pass over the queue for all sites, and count each job in its site's `jobs`."""
    for site in sites:
        site.start_jobs(options, is_alone=len(sites) == 1)
    for job_id, ad in jobs:
        for site in sites:
            try:
                change = site.compare_job(job_id, ad)
            except LimitError as error:
                ads.reject_job(job_id, error, ads.line)
                continue
            if change is not None:
                yield ChangedJob(site, change)
    ads.require_a_sound_ad()
    anything_differs = any(each.differs for each in sites)
    for site in sites:
        site.end_jobs(anything_differs)


def _ranked_defaults(
    knobs: list[KnobDifference], version: Version
) -> list[tuple[KnobDifference, DefaultImpact]]:
    """Return the built-in defaults that the version changes, those that matter most first."""
    found = [
        (each, impact_of(each.change, version))
        for each in knobs
        if each.change.kind is KnobChangeKind.DEFAULT
    ]
    return sorted(found, key=lambda pair: default_rank(pair[0].change, pair[1]))


def _name_of(unread: UnreadSource) -> str:
    return unread.name
