"""Saying whose configuration stood for each daemon of a pool."""

from __future__ import annotations

from condorlint.model.significance import DAEMONS
from condorlint.project.site import Site


def daemons_note(site: Site) -> str:
    """Empty if every daemon's knobs came from a site of the pool that runs it."""
    if len(site.pool) == 1:
        return "One configuration stands for every daemon."
    absent = [daemon.lower() for daemon in DAEMONS if not site.hosts_of(daemon)]
    return f"No site runs the {' or the '.join(absent)}, so {site.name} stands in." if absent else ""
