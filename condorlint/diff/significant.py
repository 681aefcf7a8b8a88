"""The job attributes that become significant for autoclustering, or stop being so."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.model.comparison.sides import SitePair
from condorlint.model.significance import significance
from condorlint.pool.autocluster.negotiator_list import listed_removals
from condorlint.pool.autocluster.sources import SignificanceSource
from condorlint.project.site import Site


class SignificanceChange(NamedTuple):
    gained: list[SignificanceSource]  # each with one chain that makes it significant
    lost: list[SignificanceSource]
    lingering: list[str]  # names that a running schedd keeps on its list until it is restarted


class _Lists(NamedTuple):
    sources: dict[str, SignificanceSource]
    base: dict[str, str]  # the schedd's own list, before a job's expressions add to it
    purged: set[str] | None  # the names that a reconfig takes off that list; None if it replaces it


def significance_change(pair: SitePair) -> SignificanceChange:
    old, new = pair.both(_lists)
    dropped = sorted(old.base.keys() - new.base.keys())
    return SignificanceChange(
        [new.sources[key] for key in sorted(new.sources.keys() - old.sources.keys())],
        [old.sources[key] for key in sorted(old.sources.keys() - new.sources.keys())],
        [] if new.purged is None else [old.base[key] for key in dropped if key not in new.purged],
    )


def _lists(site: Site) -> _Lists:
    found = significance(site)
    sources = {
        key: next((each for each in chains if each.written), chains[0])
        for key, chains in found.sources.items()
    }
    purged = None if found.schedd.override.text else set(listed_removals(site.config_of("SCHEDD")))
    return _Lists(sources, found.schedd.names, purged)
