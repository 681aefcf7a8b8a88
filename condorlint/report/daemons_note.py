"""The sentence that says whose configuration was used for the daemons of a pool."""

from __future__ import annotations

from condorlint.dry_runs.basis import PoolBasis


def daemons_note(basis: PoolBasis) -> str:
    """Return an empty string if each daemon's knobs came from a site that runs it."""
    if basis.is_one_site:
        return "One configuration stands for every daemon."
    absent = " or the ".join(daemon.lower() for daemon in basis.absent_daemons)
    return f"No site runs the {absent}, so {basis.site} stands in." if absent else ""
