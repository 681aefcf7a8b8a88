"""`condorlint show`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.knob_history import show_knobs
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


@click.command(
    "show",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint show START -c config.d",
        "condorlint show 'GROUP_*'",
        "condorlint show --subsystem SCHEDD MAX_JOBS_RUNNING",
    ),
)
@click.argument("knobs", nargs=-1, metavar="[KNOB]...")
@site_options(Purpose.SHOW, stand_ins=False)
@reporting("show")
def command(request: Request, display: Display, knobs: tuple[str, ...]) -> int:
    """Show a knob's value and the lines that made it so.

    A KNOB may be a pattern, such as 'GROUP_*'. With none, list all that the site sets.
    """
    result = show_knobs(open_site(request, StandardErrorListener(display)).config, knobs)
    draw("show", result, display)
    return FOUND if result.lacks_a_named_knob else FINE
