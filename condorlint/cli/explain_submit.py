"""`condorlint explain-submit`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.job_options import OWNER
from condorlint.cli.output import FINE, examples, reporting
from condorlint.cli.site_options import require_one_standard_input, site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.submissions import explain_submit
from condorlint.model.stand_ins import texts_of_files
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


@click.command(
    "explain-submit",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint explain-submit job.sub --owner alice -c config.d",
        "condor_q -long 42.0 | condorlint explain-submit - -c config.d",
    ),
)
@click.argument("job", metavar="JOBS")
@OWNER
@click.option(
    "-v", "--verbose", "--ad", "verbose", is_flag=True, help="Also print the whole ad as it is queued."
)
@site_options(Purpose.DRY_RUN, now=True)
@reporting("explain_submit")
def command(request: Request, display: Display, job: str, owner: str | None) -> int:
    """Show what submit policy and job transforms do to a job.

    JOBS is a submit file, which takes the whole path, or job ads, which take the schedd's steps;
    - is standard input.
    """
    require_one_standard_input(request, {"the job": job})
    site = open_site(request, StandardErrorListener(display), "SCHEDD", inputs=texts_of_files(request, job))
    draw("explain_submit", explain_submit(site, job, owner), display)
    return FINE
