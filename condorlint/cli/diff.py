"""`condorlint diff`."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Iterable
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext

import click

from condorlint.catalog.version import Version
from condorlint.cli.output import FINE, FOUND, Output, examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import site_options, version_value
from condorlint.config.options import Purpose
from condorlint.diff.comparison import Differences, SiteDifferences
from condorlint.diff.jobs import JobChange, JobOptions
from condorlint.diff.opening import since_revision, two_paths, two_versions
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.comparison.sides import Sides
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.progress import with_progress


@click.command(
    "diff",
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
@reporting("rich", "json", "markdown")
def command(
    request: Request,
    output: Output,
    named: tuple[str, ...],
    since: str | None,
    to_version: Version | None,
    jobs: str | None,
    ignore_limits: bool,
    ignore_prior_routing: bool,
    verbose: bool,
) -> int:
    """Show what a change does to knobs, routes and jobs.

    OLD and NEW are root files, folders or other files. With --since or --to-version alone, the
    configuration is chosen as for the other commands, except that the default is every site.
    The status is 0 for no difference, 1 for differences, and 2 if a side cannot be loaded.
    """
    if [*named, *request.paths, jobs].count("-") > 1:
        raise click.UsageError("standard input can hold only one of the two sides and the jobs")
    if jobs is None and (ignore_limits or ignore_prior_routing):
        raise click.UsageError("--ignore-limits and --ignore-prior-routing need --jobs FILE")
    if request.now is None:  # Both sides see one clock.
        request = request._replace(now=int(time.time()))
    with ExitStack() as stack:
        comparison = Differences(stack.enter_context(_sides(request, named, since, to_version)))
        ads: PoolAds | None = None
        changes: Iterable[tuple[SiteDifferences, JobChange]] = ()
        if jobs is None:
            comparison.find_witnesses()
        else:
            ads = PoolAds(comparison.sites[0].pair.new, notices.error, request.disk)
            queue = stack.enter_context(closing(with_progress(ads.jobs(jobs), ads, output.color)))
            changes = comparison.changed_jobs(queue, ads, JobOptions(ignore_limits, ignore_prior_routing))
        _report(output, comparison, changes, ads, verbose)
    status = FINE if ads is None else closing_status(ads, report_names_sketches=output.format == "json")
    return status or (FOUND if comparison.differs else FINE)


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


def _report(
    output: Output,
    comparison: Differences,
    changes: Iterable[tuple[SiteDifferences, JobChange]],
    ads: PoolAds | None,
    verbose: bool,
) -> None:
    if output.format == "json":
        from condorlint.report.diff import json_format as diff_json

        diff_json.write_diff(comparison, changes, ads)
        return
    deque(changes, maxlen=0)  # The other formats show only the groups that this fills.
    if output.format == "markdown":
        from condorlint.report.diff import markdown_format as diff_markdown

        diff_markdown.write_diff(comparison, verbose)
    else:
        from condorlint.report.diff.rich_format import print_diff

        print_diff(output.console(), comparison, verbose)
