"""What the JSON reports of `autocluster` and `explain-match` share."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from condorlint.project.dry_runs.pool_ads import PoolAds
from condorlint.project.dry_runs.significance import DAEMONS
from condorlint.project.site import Site
from condorlint.report.json_output import place, unread_sources, write_report
from condorlint.source.files import Span


def optional_place(span: Span | None) -> dict[str, Any]:
    return {"path": None, "line": None} if span is None else place(span)


def write_pool_report(site: Site, ads: PoolAds, answer: Mapping[str, object]) -> None:
    unread = dict.fromkeys(each for daemon in DAEMONS for each in site.config_of(daemon).unread)
    report = {"htcondor_version": str(site.version), "unread": unread_sources(list(unread)), **answer}
    if ads.faults:
        report["error"] = str(ads.faults[0])
        report["malformed_ads"] = ads.fault_count
    write_report(report)
