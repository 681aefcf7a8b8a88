"""Expanding a transform's macros as far as no job is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from condorlint.config.configuration import Config
from condorlint.config.expander import Expander
from condorlint.config.expansion import Expansion, hole_for
from condorlint.config.macros import macros_in
from condorlint.source.files import NOWHERE
from condorlint.source.holes import macro_hole
from condorlint.source.traced import Traced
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
    variables_in,
)
from condorlint.transform.variables import Variables


def expand_without_job(
    transform: Transform,
    config: Config,
    is_shared: Callable[[str], bool],
    given: Iterable[tuple[str, Traced]] = (),
) -> dict[Traced, Expansion]:
    """Return the expansion of each value and condition that has macros, as it stands when it is reached.

    `$(MY.x)`, `$EVAL(...)`, and variables that are computed or set under a condition are holes. So are
    those that `is_shared` says another transform may have set. Any other undefined name is empty, if
    the configuration is complete. `given` holds the upper-case variables that it starts with.
    """
    expansions: dict[Traced, Expansion] = {}
    variables = _StaticVariables(config, is_shared)
    variables.values.update(given)
    _expand_all(transform.statements, variables, expansions)
    return expansions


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
    """Return a hole for `$(name)`, with an origin so that it traces to the reference that brings it in."""
    return Traced.at(NOWHERE, macro_hole(name))


def _without_eval(text: Traced) -> Traced:
    """Return `text` with a hole in place of each `$EVAL`, which reads the job."""
    if "$EVAL(" not in text.text:
        return text
    parts, settled = [], 0
    for macro in macros_in(text.text):
        if macro.function == "EVAL":
            parts += [text.slice(settled, macro.start), hole_for(text, macro)]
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
    """Expand each arm from the same starting values, and make unknown what any of them sets."""
    for arm in conditional.arms:
        before = {name: variables.values.get(name) for name in variables_in(arm.body)}
        _expand_all(arm.body, variables, expansions)
        for name, value in before.items():
            if value is None:
                variables.values.pop(name, None)
            else:
                variables.values[name] = value
    for name in variables_in([conditional]):
        variables.forget(name)
