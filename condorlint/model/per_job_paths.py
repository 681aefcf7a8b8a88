"""The ways by which a value that differs for each job becomes a significant attribute."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.attributes import (
    ADD_SIGNIFICANT,
    REMOVE_SIGNIFICANT,
    PerJobAttribute,
    is_always_significant,
    per_job_attribute,
)
from condorlint.catalog.jobs import GRID
from condorlint.catalog.routing import Timing, timing_of
from condorlint.classad import tree
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.model.expressions.additions import additions_to_jobs
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.scripts.routed_job import why_absent
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import TransformProblem
from condorlint.transform.statements import STORING, Keyword

if TYPE_CHECKING:
    from condorlint.model.scripts.script import ExpandedCommand, Script
    from condorlint.pool.autocluster.sources import SignificanceSource


class PerJobPath(NamedTuple):
    attribute: PerJobAttribute
    message: str
    trail: list[Span]  # from the place to edit to the name itself
    help: str
    addition: SiteExpression | None = None  # the knob, such as APPEND_REQUIREMENTS, that puts it in every job


def per_job_paths(site: Site) -> Iterator[PerJobPath]:
    """Yield each way. One that shares a line with an earlier way is left out, unless it is added to jobs."""
    added, transformed = list(_through_additions(site)), list(_through_transforms(site))
    yield from added
    seen = {span for path in added for span in path.trail}
    has_more = _could_have_more(site, {path.trail[-1] for path in transformed})
    for path in chain(transformed, _through_the_pool(site) if has_more else []):
        if seen.isdisjoint(path.trail):
            seen.update(path.trail)
            yield path


def _through_additions(site: Site) -> Iterator[PerJobPath]:
    advice = (
        "to make jobs wait for the router, require only a flag that the route sets; "
        "a plain edit is better done in a job transform"
    )
    for knob, attribute, parts in additions_to_jobs(site):
        found: set[str] = set()
        for part, use in ((each, use) for each in parts for use in references(each.node)):
            varying = per_job_attribute(use.name) if use.scope in (Scope.BARE, Scope.MY) else None
            if varying is not None and varying.name not in found:
                found.add(varying.name)
                message = f"{knob.name} makes every job's {attribute} depend on {varying.name}"
                yield PerJobPath(varying, message, part.trail(use.node), advice, knob)


def _through_transforms(site: Site) -> Iterator[PerJobPath]:
    """Yield the ways in which routes and transforms make matching depend on a per-job value.

    These count under any condition, so they are not left to the model's one plain job.
    """
    stored: dict[tuple[bool, str], list[tuple[Script, ExpandedCommand]]] = {}
    for script in scripts(site):
        if not script.may_be_listed:
            continue
        for reading in script.commands:
            if reading.command.keyword in STORING or _copies_its_inputs(reading):
                key = (script.kind is ScriptKind.JOB_TRANSFORM, reading.attribute.lower())
                stored.setdefault(key, []).append((script, reading))
    pending: deque[tuple[Script, ExpandedCommand, str, list[Span]]] = deque(
        (script, reading, f"{script.title} makes the job's {reading.attribute}", [])
        for (_, name), setters in stored.items()
        if is_always_significant(name)
        for script, reading in setters
    )
    while pending:
        script, reading, subject, way_in = pending.popleft()
        for name, trail in _names_in(site, script, reading):
            if (varying := per_job_attribute(name)) and _is_matched_with_slots(script):
                advice = (
                    f"test a flag that few jobs differ in, and keep {varying.name} for the periodic policies"
                )
                yield PerJobPath(varying, f"{subject} depend on {varying.name}", way_in + trail, advice)
            elif not is_always_significant(name):
                setters = stored.pop((script.kind is ScriptKind.JOB_TRANSFORM, name.lower()), [])
                pending.extend((*setter, subject, way_in or trail) for setter in setters)


def _copies_its_inputs(reading: ExpandedCommand) -> bool:
    """Return whether EVALSET's result differs wherever an input does. A sum's does, and a test's does not."""
    if reading.node is None or reading.command.keyword is not Keyword.EVALSET:
        return False
    return all(
        isinstance(each, (tree.Reference, tree.Literal, tree.Parentheses))
        or (isinstance(each, tree.Chain) and set(each.operators) <= {"+", "-", "*"})
        or (isinstance(each, tree.Call) and each.name.lower() in ("strcat", "string"))
        for each in tree.walk(reading.node)
    )


