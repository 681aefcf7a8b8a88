"""The slots of a site's machine."""

from __future__ import annotations

from condorlint.pool.startd.layout import SlotLayout, slot_layout
from condorlint.project.site import Site, per_site


@per_site
def layout_of(site: Site) -> SlotLayout:
    """Return how the site's own startd divides its `machine`, or any machine if it has none."""
    return slot_layout(site.config_as("STARTD"), site.request.machine)
