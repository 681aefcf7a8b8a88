"""`condorlint routes`."""

from __future__ import annotations

import click

from condorlint.cli.output import FINE, Output, examples, reporting
from condorlint.cli.site_options import open_site, site_options
from condorlint.config.options import Purpose
from condorlint.model.scripts.router import routing_site
from condorlint.pool.router.loading import SUBSYSTEM
from condorlint.project.request import Request
from condorlint.report.routes import concise_format as routes_concise
from condorlint.report.routes import json_format as routes_json


@click.command(
    "routes",
    epilog=examples(
        "condorlint routes -c config.d", "condorlint routes -c defaults.d -c site.conf --format json"
    ),
)
@click.option("-v", "--verbose", is_flag=True, help="List every pair of routes, and long requirements whole.")
@site_options(Purpose.DRY_RUN, now=True)
@reporting("rich", "concise", "json")
def command(request: Request, output: Output, verbose: bool) -> int:
    """Show the routes in order: dropped, shadowed, overlapping.

    Each overlap comes with a job that can be pasted into explain-route.
    """
    site = routing_site(open_site(request, SUBSYSTEM))
    if output.format == "json":
        routes_json.write_routes(site)
    elif output.format == "concise":
        routes_concise.write_routes(site)
    else:
        from condorlint.report.routes.rich_format import print_routes

        print_routes(output.console(), site, verbose)
    return FINE
