"""`groups` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.group_shares import GroupsResult
from condorlint.pool.groups.division import GroupRow
from condorlint.report.certainty import top_certainty_json
from condorlint.report.dry_run_json import ads_json, basis_json
from condorlint.report.formats import Display
from condorlint.report.groups import wording
from condorlint.report.json_output import outermost_place, write_report


def write(result: GroupsResult, display: Display) -> None:
    division = result.division
    write_report(
        {
            **top_certainty_json(result.certainty),
            **basis_json(result.basis),
            "starts": division is not None,
            "cores": division and division.size,
            "groups": {row.group.name: _group(row) for row in (division.rows if division else ())},
            "dropped": [each.name for each in result.tree.dropped],
            "notes": [{"message": text, **outermost_place(span)} for text, span in wording.notes(result)],
            "not_simulated": ["user priorities", "time"],
            **ads_json(result.ads),
        }
    )


def _group(row: GroupRow) -> dict[str, Any]:
    group = row.group
    return {
        "quota": row.quota,
        "allocated": row.allocated,
        "demand": row.demand,
        "subtree_quota": row.subtree_quota,
        "share": row.share._asdict(),
        "parent": group.parent and group.parent.name,
        "kind": "static" if group.static else "dynamic" if group.dynamic else None,
        "configured": group.number,
        "accepts_surplus": group.accepts_surplus,
        "autoregroup": group.regroups,
        "surplus_from": {donor.name: amount for donor, amount in row.donors.items()},
        **outermost_place(group.span),
    }
