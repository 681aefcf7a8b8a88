"""`condorlint show`."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, FOUND, Output, examples, reporting
from condorlint.cli.site_options import open_site, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.knob_history import history_of, site_histories
from condorlint.project.request import Request
from condorlint.report.show import concise_format as show_concise
from condorlint.report.show import json_format as show_json


@click.command(
    "show",
    epilog=examples(
        "condorlint show START -c config.d", "condorlint show --subsystem SCHEDD MAX_JOBS_RUNNING"
    ),
)
@click.argument("knobs", nargs=-1, metavar="[KNOB]...")
@site_options(Purpose.SHOW)
@reporting("rich", "concise", "json")
def command(request: Request, output: Output, knobs: tuple[str, ...]) -> int:
    """Show a knob's value and the lines that made it so.

    With no KNOB, list all that the site sets.
    """
    config = open_site(request).config
    histories = [history_of(config, name) for name in knobs] if knobs else site_histories(config)
    if output.format == "json":
        show_json.write_knobs(config, histories)
    elif output.format == "concise":
        show_concise.write_knobs(histories)
    else:
        from condorlint.report.show.rich_format import print_knobs

        print_knobs(output.console(), config, histories, in_detail=bool(knobs))
    return FOUND if knobs and any(history.value is None for history in histories) else FINE
