"""What the commands that read a queue share: opening their inputs, and ending after malformed ads."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, NO_ANSWER
from condorlint.cli.site_options import open_site
from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.significance import DAEMONS
from condorlint.project.request import Request
from condorlint.project.site import Site
from condorlint.report import notices
from condorlint.report.safe_text import count

RECONFIGURE_SLOTS = click.option(
    "--reconfigure-slots",
    "reconfigures",
    is_flag=True,
    help="Take START, RANK, STARTD_ATTRS and the rest of slot policy from the configuration, not the ads.",
)


def open_pool(request: Request, *ad_paths: str | None) -> tuple[Site, PoolAds]:
    if [*request.paths, *ad_paths].count("-") > 1:
        raise click.UsageError(
            "standard input can hold only one of the jobs, the slots and the configuration"
        )
    site = open_site(request, *DAEMONS)
    return site, PoolAds(site, notices.error)


def closing_status(ads: PoolAds, report_names_sketches: bool = False) -> int:
    if ads.filled and not report_names_sketches:
        notices.notice(f"a job without ClusterId is a sketch; filled in {', '.join(ads.filled)}")
    if not ads.fault_count:
        return FINE
    notices.error(f"the answer leaves out {count(ads.fault_count, 'malformed ad')}")
    return NO_ANSWER
