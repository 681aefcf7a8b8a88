"""`diff` as JSON. Each list holds the entries of all sites, and each entry names its `site`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from condorlint.diff.comparison import DiffResult, SiteDifferences
from condorlint.diff.job_coverage import COMPARED_STEPS
from condorlint.diff.jobs import JobChange, JobVerdict
from condorlint.diff.shares import GroupStanding
from condorlint.model.comparison.causes import ChangeCause
from condorlint.pool.autocluster.sources import SignificanceSource
from condorlint.pool.router.table import RouteTable
from condorlint.report.certainty import certainty_json
from condorlint.report.check.finding_json import finding_json
from condorlint.report.diff.access import access_json
from condorlint.report.diff.fates import fate_group_json, fate_json
from condorlint.report.formats import Display
from condorlint.report.job_stream_json import write_with_jobs
from condorlint.report.json_output import place, to_json, unread_sources
from condorlint.report.router.resources import amount_json

Entry = dict[str, Any]


def write(result: DiffResult, display: Display) -> None:
    jobs = ((change.certainty, to_json(_job(site, change), None)) for site, change in result.changed_jobs)
    write_with_jobs(jobs, lambda: (result.certainty, _report(result)), result.ads)


def _report(result: DiffResult) -> Entry:
    def gathered(entries: Callable[[SiteDifferences], Iterable[Entry]]) -> list[Entry]:
        return [{**entry, "site": site.name} for site in result.sites for entry in entries(site)]

    return {
        "old": result.old_label or None,
        "new": result.new_label or None,
        "differs": result.differs,
        "sites": [_site(site) for site in result.sites],
        "meanings": gathered(_meanings),
        "knobs": gathered(_knobs),
        "files": gathered(lambda site: ({"name": each.name} for each in site.files)),
        "access": gathered(lambda site: map(access_json, site.access)),
        "routes": gathered(_routes),
        "witnesses": gathered(_witnesses),
        "shares": gathered(_shares),
        "significant_attributes": {
            "gained": gathered(lambda site: map(_source, site.significance.gained)),
            "lost": gathered(lambda site: map(_source, site.significance.lost)),
        },
        "restart": gathered(
            lambda site: ({"name": each.name, "need": each.need.value} for each in site.restarts)
        ),
        "findings": {
            "gained": list(map(finding_json, result.findings.gained)),
            "lost": list(map(finding_json, result.findings.lost)),
        },
        "job_groups": gathered(_job_groups),
        "fate_groups": gathered(
            lambda site: map(fate_group_json, site.jobs.fates.worst_first() if site.jobs else ())
        ),
        "jobs_compared_for": [] if result.ads is None else COMPARED_STEPS,
        "jobs_not_compared_for": gathered(lambda site: ({"name": each.name} for each in site.uncompared)),
    }


def _shares(site: SiteDifferences) -> Iterator[Entry]:
    def side(standing: GroupStanding | None) -> Entry | None:
        if standing is None:
            return None
        share, accepts, regroups = standing
        return {"share": share and share._asdict(), "accepts_surplus": accepts, "autoregroup": regroups}

    return ({"name": name, "old": side(old), "new": side(new)} for name, old, new in site.shares.groups)


def _site(site: SiteDifferences) -> Entry:
    return {
        "name": site.name,
        "differs": site.differs,
        **certainty_json(site.certainty),
        "htcondor_version": {"old": str(site.old_version), "new": str(site.new_version)},
        "router": {"old": _table(site.router.old), "new": _table(site.router.new)},
        "witnesses_exhaustive": site.witnesses.is_exhaustive if site.jobs is None else None,
        "jobs_read": site.jobs and site.jobs.total,
        "full_routes": site.full_routes,
        "unread": unread_sources(site.unread),
        "newly_unread": unread_sources(site.newly_unread),
        "formerly_unread": unread_sources(site.formerly_unread),
        "caveats": site.caveats,
    }


def _table(table: RouteTable) -> Entry:
    return {
        "enabled": table.enabled,
        "order": [route.name for route in table.order],
        "pre": [transform.name for transform in table.pre],
        "post": [transform.name for transform in table.post],
    }


def _knobs(site: SiteDifferences) -> Iterator[Entry]:
    impacts = {knob.change.name: impact.value for knob, impact in site.defaults}
    for change, _, _ in site.knobs:
        yield {
            "name": change.name,
            "old": change.old.text or None,
            "new": change.new.text or None,
            "kind": change.kind.value,
            "impact": impacts.get(change.name),
            "reader": change.reader,
            "unaffected": change.unaffected,
            "causes": list(map(_cause, change.causes)),
        }


def _meanings(site: SiteDifferences) -> Iterator[Entry]:
    for each in site.meanings:
        yield {
            "kind": each.kind.value,
            "name": each.name,
            "subject": each.subject,
            "old": each.old,
            "new": each.new,
            "example": each.example and each.example._asdict(),
            **place(each.span),
        }


def _cause(cause: ChangeCause) -> Entry:
    side = "old" if cause.is_on_old_side else "new"
    return {"name": cause.definition.name, "action": cause.action.value, "side": side, **place(cause.span)}


def _routes(site: SiteDifferences) -> Iterator[Entry]:
    for each in site.router.routes:
        change = "removed" if each.new is None else "added" if each.old is None else "changed"
        details = {"aspects": [aspect.value for aspect in each.aspects], "reason": each.reason or None}
        yield {"name": each.name, "change": change, **details, **place(each.span)}


def _witnesses(site: SiteDifferences) -> Iterator[Entry]:
    for example, old, new, _ in site.witnesses.found:
        routes = {"old_route": old.route and old.route.name, "new_route": new.route and new.route.name}
        yield {**routes, "ad": dict(example.ad.items())}


def _source(source: SignificanceSource) -> Entry:
    return {"name": source.name, "chain": source.chain}


def _verdicts(old: JobVerdict, new: JobVerdict) -> Entry:
    return {
        "old_route": old.route,
        "new_route": new.route,
        "old_outcome": old.outcome.value,
        "new_outcome": new.outcome.value,
        "old_reason": old.reason or None,
        "new_reason": new.reason or None,
        "old_undelivered": old.last.is_undelivered,
        "new_undelivered": new.last.is_undelivered,
        "old_then": _last_poll(old.then),
        "new_then": _last_poll(new.then),
    }


def _last_poll(verdict: JobVerdict | None) -> Entry | None:
    if verdict is None:
        return None
    return {"route": verdict.route, "outcome": verdict.outcome.value, "reason": verdict.reason or None}


def _job_groups(site: SiteDifferences) -> Iterator[Entry]:
    if site.jobs is None:
        return
    for group in site.jobs.largest_first():
        attributes = {each.name: each.jobs for each in group.attributes.values()}
        yield {
            **_verdicts(group.old, group.new),
            "jobs": group.jobs,
            "examples": group.examples,
            "resources": {each.value: sum(jobs.values()) for each, jobs in group.resources.items()},
            "attributes": attributes,
        }


def _job(site: SiteDifferences, change: JobChange) -> Entry:
    return {
        "id": change.id,
        **_verdicts(change.old, change.new),
        "resources": {
            resource.value: {"old": amount_json(old), "new": amount_json(new)}
            for resource, (old, new) in change.resources.items()
        },
        "attributes": {name: {"old": old, "new": new} for name, (old, new) in change.attributes.items()},
        "fate": fate_json(change.fate),
        **certainty_json(change.certainty),
        "unknown": change.certainty.unknowns,
        "site": site.name,
    }
