"""`condorlint autocluster`."""

from __future__ import annotations

from collections.abc import Sequence

import click

from condorlint.catalog.version import Version
from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import examples, reporting
from condorlint.cli.pool_inputs import RECONFIGURE_SLOTS, closing_status, open_pool
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.autoclusters import AutoclusterOptions, find_autoclusters
from condorlint.pool.submit.rounding import RoundingRule, parse_rule
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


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
    cls=SectionedCommand,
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
@click.option("--summary", is_flag=True, help="Only count the jobs, so that memory does not grow with them.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("autocluster")
def command(
    request: Request,
    display: Display,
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
    listener = StandardErrorListener(display)
    site = open_pool(request, listener, jobs, slots, "SCHEDD")
    options = AutoclusterOptions(jobs, slots, reconfigures, _rules(roundings, site.version), summary)
    result = find_autoclusters(site, options, listener)
    draw("autocluster", result, display)
    notices.sketch_notice(result.ads)
    return closing_status(result.ads)
