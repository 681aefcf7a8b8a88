"""The routes and transforms that are worth checking, with what each of their lines comes to for any job."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.classad.tree import Node
from condorlint.config.conditions import ConditionVerdict, decide
from condorlint.config.expansion import Expander, MacroLookup
from condorlint.config.knobs import Provider
from condorlint.config.macros import names_mentioned
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used
from condorlint.model.scripts.transform_bodies import Body, ScriptKind, bodies
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.commands import fault
from condorlint.transform.expressions import EVALUATING, STORING, expression_in, new_name_problem
from condorlint.transform.problems import TransformFault, TransformProblem
from condorlint.transform.statements import (
    Arm,
    Assignment,
    Command,
    HeaderLine,
    IfBlock,
    Include,
    InvalidLine,
    Keyword,
    Transform,
    UnknownLine,
)

if TYPE_CHECKING:
    from condorlint.pool.router.entries import Entries
    from condorlint.pool.router.table import Route

_LISTS = {
    "JOB_ROUTER_ROUTE_NAMES": ScriptKind.ROUTE,
    "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES": ScriptKind.ROUTER_TRANSFORM,
    "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES": ScriptKind.ROUTER_TRANSFORM,
    "JOB_TRANSFORM_NAMES": ScriptKind.JOB_TRANSFORM,
}
_BRACKETS_ARE_READ = {
    ScriptKind.ROUTE: "bracketed-routes",
    ScriptKind.JOB_TRANSFORM: "bracketed-job-transforms",
}
_ENTRY_KNOBS = ("JOB_ROUTER_ENTRIES", "JOB_ROUTER_ENTRIES_FILE", "JOB_ROUTER_DEFAULTS")


class ExpandedCommand(NamedTuple):
    """A command with its macros expanded. What depends on the job is a hole."""

    command: Command
    arms: tuple[Arm, ...]  # those around it, outermost first
    value: Traced
    node: Node | None  # of an expression that parses; any text after `node.end` is ignored
    problem: TransformProblem | None

    @property
    def title(self) -> str:
        """As messages name it: "SET JobPrio"."""
        return f"{self.command.keyword.value} {self.command.target.text}"

    @property
    def attribute(self) -> str:
        """The attribute that it stores an expression or its value in; else empty."""
        stores = self.command.keyword in (*STORING, Keyword.EVALSET)
        return self.command.target.text if stores else ""


class Script:
    """One route or transform. An entry of JOB_ROUTER_ENTRIES is a route too."""

    def __init__(
        self, body: Body, variables: Container[str], may_be_listed: bool, is_entry: bool = False
    ) -> None:
        """`variables` are those that any route or transform of the site sets, in upper case."""
        self.body = body
        self.kind = body.kind
        self.title = body.title
        self.transform = body.transform
        self.config = body.value.config
        self.may_be_listed = may_be_listed
        self.is_in_force = may_be_listed and body.definition.taken is not False
        self.is_entry = is_entry
        self.variables = _variables_of(body.transform)
        self._variables_in_view = variables
        self.lines = [  # without those that are meant for another version
            (statement, arms)
            for statement, arms in body.transform.walk()
            if isinstance(statement, HeaderLine) or not any(self._untaken.get(arm.line) for arm in arms)
        ]

    @property
    def is_route(self) -> bool:
        return self.kind is ScriptKind.ROUTE

    @cached_property
    def hides_statements(self) -> bool:
        """Whether unknown text or an included file could hold more of them."""
        return any(isinstance(statement, (UnknownLine, Include)) for statement, _ in self.lines)

    @cached_property
    def readings(self) -> list[ExpandedCommand]:
        return [self._read(each, arms) for each, arms in self.lines if isinstance(each, Command)]

    @cached_property
    def assignments(self) -> list[Assignment]:
        return [statement for statement, _ in self.lines if isinstance(statement, Assignment)]

    @cached_property
    def attributes_set(self) -> set[str]:
        """In upper case, apart from those that a pattern names."""
        moves = (Keyword.COPY, Keyword.RENAME)
        names = (
            each.value.text if each.command.keyword in moves else each.attribute for each in self.readings
        )
        return {name.upper() for name in names if name}

    @cached_property
    def arms(self) -> list[Arm]:
        return [arm for each, _ in self.lines if isinstance(each, IfBlock) for arm in each.arms]

    @cached_property
    def loaded(self) -> Route | TransformProblem | None:
        """What the router makes of a route; None for a transform."""
        if not self.is_route:
            return None
        from condorlint.pool.router.routes import load_route

        return load_route(self.transform, self.config, self.is_entry)

    @cached_property
    def may_edit_in_place(self) -> bool:
        return any(
            each.name.text.lower() == "editjobinplace" and each.value.text.lower() != "false"
            for each in self.assignments
        )

    @cached_property
    def names_read(self) -> set[str]:
        """In upper case: the variables, knobs and `MY.` names that it looks up or tests."""
        names = names_mentioned(self.body.definition.raw.text)
        names.update(used.name.upper() for part in self.body.expansions for used in self.lookups_in(part))
        names.update(tested.text.upper() for arm in self.arms if (tested := tested_name(arm)))
        return names

    def lookups_in(self, part: Traced) -> Iterator[MacroLookup]:
        expansion = self.body.expansions.get(part)
        return iter(()) if expansion is None else expansion.all_references()

    def expanded_parts(self) -> Iterator[Traced]:
        """The text that a job can make it expand. A variable's value is expanded only where it is used."""
        for statement, arms in self.lines:
            if self.is_dormant(arms):
                continue
            if isinstance(statement, Command):
                yield statement.value
            elif isinstance(statement, IfBlock):
                yield from (arm.condition for arm in statement.arms if arm.condition)

    def is_dormant(self, arms: tuple[Arm, ...]) -> bool:
        """Whether the configuration keeps every job out of these nested arms."""
        return any(arm.line in self._untaken for arm in arms)

    def verdict_of(self, condition: Traced) -> ConditionVerdict:
        """Its truth is unknown if it depends on the job or on a variable."""
        text = self.body.expanded(condition)
        is_empty = text is not condition and not text.text.strip("! \t")
        return decide(Traced(f"{text.text}false") if is_empty else text, self._knobs)

    @cached_property
    def _knobs(self) -> Expander:
        def lookup(name: str) -> Traced | None:
            key = name.upper()
            if key in self._variables_in_view or key.startswith("MY."):
                return None
            return self.config.expander.lookup(name) or (
                None if self.config.expander.open_world else Traced()
            )

        return Expander(lookup, self.config.version, open_world=True)

    @cached_property
    def _untaken(self) -> dict[Traced, bool]:
        """The line of each arm that no job takes, and whether a test of the version is why."""
        found = {}
        for statement, _ in self.transform.walk():
            is_settled = tests_version = False
            for arm in statement.arms if isinstance(statement, IfBlock) else ():
                verdict = self.verdict_of(arm.condition) if arm.condition and not is_settled else None
                tests_version = verdict.tests_version if verdict else tests_version
                if is_settled or (verdict and verdict.truth is False):
                    found[arm.line] = tests_version
                is_settled |= verdict is not None and verdict.truth is True
        return found

    def _read(self, command: Command, arms: tuple[Arm, ...]) -> ExpandedCommand:
        value = self.body.expanded(command.value)
        found: object = command.problem
        if found is None and command.keyword in STORING + EVALUATING:
            found = expression_in(command, value, self.config.version)
        elif found is None and command.keyword in (Keyword.COPY, Keyword.RENAME) and command.flags is None:
            found = new_name_problem(command, value.text)
        if isinstance(found, TransformProblem) and value is not command.value and self.is_dormant(arms):
            found = None  # Its macros have other values where the arm is taken.
        node = found if isinstance(found, Node) else None
        return ExpandedCommand(
            command, arms, value, node, found if isinstance(found, TransformProblem) else None
        )


