"""What `diff` says about a queue, or about witnesses where there is none."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.diff.comparison import SiteDifferences
from condorlint.diff.job_coverage import COMPARED_STEPS
from condorlint.diff.job_groups import AttributeTally, JobGroup, JobGroups
from condorlint.diff.jobs import JobVerdict, SubmitFate
from condorlint.diff.witnesses import RoutingWitness
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.resources import JobResource
from condorlint.report.diff.fates import fate_lines
from condorlint.report.diff.lines import (
    CHANGED,
    CONTEXT,
    REMARK,
    WARNING,
    MarkedLine,
    capped,
    doubt_lines,
    group_line,
    text_lines,
)
from condorlint.report.router.resources import RESOURCE_NAMES, amount_text
from condorlint.source.wording import count, listed

_MAX_GROUPS = 25
_MAX_ATTRIBUTES = 8
_MAX_AMOUNTS = 3
_SETBACKS = (SubmitFate.REFUSED, JobFate.UNROUTED, JobFate.FAILED)
_NAMES = {
    JobFate.ROUTED: "{}",
    JobFate.EDITED: "{} (edited in place)",
    JobFate.FAILED: "{} (fails)",
    JobFate.UNROUTED: "unrouted",
    SubmitFate.REFUSED: "refused at submit",
    SubmitFate.ACCEPTED: "accepted",
}


def witness_lines(site: SiteDifferences, most: int | None) -> list[MarkedLine]:
    lines = capped([list(_witness(each)) for each in site.witnesses.found], most, "change")
    if not site.witnesses.is_exhaustive:
        lines.append(
            MarkedLine(REMARK, "not every possible change of route was decided; --jobs FILE tries real jobs")
        )
    return lines


def _witness(witness: RoutingWitness) -> Iterator[MarkedLine]:
    old, new = ("unrouted" if each.route is None else each.route.name for each in (witness.old, witness.new))
    yield MarkedLine(WARNING if witness.new.route is None else CHANGED, f"{old} -> {new}")
    yield MarkedLine(CONTEXT, f"such as {witness.text}", 1)
    if witness.new.reason is not None:
        yield MarkedLine(REMARK, witness.new.reason.text, 1)


def job_lines(groups: JobGroups, full_routes: list[str], verbose: bool) -> list[MarkedLine]:
    items = [list(fate_lines(group)) for group in groups.fates.worst_first()]
    items += [list(_group(group, verbose)) for group in groups.largest_first()]
    lines = capped(items, None if verbose else _MAX_GROUPS, "group")
    if full_routes:
        advice = "so later jobs went elsewhere; --ignore-limits compares without limits"
        lines.append(MarkedLine(REMARK, f"{listed(full_routes)} filled up, {advice}"))
    lines = lines or [MarkedLine(REMARK, "every job gets the same route and attributes")]
    return [*lines, MarkedLine(REMARK, f"compared: {listed(COMPARED_STEPS)}")]


def _group(group: JobGroup, verbose: bool) -> Iterator[MarkedLine]:
    old, new = group.old, group.new
    is_same = old.key == new.key
    move = f"{_name(new)}, with other attributes" if is_same else f"{_name(old)} -> {_name(new)}"
    is_setback = not is_same and (
        new.last.outcome in _SETBACKS or new.last.is_undelivered or _is_endless(new)
    )
    yield group_line(is_setback, group.jobs, move, group.examples)
    if is_setback and new.last.reason:
        yield MarkedLine(REMARK, new.last.reason, 1)
    yield from doubt_lines(group.certainty)
    for resource in JobResource:
        yield from _resource(resource, group, None if verbose else _MAX_AMOUNTS)
    tallies = [each for key, each in group.attributes.items() if is_same or key != "routename"]
    items = [_attribute(each, group, verbose) for each in sorted(tallies, key=lambda each: -each.jobs)]
    yield from capped(items, None if verbose else _MAX_ATTRIBUTES, "attribute", 1)


def _resource(resource: JobResource, group: JobGroup, most: int | None) -> Iterator[MarkedLine]:
    """Show the commonest changes of one request, evaluated."""
    counts, name = group.resources.get(resource), RESOURCE_NAMES[resource]
    if not counts:
        return
    shown = [(amounts, jobs) for amounts, jobs in counts.most_common() if amounts is not None][:most]
    for amounts, jobs in shown:
        change = " -> ".join(amount_text(resource, each) for each in amounts)
        yield MarkedLine(CHANGED, f"{name}: {change}", 1, count(jobs, "job") if jobs < group.jobs else "")
    if others := sum(counts.values()) - sum(jobs for _, jobs in shown):
        yield MarkedLine(REMARK, f"{name}: other changes in {count(others, 'job')}", 1)


def _attribute(tally: AttributeTally, group: JobGroup, verbose: bool) -> list[MarkedLine]:
    remarks = []
    if tally.jobs < group.jobs:
        remarks.append(count(tally.jobs, "job"))
    if tally.varies:
        remarks.append("values vary")
    return text_lines(
        tally.name, tally.old or "", tally.new or "", verbose, depth=1, place=", ".join(remarks)
    )


def _name(verdict: JobVerdict) -> str:
    name = _NAMES[verdict.outcome].format(verdict.route) + (
        " (not delivered)" if verdict.is_undelivered else ""
    )
    if verdict.then is None:
        return name
    return f"{name}, then {'edited again and again' if _is_endless(verdict) else _name(verdict.then)}"


def _is_endless(verdict: JobVerdict) -> bool:
    return verdict.then is not None and verdict.then.outcome is JobFate.EDITED
