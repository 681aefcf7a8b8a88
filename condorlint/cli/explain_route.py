"""`condorlint explain-route`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice

import click

from condorlint.cli.output import Output, examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import open_site, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.dry_runs.route_runs import QueuedJob, RouteRun
from condorlint.model.scripts.router import routing_site
from condorlint.pool.router.explanation import RouteExplanation
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.pool.router.tally import RouteTally
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.explain_route import json_format as routed_json
from condorlint.report.progress import with_progress
from condorlint.report.routes import concise_format as routes_concise
from condorlint.report.safe_text import count
from condorlint.source.disk import Disk


@click.command(
    "explain-route",
    epilog=examples(
        "echo 'RequestGpus = 1' | condorlint explain-route - -c config.d",
        "condor_q -all -long | condorlint explain-route - --summary --ignore-prior-routing",
        "condorlint explain-route queue.ads --job 42.0 --full Gpu",
    ),
)
@click.argument("path", metavar="JOBS")
@click.option(
    "--job", "ids", multiple=True, metavar="ID", help="Explain this job or cluster of the queue. Repeatable."
)
@click.option("--full", multiple=True, metavar="ROUTE", help="Take this route as full. Repeatable.")
@click.option(
    "--ignore-prior-routing", is_flag=True, help="Take every job as idle, and as not yet routed or claimed."
)
@click.option("--summary", is_flag=True, help="Only count the jobs; run transforms only for --output.")
@click.option("--output", "target", metavar="FILE", help="Write the routed ads here, in -long form.")
@click.option("-v", "--verbose", is_flag=True, help="Show the router's routine edits, and long values whole.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json")
def command(
    request: Request,
    output: Output,
    path: str,
    ids: tuple[str, ...],
    full: tuple[str, ...],
    ignore_prior_routing: bool,
    summary: bool,
    target: str | None,
    verbose: bool,
) -> int:
    """Show which route a job gets, why, and what is changed.

    JOBS is a file of job ads; - is standard input. One job is explained, and several are counted by route.
    """
    _check_usage(request, path, ids, summary, target)
    site = routing_site(open_site(request, SUBSYSTEM))
    _protect_inputs(request.disk, target, [path, *(file.path for file in site.config.files)])
    run = RouteRun(site, PoolAds(site, notices.error), full, ignore_prior_routing)
    jobs = run.read(path)
    head = list(islice(jobs, 2))
    counts = summary or (output.format == "rich" and not ids and len(head) > 1)
    are_few = bool(ids) and all("." in each for each in ids)
    with ExitStack() as stack:
        queue: Iterator[QueuedJob] = chain(head, jobs)
        # A bar would get in the way of lines that are printed while the queue is read.
        if counts or are_few or not sys.stdout.isatty():
            queue = stack.enter_context(closing(with_progress(queue, run.ads, output.color)))
        if counts:
            _report_tally(output, run, run.tally(queue, not summary, target), verbose)
        elif output.format == "concise":
            courses = stack.enter_context(closing(run.follow(queue, ids, target)))
            routes_concise.write_jobs(list(courses) if are_few else courses)
        else:
            explained = stack.enter_context(closing(run.explain(queue, ids, target)))
            _report_jobs(output, run, list(explained) if are_few else explained, verbose)
    if target is not None:
        notices.notice(f"wrote {count(run.written, 'routed ad')} to {target}")
    return closing_status(run.ads, report_names_sketches=output.format != "concise")


def _check_usage(request: Request, path: str, ids: Sequence[str], summary: bool, target: str | None) -> None:
    if path == "-" and "-" in request.paths:
        raise click.UsageError("standard input can hold the jobs or the configuration, not both")
    if summary and ids:
        raise click.UsageError("--job explains a job, and --summary counts them all; choose one")
    if target in ("-", ""):
        raise click.UsageError("--output needs a file, since the report goes to standard output")


def _protect_inputs(disk: Disk, target: str | None, paths: Sequence[str]) -> None:
    inputs = filter(disk.is_file, paths)
    if target and disk.is_file(target) and any(disk.is_same(target, each) for each in inputs):
        raise click.UsageError(f"--output would overwrite {target}, which is an input")


def _report_tally(output: Output, run: RouteRun, tally: RouteTally, verbose: bool) -> None:
    if output.format == "json":
        routed_json.write_tally(run, tally)
    elif output.format == "concise":
        routes_concise.write_tally(tally)
    else:
        from condorlint.report.explain_route.queue_rich import print_tally

        print_tally(output.console(), run, tally, verbose)


def _report_jobs(output: Output, run: RouteRun, jobs: Iterable[RouteExplanation], verbose: bool) -> None:
    if output.format == "json":
        routed_json.write_jobs(run, jobs)
    else:
        from condorlint.report.explain_route.job_rich import print_jobs

        print_jobs(output.console(), run, jobs, verbose)