def _variables_of(transform: Transform) -> dict[str, str]:
    """The names of those that it sets, by their upper-case form."""
    names = [each.name.text for each, _ in transform.walk() if isinstance(each, Assignment)]
    names += [each.target.text for each in transform.commands() if each.keyword is Keyword.EVALMACRO]
    return {name.upper(): name for name in names}


def tested_name(arm: Arm) -> Traced | None:
    """The name in `if defined NAME`."""
    match = arm.condition and re.fullmatch(r"(?i)[!\s]*defined\s+([\w.]+)\s*", arm.condition.text)
    return arm.condition.slice(*match.span(1)) if arm.condition and match else None


@per_site
def variables_set(site: Site) -> set[str]:
    """By any route or transform, in upper case."""
    return {name for body in bodies(site) for name in _variables_of(body.transform)}


@per_site
def all_scripts(site: Site) -> list[Script]:
    """Those of templates included. A knob that only has the name of one, or a removed syntax, is not."""
    listed = {
        (_LISTS[value.definition.knob], None if has_hole(word.text) else word.text.upper())
        for value in knob_values(site)
        if value.definition.knob in _LISTS
        for word in value.text.words()
    }
    found = []
    for body in bodies(site):
        is_listed = (body.kind, body.name.upper()) in listed
        if (is_listed or _is_meant_as_one(site, body)) and (read := _as_this_version_reads(body)):
            is_open = not site.config.is_complete or (body.kind, None) in listed
            found.append(Script(read, variables_set(site), is_listed or is_open))
    return found + list(_entry_scripts(site, {name for kind, name in listed if kind is ScriptKind.ROUTE}))


