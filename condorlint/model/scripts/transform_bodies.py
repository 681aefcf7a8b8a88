"""A site's routes and transforms, parsed, with their macros expanded as far as no job is needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum
from functools import partial
from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.config.expansion import Expander, Expansion
from condorlint.config.knobs import Definition
from condorlint.config.macros import macros_in
from condorlint.config.rope import standing_for
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.files import NOWHERE
from condorlint.source.holes import hole
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import is_bracketed, parse_bracketed
from condorlint.transform.parser import parse_transform
from condorlint.transform.problems import TransformStopped
from condorlint.transform.statements import (
    Assignment,
    Command,
    IfBlock,
    Include,
    Keyword,
    Transform,
    TransformStatement,
    UnknownLine,
    walk,
)
from condorlint.transform.variables import Variables


class ScriptKind(Enum):
    """The value is how the names of its knobs start."""

    ROUTE = "JOB_ROUTER_ROUTE_"
    ROUTER_TRANSFORM = "JOB_ROUTER_TRANSFORM_"
    JOB_TRANSFORM = "JOB_TRANSFORM_"

    @property
    def noun(self) -> str:
        return self.name.lower().replace("_", " ")


class Body(NamedTuple):
    """One definition of a route or transform, listed or not, in any branch."""

    kind: ScriptKind
    value: KnobValue
    transform: Transform
    expansions: dict[Traced, Expansion]  # of each value and condition that has macros

    @property
    def name(self) -> str:
        return self.transform.name

    @property
    def definition(self) -> Definition:
        return self.value.definition

    @property
    def title(self) -> str:
        """As messages name it: "route Local"."""
        return f"{self.kind.noun} {self.name}"

    def expanded(self, part: Traced) -> Traced:
        """A part of one of the statements, as it stands when that statement is reached.

        `$(MY.x)`, `$EVAL(...)`, and variables that are computed, set under a condition or left by
        another transform are holes. Any other undefined name is empty, if the configuration is complete.
        """
        expansion = self.expansions.get(part)
        return part if expansion is None else expansion.value


@per_site
def bodies(site: Site) -> list[Body]:
    found = [body for value in knob_values(site) if (body := _parsed(value))]
    own = [set(_assigned(body.transform.statements)) for body in found]
    setters = Counter((body.kind, name) for body, names in zip(found, own) for name in names)
    for body, names in zip(found, own):
        variables = _StaticVariables(body.value.config, partial(_is_shared, body.kind, names, setters))
        _expand_all(body.transform.statements, variables, body.expansions)
    return found


def _parsed(value: KnobValue) -> Body | None:
    definition = value.definition
    kind = next((kind for kind in ScriptKind if definition.knob.startswith(kind.value)), None)
    if kind is None or definition.knob == f"{kind.value}NAMES":
        return None
    name = definition.name.rpartition(".")[2][len(kind.value) :]
    version = value.config.version
    if is_bracketed(definition.raw):
        transform = parse_bracketed(name, value.text, version, definition.span)
    else:
        transform = parse_transform(name, definition.raw, version, definition.span)
    return Body(kind, value, transform, {})


def _assigned(statements: Sequence[TransformStatement]) -> Iterator[str]:
    for statement, _ in walk(statements):
        if isinstance(statement, Assignment):
            yield statement.name.text.upper()
        elif isinstance(statement, Command) and statement.keyword is Keyword.EVALMACRO:
            yield statement.target.text.upper()


def _is_shared(kind: ScriptKind, own: set[str], setters: Counter[tuple[ScriptKind, str]], name: str) -> bool:
    """Whether another body that runs on the same job sets the variable. A job takes one route only."""
    if kind is ScriptKind.ROUTE:
        return setters[ScriptKind.ROUTER_TRANSFORM, name] > 0
    from_routes = setters[ScriptKind.ROUTE, name] if kind is ScriptKind.ROUTER_TRANSFORM else 0
    return setters[kind, name] + from_routes > (name in own)


class _StaticVariables(Variables):
    def __init__(self, config: Config, is_shared: Callable[[str], bool]) -> None:
        super().__init__(config)
        self.open_world = config.expander.open_world
        self._is_shared = is_shared

    def lookup(self, name: str) -> Traced | None:
        key = name.upper()
        if key not in self.values and (self._is_shared(key) or key.startswith("MY.")):
            return _unknown(name)
        found = super().lookup(name)
        return None if found is None else _without_eval(found)

    def forget(self, name: str) -> None:
        self.values[name.upper()] = _unknown(name)

    def expansion_of(self, text: Traced) -> Expansion:
        expander = Expander(self.lookup, self._config.version, open_world=self.open_world)
        return expander.expand(_without_eval(text))


def _unknown(name: str) -> Traced:
    """It has an origin, so that it can be traced to the reference that brings it in."""
    return Traced.at(NOWHERE, hole(f"$({name})"))


def _without_eval(text: Traced) -> Traced:
    """`$EVAL` reads the job."""
    parts, settled = [], 0
    for macro in macros_in(text.text) if "$EVAL(" in text.text else ():
        if macro.function == "EVAL":
            unknown = hole(shorten(text.text[macro.start : macro.end]))
            parts += [text.slice(settled, macro.start), standing_for(text, macro.start, macro.end, unknown)]
            settled = macro.end
    return Traced.join([*parts, text.slice(settled)]) if parts else text


def _expand_all(
    statements: Sequence[TransformStatement], variables: _StaticVariables, expansions: dict[Traced, Expansion]
) -> None:
    for statement in statements:
        expansions.update((part, variables.expansion_of(part)) for part in _parts_with_macros(statement))
        if isinstance(statement, Assignment):
            _assign(statement, variables)
        elif isinstance(statement, Command) and statement.keyword is Keyword.EVALMACRO:
            variables.forget(statement.target.text)
        elif isinstance(statement, (Include, UnknownLine)):
            variables.open_world = True
        elif isinstance(statement, IfBlock):
            _expand_arms(statement, variables, expansions)


def _parts_with_macros(statement: TransformStatement) -> list[Traced]:
    parts: list[Traced] = []
    if isinstance(statement, (Command, Assignment)):
        parts = [statement.value]
    elif isinstance(statement, IfBlock):
        parts = [arm.condition for arm in statement.arms if arm.condition]
    return [part for part in parts if "$" in part.text]


def _assign(assignment: Assignment, variables: _StaticVariables) -> None:
    name = assignment.name.text
    appended = assignment.appended if variables.lookup(name) else None
    try:
        variables.assign(name, appended or assignment.value)
    except TransformStopped:
        variables.forget(name)


def _expand_arms(
    conditional: IfBlock, variables: _StaticVariables, expansions: dict[Traced, Expansion]
) -> None:
    """Each arm starts from the same values, and what any of them sets is unknown afterwards."""
    for arm in conditional.arms:
        before = {name: variables.values.get(name) for name in _assigned(arm.body)}
        _expand_all(arm.body, variables, expansions)
        for name, value in before.items():
            if value is None:
                variables.values.pop(name, None)
            else:
                variables.values[name] = value
    for name in _assigned([conditional]):
        variables.forget(name)