def _is_matched_with_slots(script: Script) -> bool:

    route = script.loaded
    return route is None or (
        not isinstance(route, TransformProblem) and (route.universe.value != GRID or script.may_edit_in_place)
    )


def _names_in(site: Site, script: Script, reading: ExpandedCommand) -> Iterator[tuple[str, list[Span]]]:
    """Yield the job attributes that the command reads, directly or as `$(MY.x)`, each with its trail."""
    if reading.node is None:
        return
    is_evaluated = reading.command.keyword not in STORING
    for use in references(reading.node):
        if is_evaluated and why_absent(site, script, use.name):
            continue
        if use.scope in (Scope.BARE, Scope.MY) and (trail := _trail(reading.value, use.node)):
            yield use.name, trail
    for used in script.lookups_in(reading.command.value):
        name = used.name[3:]
        if used.name.upper().startswith("MY.") and not why_absent(site, script, name):
            yield name, [used.span]


def _trail(text: Traced, node: Node) -> list[Span]:
    origin = text.origin(node.start, node.end)
    return origin.trail if origin and origin.span.file.editable else []


def _could_have_more(site: Site, explained: set[Span]) -> bool:
    """Return whether a per-job value is named where it might count.

    This is asked first because the model of the pool is slow to import.
    """
    nodes = [each.node for each in knob_expressions(site) if _takes_part_in_matching(each)]
    names = {use.name for node in nodes if node for use in references(node)}
    for script in scripts(site):
        if script.kind is not ScriptKind.JOB_TRANSFORM:
            continue
        for reading in script.commands:
            if reading.command.keyword in STORING and timing_of(reading.attribute) is not Timing.POLICY:
                names.update(
                    name for name, trail in _names_in(site, script, reading) if trail[-1] not in explained
                )
    names.update(word.text for word in site.config.words(ADD_SIGNIFICANT))
    return any(map(per_job_attribute, names))


def _takes_part_in_matching(expression: SiteExpression) -> bool:
    knob = expression.knob
    if knob is None or expression.listings:
        return True
    return bool({knob.my, knob.target} & {"slot", "scopes"}) or knob.name == "NEGOTIATOR_JOB_CONSTRAINT"


def _through_the_pool(site: Site) -> Iterator[PerJobPath]:
    from condorlint.model.significance import significance

    own_files = set(site.config.files)
    removed_elsewhere = " ".join(site.neighbours.values(REMOVE_SIGNIFICANT)).lower()
    for key, sources in significance(site).sources.items():
        varying = per_job_attribute(key)
        if not varying or key in removed_elsewhere:
            continue
        for source in sources:
            path = _path_of(source, varying)
            if path is not None and path.trail[0].outermost.file in own_files:
                yield path


def _path_of(source: SignificanceSource, varying: PerJobAttribute) -> PerJobPath | None:
    from condorlint.pool.autocluster.sources import SignificanceReason

    origin = source.steps[0].origin if source.steps else None
    if origin is None or not origin.span.file.editable:
        return None
    if source.reason is not SignificanceReason.JOB and origin.span.text.upper().startswith("MY."):
        return None  # It is meant as an attribute of the slot.
    knob = source.steps[0].knob
    own = [via for via in origin.via if via.name.upper().rpartition(".")[2] != (knob or "").upper()]
    advice = {
        SignificanceReason.LISTED: (
            "take it out of the list, and restart the schedd: a reconfig keeps the name"
        ),
        SignificanceReason.JOB: (
            f"use a constant, or a value that few jobs differ in, instead of {varying.name}"
        ),
    }.get(
        source.reason,
        "use a value that few jobs differ in, then restart the schedd: a reconfig keeps the name",
    )
    message = f"{knob} makes {varying.name} a significant attribute of every job"
    return PerJobPath(varying, message, origin._replace(via=tuple(own)).trail, advice)
