"""Lines that were meant to set up a route, and do not."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.routing import RouteVariable, route_setting
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.tree import Literal, Reference
from condorlint.config.numbers import read_integer, read_real
from condorlint.model.lines.text import has_placeholder
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import all_scripts, routes
from condorlint.model.scripts.unread_variables import unread_variables
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.statements import Assignment

_NOT_BOOLEANS = ("yes", "no", "on", "off", "t", "f")


class SettingAsAttribute(NamedTuple):
    """As in `SET MaxJobs 10`."""

    script: Script
    command: ExpandedCommand
    setting: RouteVariable


class UnreadableSetting(NamedTuple):
    """As in `MaxJobs = "ten"`."""

    script: Script
    assignment: Assignment
    setting: RouteVariable


@per_site
def settings_as_attributes(site: Site) -> list[SettingAsAttribute]:
    return [
        SettingAsAttribute(script, command, setting)
        for script in routes(site)
        for command in script.commands
        if (setting := route_setting(command.attribute))
        and setting.name != "GridResource"
        and setting.name.upper() not in _attributes_read(site)
    ]


@per_site
def unreadable_settings(site: Site) -> list[UnreadableSetting]:
    return [
        UnreadableSetting(script, assignment, setting)
        for script in routes(site)
        for assignment in script.assignments
        if (setting := route_setting(assignment.name.text))
        and _is_known(script, assignment)
        and not _fits(setting, script.expanded(assignment.value), script)
    ]


def unknown_universe(script: Script) -> Traced | None:
    """Return the value of a route's UNIVERSE line, if it names no universe."""
    value = script.transform.universe
    if not script.is_route or value is None or script.transform.is_partly_unknown:
        return None
    from condorlint.pool.router.routes import universe_number

    return (
        None if has_hole(value.text) or has_placeholder(value.text) or universe_number(value.text) else value
    )


def fails_to_supply(site: Site, script: Script, *parts: str) -> bool:
    """Return whether an idle line was meant to supply one of these upper-case keywords or settings."""
    is_universe = "UNIVERSE" in parts and unknown_universe(script) is not None
    return is_universe or any((script, part) in _meant(site) for part in parts)


@per_site
def _meant(site: Site) -> set[tuple[Script, str]]:
    settings = [(each.script, each.setting) for each in settings_as_attributes(site)]
    settings += [(each.script, each.setting) for each in unreadable_settings(site)]
    return {
        *((each.script, each.meant.upper()) for each in unread_variables(site)),
        *((script, setting.name.upper()) for script, setting in settings),
    }


def _is_known(script: Script, assignment: Assignment) -> bool:
    text = (script.final_value(assignment) or Traced()).text
    return bool(text) and not has_hole(text) and not has_placeholder(text)


def _fits(setting: RouteVariable, value: Traced, script: Script) -> bool:
    version = script.config.version
    if setting.type != "boolean":
        read = read_integer if setting.type == "integer" else read_real
        return setting.type == "text" or read(value.text, version) is not None
    try:
        node = parse(value.text, version)
    except ParseError:
        return False
    if isinstance(node, Reference):
        return node.name.lower() not in _NOT_BOOLEANS
    return not (isinstance(node, Literal) and isinstance(node.value, str))


@per_site
def _attributes_read(site: Site) -> set[str]:
    readings = (reading for script in all_scripts(site) for reading in script.commands)
    names = {use.name.upper() for each in readings if each.node for use in references(each.node)}
    return names | {name[3:] for each in all_scripts(site) for name in each.names_read if name[:3] == "MY."}
