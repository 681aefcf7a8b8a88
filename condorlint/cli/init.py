"""`condorlint init`."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, Output, examples, reporting
from condorlint.cli.site_options import current_disk, version_value
from condorlint.init.first_settings import write_first_settings
from condorlint.report.init import written as init_report


def _checked_version(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    """Kept as it is spelt, since `24.0` follows that series and `24.0.10` does not."""
    version_value(context, option, text)
    return text


@click.command("init", epilog=examples("condorlint init --htcondor-version 24.0"))
@click.option(
    "--htcondor-version", "version", metavar="X.Y[.Z]", callback=_checked_version,
    help="The version that the pool runs.",
)  # fmt: skip
@reporting("text", "json")
def command(output: Output, version: str | None) -> int:
    """Write a first .condorlint.toml for this folder.

    It declares a site for each kind of host that the layout shows, and never replaces settings.
    """
    written = write_first_settings(current_disk(), version)
    (init_report.write_json if output.format == "json" else init_report.write_text)(written)
    return FINE
