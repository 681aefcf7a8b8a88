"""`condorlint groups`."""

from __future__ import annotations

import math
from collections.abc import Sequence

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.group_shares import GroupOptions, share_pool
from condorlint.pool.knob_numbers import LARGEST_INT
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


def _demand(
    _context: click.Context, _option: click.Parameter, texts: Sequence[str]
) -> dict[str, float] | None:
    demand: dict[str, float] = {}
    for text in texts:
        name, _, number = (part.strip() for part in text.partition("="))
        try:
            cores = float(number)
        except ValueError:
            cores = math.nan
        if not name or not 0 <= cores <= LARGEST_INT:
            raise click.BadParameter(f"write GROUP=CORES, as in physics=40, not {text!r}")
        demand[name] = demand.get(name, 0) + cores
    return demand or None


@click.command(
    "groups",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint groups -c config.d --cores 2000",
        "condorlint groups --cores 2000 --demand physics=3000 --demand '<none>=100'",
        "condor_q -global -all -long | condorlint groups --slots slots.ads --jobs -",
    ),
)
@click.option(
    "--cores",
    "--cpus",
    "cores",
    type=click.IntRange(0, LARGEST_INT),
    metavar="N",
    help="The cores of the whole pool.",
)
@click.option("--slots", metavar="FILE", help="Take the size from these slot ads.")
@click.option(
    "--demand", multiple=True, metavar="GROUP=CORES", callback=_demand,
    help="What a group's idle and running jobs ask for. Repeatable.",
)  # fmt: skip
@click.option("--jobs", metavar="FILE", help="Take the demand from these job ads; - is standard input.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("groups")
def command(
    request: Request,
    display: Display,
    cores: int | None,
    slots: str | None,
    demand: dict[str, float] | None,
    jobs: str | None,
) -> int:
    """Show each accounting group's quota and allocation.

    User priorities and time are not simulated.
    """
    require_one_standard_input(request, {"the jobs": jobs, "the slots": slots})
    if cores is not None and slots is not None:
        raise click.UsageError("--cores and --slots both give the size of the pool; give one of them")
    if demand is not None and jobs is not None:
        raise click.UsageError("--demand and --jobs both give the demand; give one of them")
    if (demand is not None or jobs is not None) and cores is None and slots is None:
        raise click.UsageError("a demand needs a pool to share; give its size with --cores or --slots")
    listener = StandardErrorListener(display)
    others = [daemon for daemon, path in (("SCHEDD", jobs), ("STARTD", slots)) if path is not None]
    site = open_site(request, listener, "NEGOTIATOR", *others)
    result = share_pool(site, GroupOptions(cores, slots, demand, jobs), listener)
    draw("groups", result, display)
    notices.sketch_notice(result.ads)
    return closing_status(result.ads)