@per_site
def scripts(site: Site) -> list[Script]:
    """Those that the site wrote."""
    return [each for each in all_scripts(site) if each.body.definition.provider is Provider.FILE]


def script_of(site: Site, loaded: Route | Transform) -> Script | None:
    """For a route or transform of the router's table."""
    return _by_span(site).get(loaded.span)


@per_site
def _by_span(site: Site) -> dict[Span, Script]:
    return {each.transform.span: each for each in all_scripts(site)}


@per_site
def old_entries(site: Site) -> Entries | None:
    """What the knobs of the old route syntax give, if any is set."""
    if not any(map(site.config.definitions_of, _ENTRY_KNOBS)):
        return None
    from condorlint.pool.router.entries import Entries

    return Entries(site.config_as("JOB_ROUTER"))


def _entry_scripts(site: Site, listed: set[str | None]) -> Iterator[Script]:
    entries = old_entries(site)
    for transform in entries.transforms if entries else ():
        config = site.config_as("JOB_ROUTER")
        definition = next(filter(None, map(config.definition, _ENTRY_KNOBS)))
        may_be_listed = not listed or None in listed or transform.name.upper() in listed
        yield Script(
            Body(ScriptKind.ROUTE, KnobValue(definition, config), transform, {}), (), may_be_listed, True
        )


def _is_meant_as_one(site: Site, body: Body) -> bool:
    statements = body.transform.statements
    has_statements = body.transform.is_bracketed or not all(
        isinstance(each, InvalidLine) for each in statements
    )
    return has_statements and body.definition.knob not in macros_used(site)


def _as_this_version_reads(body: Body) -> Body | None:
    if not body.transform.is_bracketed:
        return body
    if body.kind in _BRACKETS_ARE_READ:
        return body if behaves(body.value.config.version, _BRACKETS_ARE_READ[body.kind]) else None
    opening = body.definition.raw.strip().slice(0, 1)
    advice = "write it as statements, such as `SET Name value`"
    line = fault(opening, TransformFault.UNKNOWN_KEYWORD, "the bracketed syntax is not read here", advice)
    transform = Transform(body.name, body.transform.span, [line], None, None, None, Traced(), None)
    return body._replace(transform=transform, expansions={})
