"""`condorlint init`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, examples, reporting
from condorlint.cli.site_options import current_disk, version_value
from condorlint.init.first_settings import write_first_settings
from condorlint.report.formats import Display, draw
from condorlint.report.notices import notice


def _checked_version(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    """Validate the version but keep its spelling: `24.0` follows that series, and `24.0.10` does not."""
    version_value(context, option, text)
    return text


@click.command("init", cls=SectionedCommand, epilog=examples("condorlint init --htcondor-version 24.0"))
@click.option(
    "--htcondor-version", "version", metavar="X.Y[.Z]", callback=_checked_version,
    help="The version that the pool runs.",
)  # fmt: skip
@reporting("init")
def command(display: Display, version: str | None) -> int:
    """Write a first .condorlint.toml for this folder.

    It declares a site for each kind of host that the layout shows, and never replaces settings.
    """
    written = write_first_settings(current_disk(), version)
    for message in written.notices:
        notice(message)
    draw("init", written, display)
    return FINE
