"""Recognising an HTCondor-CE among a repository's folders, and the batch site that it routes to."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence

from condorlint.catalog import ce
from condorlint.catalog.jobs import GRID
from condorlint.config.documents import Document
from condorlint.init.proposals import PartInRouting, ProposedSite
from condorlint.model.scripts.router import route_table
from condorlint.project.site import Site


def is_package_copy(documents: Sequence[Document]) -> bool:
    """Return whether a folder's files are the defaults that HTCondor-CE installs, and not a site's."""
    names = [os.path.basename(each.file.path) for each in documents]
    return ce.file_of(ce.ROUTER_PART) in names and 2 * sum(map(ce.is_packaged_file, names)) > len(names)


def relies_on_package(site: Site) -> bool:
    """Return whether files that no folder marks as a CE's have a name or a setting that only a CE reads."""
    names = {os.path.basename(file.path) for file in site.files}
    if any(f"{part}.conf" in names for part in (ce.ROUTER_PART, *(each.part for each in ce.back_ends()))):
        return True
    text = "\n".join(f"{step.statement.name.text} {step.statement.value.text}" for step in site.config.steps)
    settings = (each.name for each in ce.ce_settings(ce.OLDEST_CE).values() if each.is_variable)
    # A site that reads such a variable itself has transforms of its own.
    unread = (name for name in settings if f"$({name}".upper() not in text.upper())
    words = "|".join([r"CONDORCE_\w+", ce.GENERATED_DEFAULTS, *(f"(?:set_)?{name}" for name in unread)])
    return re.search(rf"(?i)\b(?:{words})\b", text) is not None


def as_ce(site: Site) -> Site:
    return Site(site.entries, site.sources, site.request._replace(ce=True), site.settings)


def routing_of(site: Site) -> PartInRouting | None:
    if not site.is_ce:
        is_stated = site.config.is_set("DAEMON_LIST")
        return PartInRouting.RECEIVES if is_stated and site.runs("SCHEDD") else None
    routes = route_table(site).routes
    return PartInRouting.SENDS if not routes or any(each.universe.value != GRID for each in routes) else None


def with_ce_names(hosts: Sequence[ProposedSite]) -> list[ProposedSite]:
    """Return `hosts`, with a CE and the batch system's files on the same host named apart."""
    named = []
    for host in hosts:
        is_paired = bool(_housemates(host, hosts))
        if is_paired or (host.is_ce and host.home == ()):
            kind, own = "ce" if host.is_ce else "batch", host.home[-1] if host.home else "ce"
            host = host._replace(name=kind if own.lower() == "ce" else f"{own}-{kind}")
        named.append(host)
    return named


def with_destinations(hosts: Sequence[ProposedSite]) -> list[ProposedSite]:
    """Return `hosts`, with each CE routing to the batch site on its host, or else to the one schedd."""
    found = []
    for host in hosts:
        schedds = [
            each for each in hosts if each.routing is PartInRouting.RECEIVES and each.pool == host.pool
        ]
        targets = _housemates(host, hosts) or schedds
        if host.routing is PartInRouting.SENDS and len(targets) == 1 and not targets[0].doubt:
            host = host._replace(routes_to=targets[0].name)
        found.append(host)
    return found


def _housemates(host: ProposedSite, hosts: Sequence[ProposedSite]) -> list[ProposedSite]:
    """Return the sites of the other kind, CE or not, whose files lie with those of `host`."""
    return [
        each
        for each in hosts
        if host.home is not None and each.home == host.home and each.is_ce != host.is_ce
    ]
