"""`condorlint explain-submit`."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, Output, examples, reporting
from condorlint.cli.site_options import open_site, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.submissions import explain_submit
from condorlint.project.request import Request
from condorlint.report.explain_submit import concise_format as submit_concise
from condorlint.report.explain_submit import json_format as submit_json


@click.command(
    "explain-submit",
    epilog=examples(
        "condorlint explain-submit job.sub --owner alice -c config.d",
        "condor_q -long 42.0 | condorlint explain-submit - -c config.d",
    ),
)
@click.argument("job")
@click.option("--owner", metavar="NAME", help="Who submits the job.")
@click.option("--ad", "shows_ad", is_flag=True, help="Also print the whole ad as it is queued.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json")
def command(request: Request, output: Output, job: str, owner: str | None, shows_ad: bool) -> int:
    """Show what submit policy and job transforms do to a job.

    JOB is a submit file, which takes the whole path, or job ads, which take the schedd's steps;
    - is standard input.
    """
    if job == "-" and "-" in request.paths:
        raise click.UsageError("standard input can hold the job or the configuration, not both")
    report = explain_submit(open_site(request, "SCHEDD"), job, owner)
    if output.format == "json":
        submit_json.write_submissions(report)
    elif output.format == "concise":
        submit_concise.write_submissions(report)
    else:
        from condorlint.report.explain_submit.rich_format import print_submissions

        print_submissions(output.console(), report, shows_ad)
    return FINE
