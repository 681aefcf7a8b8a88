"""`condorlint explain-match`."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import chain

import click

from condorlint.cli.output import Output, examples, reporting
from condorlint.cli.pool_inputs import RECONFIGURE_SLOTS, closing_status, open_pool
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.matches import matches_of, negotiator_for
from condorlint.project.request import Request
from condorlint.report.explain_match import concise_format as match_concise
from condorlint.report.explain_match import json_format as match_json
from condorlint.source.errors import InputError


def _priorities(_context: click.Context, _option: click.Parameter, texts: Sequence[str]) -> dict[str, float]:
    priorities = {}
    for text in texts:
        user, _, number = (part.strip() for part in text.rpartition("="))
        try:
            priorities[user] = float(number)
        except ValueError:
            priorities[user] = math.nan
        if not user or not 0 < priorities[user] < math.inf:
            raise click.BadParameter(f"write USER=N with N above 0, not {text!r}")
    return priorities


@click.command(
    "explain-match",
    epilog=examples(
        "condor_status -long > slots.ads",
        "condor_q -long 42.0 | condorlint explain-match - --slots slots.ads -c config.d",
    ),
)
@click.argument("jobs")
@click.option("--slots", required=True, metavar="FILE", help="The pool's slot ads, from condor_status -long.")
@RECONFIGURE_SLOTS
@click.option(
    "--priority", "priorities", multiple=True, metavar="USER=N", callback=_priorities,
    help="A submitter's effective priority, as condor_userprio shows it; smaller is better. Repeatable.",
)  # fmt: skip
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json")
def command(
    request: Request, output: Output, jobs: str, slots: str, reconfigures: bool, priorities: dict[str, float]
) -> int:
    """Show which slot a job would get, and why.

    JOBS is a file of job ads; - is standard input. Each is matched as if it were the only one waiting:
    fair share and group quotas are not simulated.
    """
    site, ads = open_pool(request, jobs, slots)
    negotiator = negotiator_for(site, ads.slots(slots, reconfigure=reconfigures), priorities)
    waiting = ads.jobs(jobs)
    first = next(waiting, None)
    if first is None:
        raise InputError("holds no job ad that can be read", ads.file.path if ads.file else None)
    matches = matches_of(chain([first], waiting), negotiator, ads)
    if output.format == "json":
        match_json.write_matches(matches, negotiator, site, ads)
    elif output.format == "concise":
        match_concise.write_matches(matches)
    else:
        from condorlint.report.explain_match.rich_format import print_matches

        print_matches(output.console(), matches, negotiator, site, reconfigures)
    return closing_status(ads)
