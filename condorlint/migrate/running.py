"""A whole migration: loading the site, rewriting it in memory, comparing, and saving."""

from __future__ import annotations

from contextlib import closing
from typing import NamedTuple

from condorlint.catalog.routing import OLD_ROUTE_KNOBS
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import DEFAULT_VERSION, Version, parse_version
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog, PoolAds
from condorlint.lint.findings import Fix
from condorlint.lint.rewriting import FileRewrite, rewritten, save
from condorlint.migrate.comparison import Coverage, MigrationComparison, MigrationDifference
from condorlint.migrate.notes import MigrationNote, NoteKind
from condorlint.migrate.planning import MigrationPlan, bracketed_definitions, plan_migration
from condorlint.migrate.site_text import own_definitions
from condorlint.model.comparison.sides import Side, Sides, SitePair
from condorlint.model.scripts.router import route_table, router_config
from condorlint.pool.router.entries import Entries
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.project.workspace import Workspace
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.disk import Disk
from condorlint.source.errors import InputError, LimitError
from condorlint.source.holes import macro_hole
from condorlint.source.overlay import Overlay
from condorlint.transform.kinds import ScriptKind

_LAST_WITH_ENTRIES = parse_version("23.0")
_SOME_COLLECTOR = ("COLLECTOR_HOST", "ce.example.org:9619")


class MigrationOptions(NamedTuple):
    to_version: Version = DEFAULT_VERSION
    jobs: str | None = None
    writes: bool = False


class Migration(NamedTuple):
    disk: Disk
    old_version: Version
    new_version: Version
    changes: list[FileRewrite]
    routes: list[str]  # those that are rewritten
    job_transforms: list[str]
    by_hand: list[MigrationNote]
    differences: list[MigrationDifference]
    coverage: Coverage | None  # None if nothing was rewritten
    certainty: Certainty
    ads: AdLog | None = None
    is_written: bool = False

    @property
    def is_faithful(self) -> bool:
        """Whether all of the old syntax is rewritten, and no difference was found."""
        return not self.differences and all(each.kind is not NoteKind.NOT_MIGRATED for each in self.by_hand)


def migrate(request: Request, options: MigrationOptions, listener: Listener) -> Migration:
    site = _old_site(request, listener)
    if options.to_version < site.version:
        raise InputError(f"--to-version {options.to_version} is older than HTCondor {site.version}")
    site, plan, certainty = _planned(site, request, options.to_version)
    changes = sorted(rewritten([Fix("migrate", plan.edits)]), key=lambda each: each.file.path)
    notes = sorted(
        plan.notes, key=lambda each: (list(NoteKind).index(each.kind), each.span.path, each.span.start)
    )
    result = Migration(
        request.disk, site.version, options.to_version, changes, plan.routes, plan.job_transforms, notes,
        [], None, certainty,
    )  # fmt: skip
    if not changes:
        if options.jobs is not None:  # A wrong file is an error whether or not its jobs are needed.
            ads = PoolAds(site, listener.malformed)
            next(ads.jobs(options.jobs), None)
            ads.require_an_ad()
            return result._replace(ads=ads.log)
        return result
    result = _compared(result, site, request, plan, options.jobs, listener)
    if options.writes and result.is_faithful and not (result.ads and result.ads.fault_count):
        save(request.disk, changes)
        return result._replace(is_written=True)
    return result


def _old_site(request: Request, listener: Listener) -> Site:
    """Open the site at the version that is asked for, or else at one that reads the old syntax."""
    site = open_site(request, listener, SUBSYSTEM, "SCHEDD")
    if request.version is not None:
        return site
    if (
        site.version_is_chosen
        and behaves(site.version, "bracketed-routes")
        and not Entries(router_config(site)).ignored
    ):
        return site
    return _reopened(site, request, version=_LAST_WITH_ENTRIES)


def _reopened(
    site: Site,
    request: Request,
    *defines: tuple[str, str],
    version: Version | None = None,
    disk: Disk | None = None,
) -> Site:
    request = request._replace(
        version=version or site.version,
        disk=disk or request.disk,
        defines=(*site.request.defines, *defines),
        site=site.name,
        ce=site.is_ce or site.request.ce,
    )
    return Workspace(request, site.settings).one_site()


def _planned(site: Site, request: Request, to_version: Version) -> tuple[Site, MigrationPlan, Certainty]:
    """Plan the migration. A macro that another file may define is unknown text, so that it stays a macro."""
    lacking = _lacking_macros(site)
    if not lacking:
        return site, plan_migration(site, to_version), CERTAIN
    doubting = _reopened(site, request, *((name, macro_hole(name)) for name in lacking))
    plan = plan_migration(doubting, to_version)
    # Where it cannot stay one, it is taken to be empty, unless that would break an ad.
    breaks = any(each.transform and each.transform.problem for each in route_table(site).omitted)
    if not breaks and any(each.kind is NoteKind.NOT_MIGRATED for each in plan.notes):
        return site, plan_migration(site, to_version), Certainty.joined(lacking.values())
    return doubting, plan, CERTAIN


def _lacking_macros(site: Site) -> dict[str, Certainty]:
    router, schedd = router_config(site), site.config_as("SCHEDD")
    old = [*own_definitions(router, OLD_ROUTE_KNOBS), *bracketed_definitions(router, ScriptKind.ROUTE)]
    of_schedd = bracketed_definitions(schedd, ScriptKind.JOB_TRANSFORM)
    found = {}
    for config, definition in (*((router, each) for each in old), *((schedd, each) for each in of_schedd)):
        for use in config.expansion_of(definition).all_references():
            is_plain = not use.macro.function and use.macro.default_start is None
            certainty = config.doubts.of_use(use.name, use.span)
            if is_plain and config.definition(use.name) is None and not certainty.is_certain:
                found[use.name] = certainty
    return found


def _compared(
    result: Migration, site: Site, request: Request, plan: MigrationPlan, jobs: str | None, listener: Listener
) -> Migration:
    drafts = Overlay(request.disk, {each.file.path: each.data for each in result.changes})
    # Every pilot's environment names the CE, and an unknown name would hide all the rest of it.
    defines = [_SOME_COLLECTOR] if site.is_ce and router_config(site).is_unknown(_SOME_COLLECTOR[0]) else []
    old = _reopened(site, request, *defines) if defines else site
    new = _reopened(site, request, *defines, version=result.new_version, disk=drafts)
    sides = Sides(Side("", request.disk), Side("", drafts, "after the migration"))
    comparison, ads = MigrationComparison(SitePair(sides, old, new), plan), None
    if jobs is not None:
        ads = PoolAds(old, listener.malformed)
        with closing(listener.progress(ads.jobs(jobs), ads)) as queue:
            for job_id, ad in queue:
                try:
                    comparison.compare_given_job(job_id, ad)
                except LimitError as error:
                    ads.reject_job(job_id, error, ads.line)
        ads.require_an_ad()
    comparison.compare_made_up_jobs()
    return result._replace(
        differences=comparison.differences,
        coverage=comparison.coverage,
        certainty=result.certainty | comparison.certainty,
        ads=None if ads is None else ads.log,
    )
