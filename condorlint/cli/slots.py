"""`condorlint slots`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.job_options import require_output_file
from condorlint.cli.output import FINE, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.slot_listing import list_slots, write_slots
from condorlint.pool.startd.machine import Machine, read_amount
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


def _amount(_context: click.Context, option: click.Parameter, text: str | None) -> int | None:
    try:
        return None if text is None else read_amount(option.opts[0].removeprefix("--"), text)
    except ValueError as error:
        raise click.BadParameter(f"it {error}, not {text!r}") from None


@click.command(
    "slots",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint slots -c config.d --cpus 64 --memory 256G",
        "condorlint slots --site gpu --gpus 8 --output new.ads",
    ),
)
@click.option(
    "--cpus", "--cores", "cpus", metavar="N", callback=_amount, help="The cores that HTCondor detects."
)
@click.option("--memory", metavar="MIB", callback=_amount, help="The machine's memory; also as 64G.")
@click.option(
    "--disk", "disk_size", metavar="KIB", callback=_amount, help="The free space in EXECUTE; also as 2T."
)
@click.option("--gpus", metavar="N", callback=_amount, help="The GPUs that HTCondor detects.")
@click.option("--output", "target", metavar="FILE", help="Write the slots' ads here, for --slots.")
@site_options(Purpose.DRY_RUN)
@reporting("slots")
def command(
    request: Request,
    display: Display,
    cpus: int | None,
    memory: int | None,
    disk_size: int | None,
    gpus: int | None,
    target: str | None,
) -> int:
    """Show the slots that a machine advertises, and why.

    The options override the site's `machine` in the settings.
    """
    require_output_file(target)
    request = request._replace(machine=Machine(cpus, memory, disk_size, gpus))
    site = open_site(request, StandardErrorListener(display), "STARTD")
    result = list_slots(site)
    draw("slots", result if target is None else write_slots(site, result, target), display)
    return FINE
