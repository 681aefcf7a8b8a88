"""`explain-route` for a whole queue, on a terminal."""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple, TypeVar

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.route_results import RoutingResult
from condorlint.dry_runs.route_slots import SlotFate
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.table import Route
from condorlint.pool.router.tally import JobCounts, LaterPolls, RouteTally
from condorlint.report.certainty import uncertain_part
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.columns_rich import aligned
from condorlint.report.explain_route.wording import SLOT_FATES, assumptions
from condorlint.report.footer_rich import footer_lines
from condorlint.report.router import table_rich as shared
from condorlint.report.router.wording import ENDLESS, fate_phrase
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import BAD, CAUTION, CODE, DIM, bar_block, hanging, plain, print_lines, prose
from condorlint.source.wording import count
from condorlint.transform.problems import TransformProblem

_T = TypeVar("_T", bound=Hashable)
_BAR_CELLS = 20
_MAX_GROUPS = 15
_GIVEN_A_ROUTE = (JobFate.ROUTED, JobFate.EDITED, JobFate.FAILED)
_FATE_STYLES = {JobFate.FAILED: BAD}


def print_tally(console: Console, result: RoutingResult, tally: RouteTally, verbose: bool) -> None:
    if not tally.total:
        return
    rows, table = Rows(console.width), result.table

    def section(heading: str, groups: JobCounts[_T], describe: Callable[[_T], str]) -> list[Text]:
        return rows.section(heading, _groups(groups, describe, rows, verbose))

    lines = [
        *headline_lines(tally.certainty, rows.width, uncertain_part(tally.uncertain_jobs, tally.total)),
        *rows.row(0, _headline(tally)),
        *shared.idle_lines(table, rows),
        *_table(tally, result.without_room, bar_block(console), rows),
        *rows.section("Routes that got no job", _unused_routes(result, tally, rows)),
        *section("Unrouted, by reason", tally.unrouted, lambda reason: reason.text),
        *section("Failed, by cause", tally.failures, _problem),
        *section("Routed but not delivered, by cause", tally.undelivered, str),
        *section("On the slots", result.slot_counts or JobCounts(), _on_slots),
        *section("At later polls", tally.later_polls, _later_polls),
        *section("Lines that had no effect", tally.skipped, _problem),
        *section("Uncertain, by what they depend on", tally.doubts, str),
        *shared.omitted_lines(table, rows),
        *shared.hook_lines("Hooks", table.hooks, rows),
    ]
    notes = [
        "" if tally.transforms else "No transform was run, so a matched job may still fail.",
        "Routes start empty and fill up in the order of the file; --job ID explains one job.",
    ]
    print_lines(console, [*lines, *footer_lines(result.basis, rows, *notes, *assumptions(result))])


def _on_slots(what: tuple[Route, SlotFate]) -> str:
    return f"routed by {what[0].name}: each {SLOT_FATES[what[1]]}"


def _headline(tally: RouteTally) -> Text:
    if tally.transforms:
        parts = {fate.value: tally.total_of(fate) for fate in _GIVEN_A_ROUTE}
    else:
        parts = {"matched": sum(tally.matched.values())}
    parts[JobFate.UNROUTED.value] = tally.total_of(JobFate.UNROUTED)
    counts = ", ".join(f"{jobs:,} {word}" for word, jobs in parts.items() if jobs)
    headline = Text(f"{count(tally.total, 'job')}: {counts}", "bold")
    if refused := sum(group.jobs for group in tally.undelivered.values()):
        headline.append(f"; {refused:,} not delivered", BAD)
    return headline


def _unused_routes(result: RoutingResult, tally: RouteTally, rows: Rows) -> list[Text]:
    unused = [route for route, jobs in tally.matched.items() if not jobs]
    if not unused or not result.table.enabled:
        return []
    names = (f"{route.name} (full)" if route in result.without_room else route.name for route in unused)
    return hanging(Text("  "), plain(", ".join(names)), rows.width)


class _Column(NamedTuple):
    title: str
    jobs: list[int]  # for each route
    style: str = ""  # of the numbers above zero


def _columns(tally: RouteTally, routes: list[Route]) -> list[_Column]:
    """Return a column for each fate that occurs, or one of matches if no transform was run."""
    columns = [
        _Column(
            fate.value.title(), [tally.fates[route, fate] for route in routes], _FATE_STYLES.get(fate, "")
        )
        for fate in _GIVEN_A_ROUTE
        if tally.total_of(fate)
    ]
    return columns or [_Column("Matched", [tally.matched[route] for route in routes])]


def _table(tally: RouteTally, full: Collection[Route], block: str, rows: Rows) -> Iterator[Text]:
    routes = [route for route, jobs in tally.matched.items() if jobs]
    if not routes:
        return
    columns = [[Text("Route"), *(plain(f"  {route.name}") for route in routes)]]
    columns += [
        [Text(title), *(Text(f"{each:,}", style if each else "") for each in jobs)]
        for title, jobs, style in _columns(tally, routes)
    ]
    heading, *lines = aligned(list(zip(*columns)))
    yield from (Text(), Text(heading.plain, "bold"))
    cells = max(1, min(_BAR_CELLS, rows.width - heading.cell_len - len("    full")))
    most = max(tally.matched.values())
    for route, line in zip(routes, lines):
        line.append("  " + block * max(1, round(cells * tally.matched[route] / most)), CODE)
        yield line.append("  full", CAUTION) if route in full else line


def _groups(
    groups: JobCounts[_T], describe: Callable[[_T], str], rows: Rows, verbose: bool
) -> Iterator[Text]:
    ordered = groups.largest_first()
    shown = ordered if verbose else ordered[:_MAX_GROUPS]
    for group in shown:
        size = f"{group.jobs:,}".rjust(len(f"{shown[0].jobs:,}"))
        example = plain(f"  ({'job' if group.jobs == 1 else 'such as'} {group.first_job})", DIM)
        yield from hanging(
            Text(f"  {size}  "), Text.assemble(prose(describe(group.what)), example), rows.width
        )
    if rest := ordered[len(shown) :]:
        jobs = count(sum(group.jobs for group in rest), "job")
        yield Text(f"  and {len(rest):,} more, with {jobs}; -v lists them all", DIM)


def _problem(problem: TransformProblem) -> str:
    return f"{problem.span.place}: {problem.message}"


def _later_polls(later: LaterPolls) -> str:
    ending = ENDLESS.get(later.ending) or fate_phrase(later.fate, later.route)
    return f"edited by {later.editor.name}, and then {ending}"
