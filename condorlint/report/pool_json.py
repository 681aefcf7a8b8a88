"""What the JSON reports about a pool share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from condorlint.dry_runs.pool_ads import PoolAds
from condorlint.model.significance import DAEMONS
from condorlint.project.site import Site
from condorlint.report.json_output import place, unread_sources, write_report
from condorlint.source.files import Span


def optional_place(span: Span | None) -> dict[str, Any]:
    return {"path": None, "line": None} if span is None else place(span)


def write_pool_report(site: Site, ads: PoolAds, answer: Mapping[str, object]) -> None:
    unread = dict.fromkeys(each for daemon in DAEMONS for each in site.config_of(daemon).unread)
    report = {"htcondor_version": str(site.version), "unread": unread_sources(list(unread)), **answer}
    write_report({**report, **_faults(ads)})


def ads_json(ads: PoolAds) -> dict[str, Any]:
    """What was filled in and what was malformed, once the jobs have been read."""
    return {"filled_in": list(ads.filled), **_faults(ads)}


def _faults(ads: PoolAds) -> dict[str, Any]:
    return {"error": str(ads.faults[0]), "malformed_ads": ads.fault_count} if ads.faults else {}
