"""`condorlint autocluster`."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import closing

import click

from condorlint.catalog.version import Version
from condorlint.cli.output import Output, examples, reporting
from condorlint.cli.pool_inputs import RECONFIGURE_SLOTS, closing_status, open_pool
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.autoclusters import Autoclustering
from condorlint.pool.submit.rounding import RoundingRule, parse_rule
from condorlint.project.request import Request
from condorlint.report.autocluster import concise_format as autocluster_concise
from condorlint.report.autocluster import json_format as autocluster_json
from condorlint.report.progress import with_progress


def _rules(texts: Sequence[str], version: Version) -> dict[str, RoundingRule]:
    rules = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name.isidentifier() or not value:
            raise click.BadParameter(f"write ATTR=25% or ATTR=3, not {text!r}", param_hint="--round")
        rule = rules[name.lower()] = parse_rule(name, value, version)
        if rule.error:
            raise click.BadParameter(rule.error, param_hint="--round")
    return rules


@click.command(
    "autocluster",
    epilog=examples(
        "condorlint autocluster -c config.d",
        "condor_q -all -idle -long | condorlint autocluster - --summary --round RequestMemory=25%",
    ),
)
@click.argument("jobs", required=False)
@click.option(
    "--slots", metavar="FILE", help="Real slot ads, in place of the slots that the configuration gives."
)
@RECONFIGURE_SLOTS
@click.option(
    "--round",
    "roundings",
    multiple=True,
    metavar="ATTR=25%",
    help="Preview SCHEDD_ROUND_ATTR_<ATTR>. Repeatable.",
)
@click.option("--summary", is_flag=True, help="Do not list the jobs, so that memory does not grow with them.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json")
def command(
    request: Request,
    output: Output,
    jobs: str | None,
    slots: str | None,
    reconfigures: bool,
    roundings: tuple[str, ...],
    summary: bool,
) -> int:
    """Show what splits a queue into autoclusters, and why.

    JOBS is a file of job ads; - is standard input. Without it, the configuration alone is used.
    """
    if roundings and jobs is None:
        raise click.UsageError("--round needs JOBS to round")
    site, ads = open_pool(request, jobs, slots)
    rounding = _rules(roundings, site.version)
    result = Autoclustering(
        site, None if slots is None else ads.slots(slots, reconfigure=reconfigures), rounding
    )
    if jobs is not None:
        with closing(with_progress(ads.jobs(jobs), ads, output.color)) as queue:
            result.read_queue(queue, keep_jobs=not summary)
    if output.format == "json":
        autocluster_json.write_autoclusters(result, ads, summary)
    elif output.format == "concise":
        autocluster_concise.write_autoclusters(result)
    else:
        from condorlint.report.autocluster.rich_format import print_autoclusters

        print_autoclusters(output.console(), result, summary)
    return closing_status(ads)
