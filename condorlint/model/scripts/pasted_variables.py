"""A route's variables as the post-route transforms get them, which is as text."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.tree import Node
from condorlint.model.lines.text import ignored_after, loses_nothing
from condorlint.model.scripts.router import route_table
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.model.scripts.scripts import all_scripts, routes, script_of
from condorlint.project.site import Site
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.expressions import expression_in
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.statements import Assignment, Command, Keyword


class BadPaste(NamedTuple):
    """A command of a transform that a route's variable breaks, or cuts short."""

    route: Script
    assignment: Assignment
    transform: Script
    reading: ExpandedCommand
    text: Traced  # the command's value for the route's jobs
    node: Node | None  # the part of it that counts; None if the line is skipped


def bad_pastes(site: Site) -> Iterator[BadPaste]:
    transforms = [each for each in all_scripts(site) if each.kind is ScriptKind.ROUTER_TRANSFORM]
    shared = {name for each in transforms for name in each.names_read}
    shared -= {name for each in transforms for name in each.variables}
    harmless: set[object] = set()  # Routes tend to give a variable one of a few values.
    for route in routes(site):
        given = {key: each for key, each in _plain_variables(route).items() if key in shared}
        if given and not route.is_entry:
            for transform in filter(None, (script_of(site, each) for each in route_table(site).post)):
                read = [(key, each.value) for key, each in given.items() if key in transform.names_read]
                case = (transform, *((key, bool(value), route.expanded(value).text) for key, value in read))
                if read and case not in harmless:
                    found = list(_in_transform(route, given, transform))
                    if not found:
                        harmless.add(case)
                    yield from found


def _plain_variables(route: Script) -> dict[str, Assignment]:
    """Return the last assignment to each upper-case variable, unless a job could make that another."""
    found: dict[str, Assignment] = {}
    for statement, arms in route.lines:
        if isinstance(statement, Assignment) and not arms and statement.appended is None:
            found[statement.name.text.upper()] = statement
        elif isinstance(statement, Assignment):
            found.pop(statement.name.text.upper(), None)
        elif isinstance(statement, Command) and statement.keyword is Keyword.EVALMACRO:
            found.pop(statement.target.text.upper(), None)
    return {key: each for key, each in found.items() if not has_hole(route.expanded(each.value).text)}


def _in_transform(route: Script, given: dict[str, Assignment], transform: Script) -> Iterator[BadPaste]:
    values = [(key, route.expanded(each.value)) for key, each in given.items()]
    expansions = transform.expansions_under(transform.config, values)
    for reading in transform.commands:
        expansion = expansions.get(reading.command.value)
        if expansion is None or reading.node is None or _is_cut_short(reading.value, reading.node):
            continue
        used = [given[key] for each in expansion.all_references() if (key := each.name.upper()) in given]
        text = expansion.value
        if len(set(used)) == 1 and used[0].value and not has_hole(text.text):
            found = expression_in(reading.command, text, transform.config.version)
            node = found if isinstance(found, Node) else None
            if node is None or _is_cut_short(text, node):
                yield BadPaste(route, used[0], transform, reading, text, node)


def _is_cut_short(text: Traced, node: Node) -> bool:
    return not loses_nothing(ignored_after(text.text, node))
