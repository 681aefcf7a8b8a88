"""`slots` as JSON."""

from __future__ import annotations

from typing import Any

from condorlint.dry_runs.slot_listing import ListedSlot, SlotsResult
from condorlint.pool.startd.division import place_of
from condorlint.pool.startd.layout import StartdState
from condorlint.pool.startd.supply import Portion
from condorlint.report.certainty import top_certainty_json
from condorlint.report.dry_run_json import basis_json
from condorlint.report.formats import Display
from condorlint.report.json_output import outermost_place, write_report


def write(result: SlotsResult, display: Display) -> None:
    layout, written = result.layout, result.written
    names = {key: total.name for key, total in layout.totals.items() if key != "swap"}
    write_report(
        {
            **top_certainty_json(result.certainty),
            **basis_json(result.basis),
            "site": result.site,
            "machine": result.machine._asdict(),
            "starts": layout.state is StartdState.STARTS,
            "hangs": layout.state is StartdState.HANGS,
            "totals": {name: layout.totals[key].amount for key, name in names.items()},
            "slots": [_slot(each, names) for each in result.slots],
            "unused": {name: _portion(layout.unused[key]) for key, name in names.items() if result.runs},
            "notes": [
                {
                    "message": each.text,
                    "effect": each.effect or None,
                    "fault": each.is_fault,
                    **outermost_place(each.span),
                }
                for each in result.notes
            ],
            "output": written
            and {
                "path": written.path,
                "ads": written.ad_count,
                "assumed": written.assumed,
                "left_out": written.left_out,
            },
        }
    )


def _portion(portion: Portion) -> dict[str, Any]:
    return {"amount": portion.amount, "fraction": portion.fraction}


def _slot(listed: ListedSlot, names: dict[str, str]) -> dict[str, Any]:
    laid = listed.laid
    return {
        "name": listed.slot.name,
        "broken": laid.broken is not None,
        "type": laid.slot_type.number,
        **outermost_place(place_of(laid.slot_type)),
        "shares": {
            names[key]: {
                **_portion(each),
                "auto": each.is_auto,
                **outermost_place(place_of(laid.slot_type, each.share)),
            }
            for key, each in laid.portions.items()
            if key in names
        },
        "ad": listed.known,
    }
