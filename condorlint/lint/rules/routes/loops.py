"""Routes that edit the same job again and again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from condorlint.classad.ad import Ad
from condorlint.classad.references import function_calls, references
from condorlint.classad.tree import Literal, Node
from condorlint.config.configuration import Config
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.scripts.route_settings import fails_to_supply
from condorlint.model.scripts.routed_job import may_have_translate_hook, router_may_edit_in_place
from condorlint.model.scripts.router import route_table, router_config
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import script_of
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import NAMING, Keyword

if TYPE_CHECKING:
    from condorlint.pool.router.table import Route, RouteTable

_ENDS_CANDIDACY = {"JOBSTATUS", "MANAGED", "ROUTEDBY"}


@rule("route-loop", Severity.WARNING, over=whole_site)
def route_loop(config: Config, site: Site) -> Iterator[Finding]:
    """A route edits jobs in place, and the edited job still meets its REQUIREMENTS.

    With `EditJobInPlace` the job is not marked as routed, so the router matches it again at every
    poll. It is edited for ever, and never reaches a later route. Have the route set a flag that its
    REQUIREMENTS test. Nothing is reported where a translate hook could make that change.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Boost
        JOB_ROUTER_ROUTE_Boost @=end
          EditJobInPlace = true
          UNIVERSE vanilla
          REQUIREMENTS Owner == "ana"
          EVALSET JobPrio JobPrio + 1
        @end

    Good:
        JOB_ROUTER_ROUTE_NAMES = Boost
        JOB_ROUTER_ROUTE_Boost @=end
          EditJobInPlace = true
          UNIVERSE vanilla
          REQUIREMENTS Owner == "ana" && Boosted =!= true
          SET Boosted true
          EVALSET JobPrio JobPrio + 1
        @end
    """
    if not router_may_edit_in_place(site) or may_have_translate_hook(site):
        return

    table = route_table(site)
    watched: set[str] = set()  # what decides whether a job gets to this route
    for route in table.routes:
        if route.condition:
            watched.update(use.name.upper() for use in references(route.condition))
        in_place = route.expressions.get("EditJobInPlace")
        if in_place and route.capacity and _matches_again(site, table, route, in_place.node, watched):
            yield Finding(
                f"route {route.name} edits a job in place, and then matches it again",
                Label(in_place.text.span(), "the job stays a candidate"),
                [Label(route.requirements.span(), "still true after the edit")] if route.requirements else [],
                effect="the job is edited at every poll, and never reaches a later route",
                help="add `SET Edited true` to the route, and `&& Edited =!= true` to its REQUIREMENTS",
            )


def _matches_again(site: Site, table: RouteTable, route: Route, in_place: Node, watched: set[str]) -> bool:
    from condorlint.model.scripts.route_questions import has_job_edited_in_place

    stages = [route.transform] if route.is_entry else [*table.pre, route.transform, *table.post]
    editors = [script_of(site, each) for each in stages]
    own = script_of(site, route)
    if own is None or fails_to_supply(site, own, "EDITJOBINPLACE", "REQUIREMENTS"):
        return False
    if any(each is None or each.hides_statements for each in editors) or not _sees_all_stages(site, route):
        return False
    constraint = table.source_constraint
    tests = [each for each in (route.condition, in_place, constraint and constraint.node) if each]
    if any(call.name.lower() in ("eval", "time") for test in tests for call in function_calls(test)):
        return False
    tested = {use.name.upper() for test in tests for use in references(test)}
    result = _values_afterwards(filter(None, editors), tested | watched)
    return result is not None and has_job_edited_in_place(site, route, result)


def _values_afterwards(editors: Iterable[Script], names: set[str]) -> Ad | None:
    """Return what the edits make of `names`, or None if that varies or the job may stop being a candidate."""
    result = Ad()
    for script in editors:
        for reading in script.commands:
            if _may_change(reading, _ENDS_CANDIDACY):
                return None
            if _may_change(reading, names):
                is_certain = not reading.arms and (script.is_route or script.transform.condition is None)
                constant = _constant_stored(reading) if is_certain else None
                if constant is None:
                    return None
                result.set(reading.command.target.text, constant)
    return result


def _sees_all_stages(site: Site, route: Route) -> bool:
    config = router_config(site)
    if route.is_entry:
        return site.config.is_complete
    is_in_view = all(
        config.is_set(f"JOB_ROUTER_TRANSFORM_{word.text}")
        for knob in ScriptKind.ROUTER_TRANSFORM.lists
        for word in config.words(knob)
    )
    return is_in_view and (
        site.config.is_complete or not any(map(site.neighbours.defines, ScriptKind.ROUTER_TRANSFORM.lists))
    )


def _may_change(reading: ExpandedCommand, names: set[str]) -> bool:
    command = reading.command
    if command.flags is not None or has_hole(command.target.text):
        return True
    changed = [] if command.keyword in (Keyword.COPY, Keyword.EVALMACRO) else [command.target.text]
    if command.keyword in NAMING:
        changed.append(reading.value.text)
    return any(name.upper() in names or has_hole(name) for name in changed)


def _constant_stored(reading: ExpandedCommand) -> str | None:
    keyword, node = reading.command.keyword, reading.node
    if keyword is Keyword.DELETE:
        return "undefined"
    is_constant = (
        keyword in (Keyword.SET, Keyword.EVALSET)
        and isinstance(node, Literal)
        and "\\" not in reading.value.text
    )
    return reading.value.text[: node.end] if node and is_constant else None
