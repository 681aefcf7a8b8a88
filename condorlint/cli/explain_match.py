"""`condorlint explain-match`."""

from __future__ import annotations

import math
from collections.abc import Sequence

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.job_options import JOB_IDS, OWNER, refuse_summary_of_picked_jobs
from condorlint.cli.output import examples, reporting
from condorlint.cli.pool_inputs import RECONFIGURE_SLOTS, closing_status, open_pool
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.matches import MatchDetail, MatchOptions, explain_matches
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener

_DETAILS = {"rich": MatchDetail.PICKED_JOBS, "concise": MatchDetail.NO_JOB, "json": MatchDetail.EVERY_JOB}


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
    cls=SectionedCommand,
    epilog=examples(
        "condor_status -long > slots.ads",
        "condor_q -long 42.0 | condorlint explain-match - --slots slots.ads -c config.d",
        "condor_q -all -long | condorlint explain-match - --slots slots.ads --summary",
        "condorlint explain-match job.sub --slots slots.ads",
    ),
)
@click.argument("jobs")
@click.option(
    "--slots",
    metavar="FILE",
    help="The pool's slot ads, from condor_status -long.  [default: the sites' machines]",
)
@JOB_IDS
@click.option("--summary", is_flag=True, help="Only count the waiting jobs, by outlook and cause.")
@OWNER
@RECONFIGURE_SLOTS
@click.option(
    "--priority", "priorities", multiple=True, metavar="USER=N", callback=_priorities,
    help="A submitter's effective priority, as condor_userprio shows it; smaller is better. Repeatable.",
)  # fmt: skip
@site_options(Purpose.DRY_RUN, now=True)
@reporting("explain_match")
def command(
    request: Request,
    display: Display,
    jobs: str,
    slots: str | None,
    ids: tuple[str, ...],
    summary: bool,
    owner: str | None,
    reconfigures: bool,
    priorities: dict[str, float],
) -> int:
    """Show why a job is idle, or which slot it would get.

    JOBS is a file of job ads, or a submit file; - is standard input. Each job can start now, when a machine
    is free, or never, or it is blocked. Each is matched as if it were the only one waiting: fair share is
    not simulated.
    """
    refuse_summary_of_picked_jobs(summary, ids)
    listener = StandardErrorListener(display)
    site = open_pool(request, listener, jobs, slots)
    options = MatchOptions(
        jobs, slots, reconfigures, priorities, ids, summary, owner, _DETAILS[display.format]
    )
    with explain_matches(site, options, listener) as result:
        draw("explain_match", result, display)
    notices.sketch_notice(result.ads)
    return closing_status(result.ads)
