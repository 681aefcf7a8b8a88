"""What each command does. It is worked out once, as a step that holds only what depends on the job."""

from __future__ import annotations

from collections.abc import Sequence
from operator import methodcaller
from typing import TYPE_CHECKING, Any, Callable

from condorlint.catalog.version import Version
from condorlint.classad.aborts import abort_cause
from condorlint.classad.ad import text_of
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Node
from condorlint.classad.values import Unknown
from condorlint.source.characters import shorten
from condorlint.source.errors import limit_at
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_ATTRIBUTES, MAX_COMMAND_CHARS
from condorlint.source.traced import Traced
from condorlint.transform.expressions import expression_in, new_name_problem
from condorlint.transform.name_patterns import NamePattern, pattern_of, with_groups
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.statements import (
    EVALUATING,
    STORING,
    Assignment,
    Command,
    HeaderLine,
    IfBlock,
    Keyword,
    TransformStatement,
    UnknownLine,
)
from condorlint.transform.walker import is_plain

if TYPE_CHECKING:
    from condorlint.transform.running import Interpreter, Run

Step = Callable[["Run"], None]

_MOVING = (Keyword.COPY, Keyword.RENAME, Keyword.DELETE)
_MAX_REMEMBERED = 4_096
_LONGEST_REMEMBERED = 1_000
_PATIENCE = 1_000  # A line with this many new results in a row reads something that jobs do not share,
_SAMPLING = 16  # and then only one result in this many is kept.


