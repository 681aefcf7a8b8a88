"""Edits of a route that later steps of the router undo."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.routing import STAMPS
from condorlint.classad.tree import is_true_literal
from condorlint.config.configuration import Config
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule, whole_site
from condorlint.model.knobs.settled import is_order_known
from condorlint.model.scripts.router import route_table, router_config
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import all_scripts, script_of, scripts
from condorlint.project.site import Site
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import (
    Command,
    HeaderLine,
    IfBlock,
    Keyword,
    TransformStatement,
    walk,
)

if TYPE_CHECKING:
    from condorlint.pool.router.table import RouteTable

_REPLACING = (Keyword.SET, Keyword.EVALSET, Keyword.DELETE)


@rule("overwritten-edit", Severity.WARNING, over=whole_site)
def overwritten_edit(config: Config, site: Site) -> Iterator[Finding]:
    """A route sets an attribute that a post-route transform then replaces for every job.

    Post-route transforms run after the route, so its value never reaches the routed job. The router
    itself sets `RouteName`, `RoutedBy` and `RoutedFromJobId` last of all. For the transforms of
    HTCondor-CE, see `ce-overwritten-edit`.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local @=end
          UNIVERSE vanilla
          REQUIREMENTS true
          SET JobLeaseDuration 600
        @end
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Lease
        JOB_ROUTER_TRANSFORM_Lease @=end
          SET JobLeaseDuration 7200
        @end

    Good:
        JOB_ROUTER_ROUTE_NAMES = Local
        JOB_ROUTER_ROUTE_Local @=end
          UNIVERSE vanilla
          REQUIREMENTS true
          SET JobLeaseDuration 600
        @end
        JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Lease
        JOB_ROUTER_TRANSFORM_Lease @=end
          DEFAULT JobLeaseDuration 7200
        @end
    """
    if not _has_contested_attribute(site):
        return

    table = route_table(site)
    replaced, read = _replaced_unread(site, table)
    for route in table.routes:
        script = script_of(site, route)
        if script is not None and not script.hides_statements:
            yield from _lost_edits(site, script, {} if route.is_entry else replaced, read)


def _has_contested_attribute(site: Site) -> bool:
    """Return whether a route sets an attribute that the router or one of its transforms replaces.

    Only then does their order matter.
    """
    replaced = set(map(str.upper, STAMPS))
    for script in all_scripts(site):
        if script.kind is ScriptKind.ROUTER_TRANSFORM:
            replaced.update(*map(_always_replaced, script.transform.statements))
    return any(script.is_route and replaced & script.attributes_set for script in scripts(site))


def _lost_edits(
    site: Site, script: Script, replaced: dict[str, tuple[Script, Command]], read_later: set[str]
) -> Iterator[Finding]:
    stamps = set() if script.may_edit_in_place else set(map(str.upper, STAMPS)) - read_later
    # What a line reads of the attribute that it sets, as in `SET A $(MY.A) + 1`, is the value from before.
    read = {
        word
        for statement, _ in script.lines
        for word in script.words_read([statement])
        if not isinstance(statement, HeaderLine)
        and not (
            isinstance(statement, Command)
            and statement.keyword in _REPLACING
            and word == statement.target.text.upper()
        )
    }
    for reading in script.commands:
        key, at = (
            reading.attribute.upper(),
            Label(reading.command.target.span(), "never reaches the routed job"),
        )
        if key in read or reading.problem:
            continue
        subject = f"in {script.title}, {reading.title} is always overwritten"
        if key in stamps:
            advice = "use another attribute; the name of the route is the one in JOB_ROUTER_ROUTE_NAMES"
            yield Finding(f"{subject} by the router", at, effect="the line does nothing", help=advice)
        elif key in replaced and is_order_known(site, replaced[key][1].line.span(), at.span):
            later, command = replaced[key]
            yield Finding(
                f"{subject} by the post-route transform {later.name}",
                at,
                [Label(command.line.span(), "runs afterwards, for every job")],
                effect=f"the route's {reading.attribute} is lost",
                help=f"set what {later.name} computes it from, or have that transform use DEFAULT",
            )


def _replaced_unread(site: Site, table: RouteTable) -> tuple[dict[str, tuple[Script, Command]], set[str]]:
    """Return what post-route transforms replace in every job before reading it, and the words they read."""
    replaced: dict[str, tuple[Script, Command]] = {}
    read: set[str] = set()
    if router_config(site).is_unknown("JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES"):
        return replaced, read
    for transform in table.post:
        script = script_of(site, transform)
        if script is None or script.hides_statements:
            break
        if script.stock is not None:
            read.update(map(str.upper, script.stock.reads))
        condition = transform.condition
        applies_to_all = condition is None or is_true_literal(condition)
        faulty = {each.command.line for each in script.commands if each.problem}
        for statement in script.transform.statements:
            inside = [each for each, _ in walk([statement])]
            if any(isinstance(each, Command) and each.flags is not None and each.value for each in inside):
                return replaced, read  # A pattern may save any attribute under another name.
            read |= script.words_read(inside)
            if not applies_to_all:
                continue
            for key, command in _always_replaced(statement).items():
                if key not in read and command.line not in faulty:
                    replaced.setdefault(key, (script, command))
    return replaced, read


def _always_replaced(statement: TransformStatement) -> dict[str, Command]:
    if isinstance(statement, Command) and statement.keyword in _REPLACING and statement.flags is None:
        return {statement.target.text.upper(): statement}
    if not isinstance(statement, IfBlock) or statement.arms[-1].condition is not None:
        return {}
    first, *others = (
        {key: command for each in arm.body for key, command in _always_replaced(each).items()}
        for arm in statement.arms
    )
    return {key: command for key, command in first.items() if all(key in arm for arm in others)}
