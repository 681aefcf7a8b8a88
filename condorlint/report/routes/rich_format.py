"""`routes` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.text import Text

from condorlint.dry_runs.route_listing import ListedOverlap, ListedRoute, RoutesResult
from condorlint.pool.router.reach import Reachability
from condorlint.pool.router.table import RouteTable
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.router import table_rich as shared
from condorlint.report.router.delivery import destination_note
from condorlint.report.router.wording import UNKNOWN_PART, destination, limits, reach_message
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    CODE,
    DIM,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)
from condorlint.source.characters import shorten
from condorlint.source.wording import count
from condorlint.transform.statements import Transform

_MAX_PAIRS = 20
_MAX_CHARS = 600
_SIGNS = {
    Reachability.UNDECIDED: ("?", CAUTION),
    Reachability.SHARED: ("-", DIM),
    Reachability.NEARLY_SHADOWED: ("!", CAUTION),
}
_HASH_ORDER = "this is the order of a hash table, not the written one: list them in JOB_ROUTER_ROUTE_NAMES"


def write(result: RoutesResult, display: Display) -> None:
    console, table, verbose = console_for(display), result.table, display.verbose
    rows = Rows(console.width)
    order = "taking turns (round robin)" if table.is_round_robin else "in the order they are tried"
    routes = rows.marked(1, "!", CAUTION, _HASH_ORDER) if table.is_hash_ordered else []
    for number, listed in enumerate(result.routes, 1):
        routes += _route(number, listed, rows, verbose)
    may_overlap = result.overlaps or result.undecided_pairs or result.unexamined_pairs
    closing = "No two routes can take the same job." if len(table.routes) > 1 and not may_overlap else ""
    lines = [
        *headline_lines(result.certainty, rows.width),
        *_heading(table, rows),
        *shared.idle_lines(table, rows),
        *rows.section("Pre-route transforms", _transforms(table.pre, rows)),
        *rows.section(f"Routes, {order}", routes),
        *rows.section("Post-route transforms", _transforms(table.post, rows)),
        *shared.omitted_lines(table, rows),
        *rows.section("Jobs that match two routes", _overlaps(result.overlaps, table, rows, verbose)),
        *rows.section("Could not decide whether a job can match both", _doubts(result, rows, verbose)),
        *shared.hook_lines("Hooks", table.hooks, rows),
        *footer_lines(result.basis, rows, closing, destination_note(result.destination)),
    ]
    print_lines(console, lines)


def _heading(table: RouteTable, rows: Rows) -> Iterator[Text]:
    title = plain(f"Job router {table.name}: ", "bold")
    title.append(*((count(len(table.routes), "route"), "bold") if table.enabled else ("disabled", BAD)))
    yield from rows.row(0, title)
    if constraint := table.source_constraint:
        text = shorten(constraint.text.text, _MAX_CHARS)
        yield from rows.row(1, Text("takes only jobs that meet"), constraint.text.span())
        yield from hanging(Text("    "), plain(text, CODE), rows.width)
    if table.max_jobs.value >= 0 and table.max_jobs.source:
        most = Text(f"takes at most {count(table.max_jobs.value, 'job')} over all routes")
        yield from rows.row(1, most, table.max_jobs.source.span())


def _transforms(transforms: Sequence[Transform], rows: Rows) -> Iterator[Text]:
    for transform in transforms:
        body = plain(transform.name)
        if transform.requirements is not None:
            body.append(prose(f"  if `{shorten(transform.requirements.text, _MAX_CHARS)}`"))
        yield from rows.row(1, body, transform.span)


def _route(number: int, listed: ListedRoute, rows: Rows, verbose: bool) -> Iterator[Text]:
    reach, route = listed.reach, listed.reach.route
    yield from rows.row(1, Text.assemble(f"{number}. ", plain(route.name, "bold")), route.span)
    written = route.requirements and route.requirements.text
    facts = {
        "matches": plain(written if verbose else shorten(written, _MAX_CHARS), CODE)
        if written
        else Text("every job"),
        "sends to": prose(destination(route)),
        "limits": Text(limits(route)),
    }
    if route.transform.is_partly_unknown:
        if not written:
            facts["matches"] = Text(UNKNOWN_PART, CAUTION)
        if route.universe.source is None and not route.grid_resource:
            facts["sends to"] = Text(UNKNOWN_PART, CAUTION)
        facts["limits"].append(", unless the unknown text sets them")
    if route.is_entry:
        facts["old form"] = Text("an entry, so no pre- or post-route transform applies")
    for label, body in facts.items():
        yield from hanging(Text(f"      {label:<10}", DIM), body, rows.width)
    if message := reach_message(reach):
        yield from rows.marked(3, *_SIGNS.get(reach.access, ("!", BAD)), message)
    if reach.access is Reachability.NEARLY_SHADOWED and reach.example:
        yield Text.assemble("        such as ", plain(listed.example, CODE))
    for note in listed.notes:
        yield from rows.marked(3, "!", CAUTION, note)


def _overlaps(found: Sequence[ListedOverlap], table: RouteTable, rows: Rows, verbose: bool) -> Iterator[Text]:
    shown = found if verbose else sorted(found, key=lambda each: not each.overlap.covers)[:_MAX_PAIRS]
    position = {route: index for index, route in enumerate(table.routes)}
    shown = sorted(shown, key=lambda each: (position[each.overlap.first], position[each.overlap.second]))
    relation = "takes turns with" if table.is_round_robin else "wins over"
    column = max((len(each.overlap.second.name) for each in shown), default=0)
    for first, pairs in groupby(shown, lambda each: each.overlap.first):
        yield Text.assemble("  ", plain(first.name, "bold"), f" {relation}")
        for pair in pairs:
            yield from _overlap(pair, column, table.is_round_robin, rows)
    if len(found) > len(shown):
        yield Text(f"  and {count(len(found) - len(shown), 'more pair')}; -v lists them all", DIM)
    if found:
        yield Text("  To follow one: echo '[ ... ]' | condorlint explain-route -", DIM)


def _overlap(listed: ListedOverlap, column: int, takes_turns: bool, rows: Rows) -> Iterator[Text]:
    pair = listed.overlap
    name = plain(f"    {pair.second.name}")
    witness = plain(listed.example, CODE)  # never wrapped, so that it can be pasted
    if column + 6 + witness.cell_len <= rows.width:
        yield Text.assemble(name, " " * (column + 6 - name.cell_len), witness)
    else:
        yield from (name, Text.assemble("      ", witness))
    notes = []
    if pair.covers:
        notes.append(f"and so for every job of {pair.second.name}")
    if pair.witness.route is not pair.first and not takes_turns:
        notes.append(f"but {pair.witness.route.name} is earlier still, and takes this job")
    if not pair.witness.natural:
        notes.append("only a job with a value of an odd type was found")
    for note in notes:
        yield from rows.row(3, plain(note, DIM))


def _doubts(result: RoutesResult, rows: Rows, verbose: bool) -> Iterator[Text]:
    shown = result.undecided_pairs if verbose else result.undecided_pairs[:_MAX_PAIRS]
    for first, second, reason in shown:
        yield from rows.row(1, prose(f"{first.name} and {second.name}: {reason}"))
    if hidden := len(result.undecided_pairs) - len(shown):
        yield Text(f"  and {count(hidden, 'more pair')}; -v lists them all", DIM)
    if result.unexamined_pairs:
        left = count(result.unexamined_pairs, "pair")
        yield from rows.marked(1, "?", CAUTION, f"{left} of later routes: the analysis ran out of its budget")