class Planner:
    """Makes steps, and keeps a bounded number of them for later jobs."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        # By the identity of the statements, which are held so that no others can take it.
        self._plans: dict[int, tuple[Sequence[TransformStatement], list[Step]]] = {}
        self._expanded: dict[tuple[Traced, Traced], Step] = {}  # by line and expanded value
        self._moves: dict[tuple[Traced, str, str], Step] = {}  # by line, matching name and template
        self._misses: dict[Traced, int] = {}  # how many results in a row each line has had to work out
        self._patterns: dict[Traced, NamePattern | TransformProblem | Unknown] = {}

    def steps_for(self, statements: Sequence[TransformStatement]) -> list[Step]:
        plan = self._plans.get(id(statements))
        if plan is None:
            _make_room(self._plans)
            steps = [self._step(each) for each in statements if type(each) is not HeaderLine]
            plan = self._plans[id(statements)] = (statements, steps)
        return plan[1]

    def _step(self, statement: TransformStatement) -> Step:
        if type(statement) is IfBlock:
            return methodcaller("choose", statement)
        if type(statement) is Assignment and is_plain(statement):
            variable = {statement.name.text.upper(): statement.value}
            return lambda run: run.variables.values.update(variable)
        if type(statement) is UnknownLine and statement.line.text in self._interpreter.modelled_lines:
            return self._interpreter.modelled_lines[statement.line.text]
        if type(statement) is not Command:
            return methodcaller("follow", statement)
        if statement.problem is not None:
            return _failing(statement.problem)
        if "$" in statement.value.text:
            return self._expanding(statement)
        return self._command(statement, statement.value)

    def _expanding(self, command: Command) -> Step:
        line, written, steps = command.line, command.value, self._expanded

        def expand(run: Run) -> None:
            value = run.variables.expand(written)
            step = steps.get((line, value))
            if step is None:
                if len(value) > len(written) + MAX_COMMAND_CHARS:
                    cause = f"macros add more than the limit of {MAX_COMMAND_CHARS:,} characters"
                    raise limit_at(line.span(), cause)
                step = self._command(command, value)
                if len(value) <= _LONGEST_REMEMBERED:
                    _make_room(steps)
                    steps[line, value] = step
            step(run)

        return expand

    def _command(self, command: Command, value: Traced) -> Step:
        """Return the step that carries out a command, whose `value` has its macros expanded."""
        if command.keyword is Keyword.DEFAULT:
            name, step = command.target.text, self._assigning(command, value)
            return lambda run: None if name in run.editor.ad else step(run)
        if command.keyword in STORING or command.keyword in EVALUATING:
            return self._assigning(command, value)
        if command.flags is not None:
            return self._moving_matches(command, value.text)
        if command.keyword in _MOVING:
            return _moving(command, command.target.text, value.text)
        return lambda _: None

    def _assigning(self, command: Command, value: Traced) -> Step:
        name, line, version = command.target.text, command.line, self._interpreter.version
        node = expression_in(command, value, version)
        if isinstance(node, TransformProblem):
            return _failing(node)
        if command.keyword in EVALUATING:
            return self._evaluating(command, node)
        text = value.text if isinstance(plain_value(value.text), str) else text_of(node, version)
        if name and (name + text).isascii():  # It has no hole to note.
            return lambda run: run.editor.set(name, text, line)
        return lambda run: run.set(name, text, line)

    def _evaluating(self, command: Command, node: Node) -> Step:
        name, line, sets_attribute = command.target.text, command.line, command.keyword is Keyword.EVALSET
        texts = self._interpreter.attribute_texts if sets_attribute else self._interpreter.variable_texts
        recall, misses = texts.recall, self._misses

        def evaluate(run: Run) -> None:
            ad = run.editor.ad
            text = recall(node, ad.entries)
            if text is None:
                count = misses[line] = misses.get(line, 0) + 1
                text = texts.work_out(node, ad, keep=count < _PATIENCE or count % _SAMPLING == 0)
            else:
                misses[line] = 0
            if not isinstance(text, str):
                run.skipped.append(_aborted(command, run.config.version))
            elif sets_attribute:
                run.set(name, text, line)
            else:
                run.variables.values[name.upper()] = Traced(text)

        return evaluate

    def _moving_matches(self, command: Command, template: str) -> Step:
        line, moves, can_grow = command.line, self._moves, command.keyword is Keyword.COPY
        if line not in self._patterns:
            self._patterns[line] = pattern_of(command)
        pattern = self._patterns[line]
        if isinstance(pattern, TransformProblem):
            return _failing(pattern)
        if isinstance(pattern, Unknown):
            return lambda run: run.doubt(pattern.reasons)

        def move_matches(run: Run) -> None:
            for name, groups in pattern.matches_in(run.editor.seen_by_patterns()):
                step = moves.get((line, name, template))
                if step is None:
                    step = _moving(command, name, with_groups(template, groups))
                    if len(name) + len(template) <= _LONGEST_REMEMBERED:
                        _make_room(moves)
                        moves[line, name, template] = step
                step(run)
            if can_grow and len(run.editor.ad.entries) > MAX_ATTRIBUTES:
                raise limit_at(line.span(), f"the job grows past the limit of {MAX_ATTRIBUTES:,} attributes")

        return move_matches


def _moving(command: Command, name: str, new_name: str) -> Step:
    line, key, renames = command.line, name.lower(), command.keyword is Keyword.RENAME
    if command.keyword is Keyword.DELETE:
        return lambda run: run.editor.delete(name, line)
    if problem := new_name_problem(command, new_name):
        return _failing(problem)
    if has_hole(name + new_name):
        return lambda run: run.note(f"{name} {new_name}")

    def move(run: Run) -> None:
        entry = run.editor.ad.entries.get(key)
        if entry is not None:
            if renames:
                run.editor.delete(name, line)
            run.set(new_name, entry[1], line)

    return move


def _failing(problem: TransformProblem) -> Step:
    def fail(run: Run) -> None:
        if problem.outcome is Consequence.JOB_FAILS:
            raise TransformStopped(problem)
        run.skipped.append(problem)

    return fail


def _aborted(command: Command, version: Version) -> TransformProblem:
    subject = f"the value of {command.keyword.value} {shorten(command.target.text)}"
    message = f"{subject} runs into {abort_cause(version)}"
    return TransformProblem(TransformFault.CIRCULAR, Consequence.LINE_SKIPPED, message, command.value.span())


def _make_room(remembered: dict[Any, Any]) -> None:
    if len(remembered) >= _MAX_REMEMBERED:
        remembered.clear()
