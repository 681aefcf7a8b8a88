"""What is likely to surprise in a route or in a routed job, although HTCondor says nothing of it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from condorlint.catalog.ce import ce_settings
from condorlint.catalog.jobs import GRID
from condorlint.catalog.version import Version
from condorlint.classad.ad import text_of_value
from condorlint.classad.parser import ParseError, plain_value
from condorlint.classad.references import references
from condorlint.classad.tree import Literal, Scope
from condorlint.config.configuration import Config
from condorlint.pool.router.building import PRE
from condorlint.pool.router.ce.reading import misreading
from condorlint.pool.router.ce.stock import modelled_stock
from condorlint.pool.router.explanation import Poll
from condorlint.pool.router.table import Route
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced
from condorlint.transform.editing import AttributeEdit
from condorlint.transform.expressions import parse_evaluated
from condorlint.transform.memo import Memo
from condorlint.transform.problems import TransformStopped
from condorlint.transform.statements import Assignment, Command, Keyword, Transform
from condorlint.transform.variables import Variables

_SCOPE_TRAPS = {
    Scope.TARGET: "is undefined when a route is chosen",
    Scope.MY: "is undefined when the router looks for candidates",
}


class EditRemark(NamedTuple):
    edit: int  # the index of the edit that it is about
    message: str


def scope_remark(route: Route, scope: Scope) -> str | None:
    """Advice, if the route's requirements read an attribute as `TARGET.` or as `MY.`."""
    uses = references(route.condition) if route.condition is not None else []
    name = next((use.name for use in uses if use.scope is scope), None)
    return name and f"`{scope.name}.{name}` {_SCOPE_TRAPS[scope]}: write `{name}`"


def resource_remark(route: Route) -> str | None:
    """Advice, if it is a grid route that names nowhere to go."""
    if route.universe.value != GRID or route.grid_resource or route.transform.is_partly_unknown:
        return None
    if route.universe.source is not None:
        return "this grid route sets no GridResource"
    return "a route with no universe is a grid route: set GridResource, or add `UNIVERSE vanilla`"


def edit_remarks(poll: Poll, config: Config) -> Iterator[EditRemark]:
    route = poll.result.route
    for index, edit in enumerate(poll.edits):
        if route is None or edit.line is None or edit.new is None:
            continue
        name, is_final = edit.attribute.lower(), edit.overwritten_by is None
        if message := _misread_by_ce(edit, poll, config.version) or _cut_short(edit, route, poll, config):
            yield EditRemark(index, message)
        elif is_final and name == "gridresource" and edit.new == '""':
            yield EditRemark(index, resource_remark(route) or "a grid job with no GridResource goes nowhere")
        elif is_final and name == "requirements" and isinstance(plain_value(edit.new), str):
            yield EditRemark(index, "this is a string, not an expression, so no slot can match the job")


def _misread_by_ce(edit: AttributeEdit, poll: Poll, version: Version) -> str | None:
    """Why a stock transform made something else of a route's variable, which is then the edit's line."""
    gate = next((each for each in poll.gates if each.stage == edit.stage), None)
    stock = gate and modelled_stock(gate.transform, version)
    if gate is None or stock is None or edit.line is None or not edit.line.span().file.editable:
        return None
    if any(each.line is edit.line for each in gate.transform.commands()):
        return None  # The site has added this line to the transform.
    for setting in ce_settings(version).values():
        is_its_result = (setting.transform, setting.result.lower()) == (stock.name, edit.attribute.lower())
        if is_its_result and (fault := misreading(setting, edit.line.text, version)):
            return f"{setting.name} {fault.cause}"
    return None


def _cut_short(edit: AttributeEdit, route: Route, poll: Poll, config: Config) -> str | None:
    """Why an EVALSET stored only the start of its text, as `"$(q)"` does when q has quotes of its own."""
    if edit.line is None or "$" not in edit.line.text or not (edit.new or "").startswith('"'):
        return None
    command, values = _as_reached(edit.line, route, poll)
    if command is None or command.keyword is not Keyword.EVALSET:
        return None
    variables = Variables(config, poll.job, Memo())
    variables.values.update(values)
    with suppress(ParseError, TransformStopped):
        text = variables.expand(command.value)
        node = parse_evaluated(text.text, config.version)
        rest = text.slice(node.end).strip()
        if rest and isinstance(node, Literal) and text_of_value(node.value, config.version) == edit.new:
            advice = f": take the quotes off the value at {rest.span(0, 1).place}" if '"' in rest.text else ""
            expansion = f"`{shorten(command.value.text)}` expands to `{shorten(text.text)}`"
            return f"{expansion}, and EVALSET ignores all after `{shorten(edit.new or '')}`{advice}"
    return None


def _as_reached(line: Traced, route: Route, poll: Poll) -> tuple[Command | None, dict[str, Traced]]:
    """The command on a line, and the variables that are sure to have been set before it."""
    ran = [gate for gate in poll.gates if gate.ran]
    transforms: list[Transform] = [gate.transform for gate in ran]
    transforms.insert(sum(gate.stage.kind == PRE for gate in ran), route.transform)
    values: dict[str, Traced] = {}
    for transform in transforms:
        for statement, arms in transform.walk():
            if isinstance(statement, Command) and statement.line is line:
                return statement, values
            if isinstance(statement, Assignment) and not arms:
                values[statement.name.text.upper()] = statement.value
        if transform is route.transform:
            values.update(route.variables)
    return None, values
