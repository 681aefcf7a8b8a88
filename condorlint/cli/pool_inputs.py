"""The options and the exit status that the commands which read a queue share."""

from __future__ import annotations

import click

from condorlint.catalog.daemons import MATCHING_DAEMONS
from condorlint.cli.output import FINE, NO_ANSWER
from condorlint.cli.site_options import require_one_standard_input
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.listener import Listener
from condorlint.dry_runs.pool_ads import AdLog
from condorlint.model.stand_ins import texts_of_files
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.report import notices
from condorlint.source.wording import count

RECONFIGURE_SLOTS = click.option(
    "--reconfigure-slots",
    "reconfigures",
    is_flag=True,
    help="Take START, RANK, STARTD_ATTRS and the rest of slot policy from the configuration, not the ads.",
)


def open_pool(
    request: Request, listener: Listener, jobs: str | None, slots: str | None, main: str = "NEGOTIATOR"
) -> Site:
    require_one_standard_input(request, {"the jobs": jobs, "the slots": slots})
    return open_site(
        request, listener, *MATCHING_DAEMONS, main=main, inputs=texts_of_files(request, jobs, slots)
    )


def closing_status(ads: AdLog | None) -> int:
    """Return the exit status of a command that read ads. It has no full answer if any was malformed."""
    if ads is not None and ads.notice:
        notices.notice(ads.notice)
    if ads is None or not ads.fault_count:
        return FINE
    notices.error(f"the answer leaves out {count(ads.fault_count, 'malformed ad')}")
    return NO_ANSWER
