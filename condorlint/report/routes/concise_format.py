"""`routes` and `explain-route`, with one line for each route or job."""

from __future__ import annotations

import sys
from collections.abc import Iterable

from condorlint.model.scripts.router import route_reaches, route_table
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.settling import PollSequence
from condorlint.pool.router.tally import RouteTally
from condorlint.project.site import Site
from condorlint.report.routes.wording import ENDLESS, reach_message, result_phrase, router_state
from condorlint.report.safe_text import visible


def _write(line: str) -> None:
    sys.stdout.write(visible(line) + "\n")


def write_routes(site: Site) -> None:
    table = route_table(site)
    if not table.enabled:
        _write(router_state(table))
    for reach in route_reaches(site):
        route, message = reach.route, reach_message(reach)
        requirements = route.requirements.text if route.requirements else "true"
        _write(f"{route.span.place}: {route.name}: {requirements}{message and f' ({message})'}")
    for omitted in table.omitted:
        _write(f"{omitted.span.place}: {omitted.name}: {omitted.kind.value}: {omitted.reason}")


def write_jobs(courses: Iterable[tuple[str, PollSequence]]) -> None:
    for job_id, (first, last, ending) in courses:
        line = f"{job_id}: {result_phrase(first)}"
        if first.fate is JobFate.EDITED:
            line += f"; then {ENDLESS.get(ending) or result_phrase(last)}"
        if unknowns := dict.fromkeys((*first.unknowns, *last.unknowns)):
            line += f" (conditional on {', '.join(unknowns)})"
        _write(line)


def write_tally(tally: RouteTally) -> None:
    for route, jobs in tally.matched.items():
        _write(f"{jobs} matched {route.name}")
    for reason in tally.unrouted.largest_first():
        _write(f"{reason.jobs} unrouted: {reason.what.text}")
    for failure in tally.failures.largest_first():
        _write(f"{failure.jobs} failed: {failure.what.span.place}: {failure.what.message}")
