"""`explain-route` on a terminal."""

from __future__ import annotations

from condorlint.dry_runs.route_results import RoutingResult
from condorlint.report.explain_route.job_rich import print_jobs, print_refusal
from condorlint.report.explain_route.queue_rich import print_tally
from condorlint.report.explain_route.wording import output_notice
from condorlint.report.formats import Display
from condorlint.report.terminal import console_for


def write(result: RoutingResult, display: Display) -> None:
    console = console_for(display)
    if result.refused is not None:
        print_refusal(console, result, result.refused)
    elif result.tally is None:
        print_jobs(console, result, display.verbose)
    else:
        print_tally(console, result, result.tally, display.verbose)
    output_notice(result)
