"""What a transform's lines come to for any job, in every arm: the view that a lint rule needs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.classad.tree import Node
from condorlint.config.conditions import Verdict
from condorlint.config.configuration import Config
from condorlint.source.holes import hole
from condorlint.source.traced import Traced
from condorlint.source.tuples import NamedTuple
from condorlint.transform.expressions import EVALUATING, STORING, expression_in, new_name_problem
from condorlint.transform.name_patterns import pattern_of
from condorlint.transform.problems import Problem, Stop
from condorlint.transform.statements import (
    Arm,
    Assignment,
    Command,
    Conditional,
    Keyword,
    Statement,
    Transform,
)
from condorlint.transform.variables import Variables
from condorlint.transform.walker import Walker, complex_condition


class Reading(NamedTuple):
    """A command with its macros expanded. What depends on the job is a hole."""

    command: Command
    arms: tuple[Arm, ...]  # those around it, outermost first
    value: Traced
    node: Node | None  # of an expression that parses; EVALSET and EVALMACRO ignore the text after `node.end`


class Survey(NamedTuple):
    readings: list[Reading]
    problems: list[Problem]  # each with its outcome for a job that reaches the line


def survey(transform: Transform, config: Config, earlier: Iterable[Transform] = ()) -> Survey:
    """`earlier` are the transforms that can run before this one: the variables they set are unknown."""
    surveyor = _Surveyor(config)
    for other in earlier:
        surveyor.forget(variables_set_by(other))
    surveyor.visit(transform.statements)
    return Survey(surveyor.readings, list(dict.fromkeys(surveyor.problems)))


def variables_set_by(transform: Transform) -> set[str]:
    """In upper case."""
    names = set()
    for statement, _ in transform.walk():
        if isinstance(statement, Assignment):
            names.add(statement.name.text.upper())
        elif isinstance(statement, Command) and statement.keyword is Keyword.EVALMACRO:
            names.add(statement.target.text.upper())
    return names


class _AnyJob(Variables):
    def _attribute(self, name: str) -> Traced:
        return _unknown(f"MY.{name}")


def _unknown(name: str) -> Traced:
    return Traced(hole(f"$({name})"))


class _Surveyor(Walker):
    def __init__(self, config: Config) -> None:
        super().__init__(config, _AnyJob(config))
        self.readings: list[Reading] = []
        self.problems: list[Problem] = []
        self._arms: tuple[Arm, ...] = ()

    def forget(self, names: Iterable[str]) -> None:
        self.variables.values.update((name, _unknown(name)) for name in names)

    def visit(self, statements: Sequence[Statement]) -> None:
        for statement in statements:
            try:
                self._execute([statement])
            except Stop as stop:
                self.problems.append(stop.problem)

    def _choose(self, conditional: Conditional) -> None:
        variables, outer = self.variables, self._arms
        before = variables.values
        changed: set[str] = set()
        for arm in conditional.arms:
            variables.values, self._arms = dict(before), (*outer, arm)
            try:
                self._truth(arm)
            except Stop as stop:
                self.problems.append(stop.problem)
            self.visit(arm.body)
            changed.update(name for name, value in variables.values.items() if before.get(name) is not value)
        variables.values, self._arms = before, outer
        self.forget(changed)

    def _complex_condition(self, arm: Arm, verdict: Verdict) -> bool | None:
        raise complex_condition(arm, verdict, "is an expression, which in `if` works only when true")

    def _command(self, command: Command) -> None:
        value = self.variables.expand(command.value)
        found: object = command.problem
        if found is None and command.keyword in STORING + EVALUATING:
            found = expression_in(command, value, self.config.version)
        elif found is None and command.flags is not None:
            found = pattern_of(command)
        elif found is None and command.keyword in (Keyword.COPY, Keyword.RENAME):
            found = new_name_problem(command, value.text)
        if isinstance(found, Problem):
            self.problems.append(found)
        self.readings.append(Reading(command, self._arms, value, found if isinstance(found, Node) else None))
        if command.keyword is Keyword.EVALMACRO:
            self.forget([command.target.text.upper()])
