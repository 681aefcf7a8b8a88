"""`condorlint migrate`."""

from __future__ import annotations

import click

from condorlint.catalog.version import DEFAULT_VERSION, Version
from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, FOUND, examples, reporting
from condorlint.cli.pool_inputs import closing_status
from condorlint.cli.site_options import site_options, version_value
from condorlint.config.options import Purpose
from condorlint.migrate.running import MigrationOptions, migrate
from condorlint.project.request import Request
from condorlint.report import notices
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener
from condorlint.source.clock import moment


@click.command(
    "migrate",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint migrate -c config.d --ce",
        "condorlint migrate --site ce --jobs queue.ads --write",
    ),
)
@click.option(
    "--to-version",
    metavar="X.Y[.Z]",
    callback=version_value,
    help="The version to write for.  [default: 25.0]",
)
@click.option("--jobs", metavar="FILE", help="Also compare on these job ads; - is standard input.")
@click.option("--write", is_flag=True, help="Edit the files, unless a difference remains.")
@site_options(Purpose.DRY_RUN, now=True, version_help="The version that ran the old syntax.  [default: 23.0]")
@reporting("migrate")
def command(
    request: Request, display: Display, to_version: Version | None, jobs: str | None, write: bool
) -> int:
    """Rewrite old routes and transforms in the new syntax.

    It prints a patch, and compares what the old and the new configuration do with jobs.
    The status is 0 if no difference was found, and 1 if one remains or something could not be rewritten.
    """
    if "-" in request.paths:
        raise click.UsageError("migrate needs files, not standard input")
    request = request._replace(now=moment(request.now))  # Both sides must see the same time.
    options = MigrationOptions(to_version or DEFAULT_VERSION, jobs, write)
    result = migrate(request, options, StandardErrorListener(display))
    draw("migrate", result, display)
    if write and result.changes and not result.is_written:
        notices.notice(
            "no file was changed; to accept the result as it is, apply the patch of --format concise"
        )
    return closing_status(result.ads) or (FINE if result.is_faithful else FOUND)
