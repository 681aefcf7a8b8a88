"""The reasons for which a job is held."""

from __future__ import annotations

from functools import cache

from condorlint.catalog.tables import read_table


@cache
def hold_code_names() -> dict[str, str]:
    """Return the name of each HoldReasonCode, by the code's text."""
    return {row[0]: row[1] for row in read_table("hold_codes.tsv")}
