"""`groups` on a terminal."""

from __future__ import annotations

from collections.abc import Iterator

from rich.console import Console
from rich.text import Text

from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.pool.groups.division import GroupRow, PoolDivision
from condorlint.pool.startd.faults import figure
from condorlint.report.certainty_rich import headline_lines
from condorlint.report.columns_rich import aligned
from condorlint.report.footer_rich import footer_lines
from condorlint.report.formats import Display
from condorlint.report.groups import wording
from condorlint.report.rows_rich import Rows
from condorlint.report.terminal import (
    BAD,
    CAUTION,
    CODE,
    DIM,
    bar_block,
    console_for,
    hanging,
    plain,
    print_lines,
    prose,
)

_SHORTEST_BAR, _LONGEST_BAR = 8, 50
_SURPLUS, _UNUSED = "+", "."


def write(result: GroupsResult, display: Display) -> None:
    console, division = console_for(display), result.division
    rows = Rows(console.width)
    lines = headline_lines(result.certainty, rows.width)
    lines += hanging(Text(), plain(wording.verdict(result), "bold" if division else BAD), rows.width)
    if division is not None:
        lines += [Text(), *_table(division, rows, console)]
    notes = [
        line
        for text, span in wording.notes(result)
        for line in rows.row(1, Text.assemble(("!", CAUTION if division else BAD), " ", prose(text)), span)
    ]
    lines += [Text(), *notes] if notes else []
    print_lines(console, [*lines, *footer_lines(result.basis, rows, wording.closing(result))])


def _table(division: PoolDivision, rows: Rows, console: Console) -> Iterator[Text]:
    has_demand = division.rows[0].demand is not None
    titles = ["Group", "Surplus", "Set to", "Quota", *(("Demand", "Allocated") if has_demand else ())]
    heading, *lines = aligned(
        [[plain(title, DIM) for title in titles], *map(_cells, division.rows)], text_columns=2
    )
    room = max(min(rows.width - heading.cell_len - 4, _LONGEST_BAR), 0)
    sizes = [_lengths(row, division) for row in division.rows]
    scale = room / max(max(map(max, sizes)), 1) if room >= _SHORTEST_BAR else 0
    block = bar_block(console)
    yield Text.assemble("  ", heading)
    for row, line, (quota, allocated) in zip(division.rows, lines, sizes):
        drawn = Text.assemble("  ", line, "  ", _bar(round(quota * scale), round(allocated * scale), block))
        drawn.rstrip()
        yield drawn
        if donors := wording.donors_text(row):
            yield from rows.row(row.group.depth + 2, plain(donors, DIM))
    if has_demand and scale:
        yield plain(f"  {block} quota in use   {_UNUSED} quota unused   {_SURPLUS} surplus", DIM)
    if has_demand and any(row.group.depth > 1 for row in division.rows):
        yield from rows.row(1, plain("A parent's demand and allocation are those of its own jobs.", DIM))


def _cells(row: GroupRow) -> list[Text]:
    group = row.group
    name = group.name.rpartition(".")[2] if group.depth > 1 else group.name
    surplus = "regroups" if group.regroups and group.parent else "takes" if group.accepts_surplus else "no"
    figures = () if row.demand is None else (figure(row.demand), figure(row.allocated or 0))
    return [
        plain("  " * group.depth + ("." if group.depth > 1 else "") + name, "bold"),
        plain(surplus, DIM),
        plain(wording.setting_text(group), DIM),
        *map(plain, (wording.quota_text(row), *figures)),
    ]


def _lengths(row: GroupRow, division: PoolDivision) -> tuple[float, float]:
    """Return a row's quota and allocation. A pool of unknown size is drawn as twice its static quotas."""
    if row.demand is not None:
        return row.quota or 0, row.allocated or 0
    quota = row.whole_quota
    if quota is None:
        quota = row.share.of(
            2 * sum(each.number or 0 for each in division.rows[0].group.children if each.static) or 100
        )
    return quota, quota


def _bar(quota: int, allocated: int, block: str) -> Text:
    used = min(quota, allocated)
    return Text.assemble(
        (block * used, CODE), (_UNUSED * (quota - used), DIM), (_SURPLUS * (allocated - used), CAUTION)
    )
