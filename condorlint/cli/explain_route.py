"""`condorlint explain-route`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.job_options import JOB_IDS, OWNER, refuse_summary_of_picked_jobs, require_output_file
from condorlint.cli.output import examples, reporting
from condorlint.cli.pool_inputs import RECONFIGURE_SLOTS, closing_status
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.route_passes import (
    JobDetail,
    RoutingNeeds,
    RoutingOptions,
    explain_routing,
)
from condorlint.model.scripts.router import routing_site
from condorlint.model.stand_ins import texts_of_files
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener

_NEEDS = {
    "rich": RoutingNeeds(JobDetail.REASONS, counts_several=True),
    "concise": RoutingNeeds(JobDetail.OUTCOME),
    "json": RoutingNeeds(JobDetail.PRINTED_ADS, logs_late_errors=True),  # so that the document gets its end
}


@click.command(
    "explain-route",
    cls=SectionedCommand,
    epilog=examples(
        "echo 'RequestGpus = 1' | condorlint explain-route - -c config.d",
        "condor_q -all -long | condorlint explain-route - --summary --ignore-prior-routing",
        "condorlint explain-route queue.ads --job 42.0 --full Gpu",
        "condorlint explain-route job.sub --slots slots.ads --hook 'PRE: NeedsData = true'",
    ),
)
@click.argument("path", metavar="JOBS")
@JOB_IDS
@click.option("--full", multiple=True, metavar="ROUTE", help="Take this route as full. Repeatable.")
@click.option(
    "--ignore-prior-routing", is_flag=True, help="Take every job as idle, and as not yet routed or claimed."
)
@click.option("--summary", is_flag=True, help="Only count the jobs; run transforms only for --output.")
@click.option("--output", "target", metavar="FILE", help="Write the routed ads here, in -long form.")
@OWNER
@click.option("--slots", metavar="FILE", help="Follow each routed job on to one of these slots.")
@RECONFIGURE_SLOTS
@click.option("-v", "--verbose", is_flag=True, help="Show routine and packaged edits, and long values whole.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("explain_route")
def command(
    request: Request,
    display: Display,
    path: str,
    ids: tuple[str, ...],
    full: tuple[str, ...],
    ignore_prior_routing: bool,
    summary: bool,
    target: str | None,
    owner: str | None,
    slots: str | None,
    reconfigures: bool,
) -> int:
    """Show which route a job gets, why, and what is changed.

    JOBS is a file of job ads, or a submit file; - is standard input. One job is explained, and several are
    counted by route.
    """
    require_one_standard_input(request, {"the jobs": path, "the slots": slots})
    if reconfigures and slots is None:
        raise click.UsageError("--reconfigure-slots needs --slots FILE")
    refuse_summary_of_picked_jobs(summary, ids)
    require_output_file(target)
    listener = StandardErrorListener(display)
    site = routing_site(open_site(request, listener, SUBSYSTEM, inputs=texts_of_files(request, path, slots)))
    options = RoutingOptions(
        path,
        ids,
        full,
        ignore_prior_routing,
        summary,
        target,
        _NEEDS[display.format],
        owner,
        slots,
        reconfigures,
    )
    with explain_routing(site, options, listener) as result:
        draw("explain_route", result, display)
    return closing_status(result.ads)
