"""`routes` with one line for each route."""

from __future__ import annotations

from condorlint.dry_runs.route_listing import RoutesResult
from condorlint.report.certainty import (
    write_headline,
)
from condorlint.report.formats import Display
from condorlint.report.router.wording import reach_message, router_state
from condorlint.report.safe_text import write_line


def write(result: RoutesResult, display: Display) -> None:
    table = result.table
    write_headline(result.certainty)
    if not table.enabled:
        write_line(router_state(table))
    for reach, _, _ in result.routes:
        route, message = reach.route, reach_message(reach)
        unwritten = "unknown" if route.transform.is_partly_unknown else "true"
        requirements = route.requirements.text if route.requirements else unwritten
        write_line(f"{route.span.place}: {route.name}: {requirements}{message and f' ({message})'}")
    for omitted in table.omitted:
        write_line(f"{omitted.span.place}: {omitted.name}: {omitted.kind.value}: {omitted.reason}")
