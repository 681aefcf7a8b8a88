"""The accounting groups of a site."""

from __future__ import annotations

from condorlint.pool.groups.tree import GroupTree
from condorlint.project.site import Site, per_site


@per_site
def group_tree(site: Site) -> GroupTree:
    """Return the groups that a negotiator on this very site would have."""
    return GroupTree(site.config_as("NEGOTIATOR"))
