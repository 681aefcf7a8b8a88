"""`condorlint routes`."""

from __future__ import annotations

import click

from condorlint.cli.help_sections import SectionedCommand
from condorlint.cli.output import FINE, examples, reporting
from condorlint.cli.site_options import site_options
from condorlint.config.options import Purpose
from condorlint.dry_runs.basis import open_site
from condorlint.dry_runs.route_listing import list_routes
from condorlint.model.scripts.router import routing_site
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.project.request import Request
from condorlint.report.formats import Display, draw
from condorlint.report.listener import StandardErrorListener


@click.command(
    "routes",
    cls=SectionedCommand,
    epilog=examples(
        "condorlint routes -c config.d", "condorlint routes -c defaults.d -c site.conf --format json"
    ),
)
@click.option("-v", "--verbose", is_flag=True, help="List every pair of routes, and long requirements whole.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("routes")
def command(request: Request, display: Display) -> int:
    """Show the routes in order: dropped, shadowed, overlapping.

    Each overlap comes with a job that can be pasted into explain-route.
    """
    site = routing_site(open_site(request, StandardErrorListener(display), SUBSYSTEM))
    draw("routes", list_routes(site, finds_overlaps=display.format != "concise"), display)
    return FINE
