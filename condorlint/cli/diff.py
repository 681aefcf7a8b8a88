"""`condorlint diff`."""

from __future__ import annotations

from contextlib import AbstractContextManager, ExitStack, nullcontext

import click

from condorlint.catalog.version import Version
from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import require_one_standard_input, site_options, staged_paths, version_value
from condorlint.config.options import Purpose
from condorlint.diff.comparison import compare_sides, compare_with_jobs
from condorlint.diff.jobs import JobOptions
from condorlint.diff.opening import since_revision, two_paths, two_versions
from condorlint.model.comparison.sides import Sides
from condorlint.model.stand_ins import require_callers, texts_of_files
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener
from condorlint.report.notices import notice
from condorlint.source.clock import moment


@click.command(
    "diff",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint diff old/config.d new/config.d",
        "condorlint diff --since origin/main --jobs queue.ads --format markdown",
        "condorlint diff -c config.d --htcondor-version 24.0 --to-version 25.0",
    ),
)
@click.argument("named", nargs=-1, metavar="[OLD NEW]")
@click.option("--since", metavar="REV", help="Compare this git revision with the work tree.")
@click.option(
    "--to-version", metavar="X.Y[.Z]", callback=version_value, help="Read the new side as this version."
)
@click.option("--jobs", metavar="FILE", help="Put these job ads through both sides; - is standard input.")
@click.option("--ignore-limits", is_flag=True, help="With --jobs, let no route fill up.")
@click.option(
    "--ignore-prior-routing", is_flag=True, help="With --jobs, take every job as idle and unclaimed."
)
@click.option("-v", "--verbose", is_flag=True, help="Fold nothing, and show long values whole.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("diff")
def command(
    request: Request,
    display: Display,
    named: tuple[str, ...],
    since: str | None,
    to_version: Version | None,
    jobs: str | None,
    ignore_limits: bool,
    ignore_prior_routing: bool,
) -> int:
    """Show what a change does to knobs, routes and jobs.

    OLD and NEW are root files, folders or other files. With --since or --to-version alone, the
    configuration is chosen as for the other commands, except that the default is every site.
    The status is 0 for no difference, 1 for differences, and 2 if a side cannot be loaded.
    """
    require_one_standard_input(request, {**dict(zip(("OLD", "NEW"), named)), "the jobs": jobs})
    if jobs is None and (ignore_limits or ignore_prior_routing):
        raise click.UsageError("--ignore-limits and --ignore-prior-routing need --jobs FILE")
    request = request._replace(now=moment(request.now))  # Both sides must see the same time.
    with ExitStack() as stack:
        sides = stack.enter_context(_sides(request, staged_paths(request, named), since, to_version))
        sites = [site for side in sides for site in side.sites.values()]
        require_callers(sites, texts_of_files(request, jobs), of=list(sides.new.sites.values()))
        for message in dict.fromkeys([*sides.old.notices, *sides.new.notices]):
            notice(message)
        if jobs is None:
            result = compare_sides(sides)
        else:
            options = JobOptions(ignore_limits, ignore_prior_routing, lists_jobs=display.format == "json")
            result = stack.enter_context(
                compare_with_jobs(sides, request.disk, jobs, options, StandardErrorListener(display))
            )
        draw("diff", result, display)
    return closing_status(result.ads) or (FOUND if result.differs else FINE)


def _sides(
    request: Request, named: tuple[str, ...], since: str | None, version: Version | None
) -> AbstractContextManager[Sides]:
    if len(named) == 2 and since is None:
        if request.paths:
            raise click.UsageError("OLD and NEW name the configurations, so -c has nothing to add")
        return nullcontext(two_paths(request, *named, version))
    if len(named) > 1:
        raise click.UsageError("give OLD and NEW, or else --since REV with -c PATH for each source")
    request = request._replace(paths=(*request.paths, *named))
    if since is not None:
        return since_revision(request, since, version)
    if version is None:
        raise click.UsageError("say what to compare: OLD NEW, --since REV or --to-version X.Y")
    return nullcontext(two_versions(request, version))
