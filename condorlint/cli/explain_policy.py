"""`condorlint explain-policy`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.job_options import JOB_IDS, refuse_summary_of_picked_jobs
from condorlint.cli.output import examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.policies import PolicyOptions, explain_policy, policy_daemons
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener
from condorlint.source.durations import HOW_TO_WRITE, seconds_in


def _seconds(_context: click.Context, _option: click.Parameter, text: str) -> int:
    seconds = seconds_in(text)
    if seconds is None:
        raise click.BadParameter(f"{HOW_TO_WRITE}, not {text!r}")
    return seconds


@click.command(
    "explain-policy",
    cls=SectionedCommand,
    epilog=examples(
        "condor_q -long 42.0 | condorlint explain-policy - -c config.d",
        "condor_q -all -long | condorlint explain-policy - --summary --horizon 1d",
        "condorlint explain-policy queue.ads --job 42.0 --slots slots.ads",
    ),
)
@click.argument("jobs")
@click.option("--slots", metavar="FILE", help="Slot ads, to apply the startd's policy to running jobs too.")
@click.option(
    "--horizon", default="30d", metavar="DURATION", callback=_seconds, show_default=True,
    help="How far to look ahead, such as 0, 90m, 1h or 7d.",
)  # fmt: skip
@JOB_IDS
@click.option("--summary", is_flag=True, help="Only count the jobs, by their first action and its cause.")
@click.option("-v", "--verbose", is_flag=True, help="Show every step, and the policy that does not fire.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("explain_policy")
def command(
    request: Request,
    display: Display,
    jobs: str,
    slots: str | None,
    horizon: int,
    ids: tuple[str, ...],
    summary: bool,
) -> int:
    """Show when a job is held, removed or evicted, and why.

    JOBS is a file of job ads; - is standard input. One job is explained, and several are counted by action.
    Nothing but the clock moves: no job starts, exits or grows.
    """
    require_one_standard_input(request, {"the jobs": jobs, "the slots": slots})
    refuse_summary_of_picked_jobs(summary, ids)
    listener = StandardErrorListener(display)
    site = open_site(request, listener, *policy_daemons(slots is not None))
    form = display.format
    options = PolicyOptions(jobs, slots, horizon, ids, summary, form == "rich", form != "concise")
    with explain_policy(site, options, listener) as result:
        draw("explain_policy", result, display)
    notices.sketch_notice(result.ads)
    return closing_status(result.ads)
