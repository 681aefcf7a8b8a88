"""The reasons for which a job is held."""

from __future__ import annotations

from functools import cache

from condorlint.catalog.tables import read_table

USER_HOLD, JOB_POLICY, UNDEFINED_POLICY, SUBMITTED_ON_HOLD = 1, 3, 5, 15
SPOOLING, STARTD_HOLD, SYSTEM_POLICY = 16, 21, 26
OUT_OF_RESOURCES, JOB_TOO_LONG, EXECUTION_TOO_LONG = 34, 46, 47
# The subcodes that the `HOLD_IF_*` templates give by default.
TEMPLATE_SUBCODES = range(101, 105)
MEMORY_EXCEEDED, DISK_EXCEEDED = 102, 104


def hold_counter(code: str) -> str:
    """Return the attribute of NumHoldsByReason that counts the holds with a code."""
    return hold_code_names().get(code, "Unspecified")


@cache
def hold_code_names() -> dict[str, str]:
    """Return the name of each HoldReasonCode, by the code's text."""
    return {row[0]: row[1] for row in read_table("hold_codes.tsv")}
