"""`groups` with one line for each group."""

from __future__ import annotations

from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.pool.startd.faults import figure
from condorlint.report.certainty import write_headline
from condorlint.report.formats import Display
from condorlint.report.groups import wording
from condorlint.report.safe_text import write_line
from condorlint.source.files import NOWHERE


def write(result: GroupsResult, display: Display) -> None:
    write_headline(result.certainty)
    write_line(wording.verdict(result))
    for row in result.division.rows if result.division else ():
        parts = [f"quota {wording.quota_text(row)}"]
        if row.demand is not None and row.allocated is not None:
            parts += [f"demand {figure(row.demand)}", f"allocated {figure(row.allocated)}"]
        donors = wording.donors_text(row)
        write_line(f"{row.group.name}: {', '.join(parts)}{donors and f'; {donors}'}")
    for text, span in wording.notes(result):
        write_line(text if span is NOWHERE else f"{span.place}: {text}")
    if closing := wording.closing(result):
        write_line(closing)
