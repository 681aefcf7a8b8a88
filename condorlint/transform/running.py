"""Applying transforms to a job.

run = Interpreter(config, evaluator).start(RecordingEditor(job.copy()))
for transform in transforms:
    if run.verdict(transform) in MATCHING and not run.apply(transform, Stage("transform", transform.name)):
        break  # run.failure says why
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from condorlint.classad.ad import text_of, text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError, plain_value
from condorlint.classad.tree import AdNode, ListNode, Node
from condorlint.classad.unparser import node_of, stored_attributes, unparse
from condorlint.classad.values import Unknown, Value
from condorlint.config import conditions
from condorlint.config.configuration import Config
from condorlint.source.characters import shorten
from condorlint.source.errors import LimitError
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_ATTRIBUTES, MAX_COMMAND_CHARS
from condorlint.source.traced import Traced
from condorlint.transform.editing import Editor, Stage
from condorlint.transform.expressions import (
    EVALUATING,
    STORING,
    expression_in,
    new_name_problem,
    parse_evaluated,
)
from condorlint.transform.memo import Evaluations, Memo
from condorlint.transform.name_patterns import NamePattern, pattern_of, with_groups
from condorlint.transform.problems import Cause, Outcome, Problem, Stop
from condorlint.transform.statements import Arm, Command, Keyword, Transform
from condorlint.transform.variables import Variables
from condorlint.transform.verdicts import Truth, Verdict, verdict_of
from condorlint.transform.walker import Walker, complex_condition

# Looking a member up on its enum takes longer than the comparison that it is wanted for.
_SET, _EVALSET, _RENAME, _DELETE = Keyword.SET, Keyword.EVALSET, Keyword.RENAME, Keyword.DELETE
_MOVING = (Keyword.COPY, _RENAME, _DELETE)
_MAX_MEANINGS = 4_096
_MAX_MEANING_CHARS = 1_000


class Interpreter:
    """What the runs of many jobs share: the configuration, and results that can be used again."""

    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self.config = config
        self.version = config.version
        self.verdicts = Evaluations(evaluator, verdict_of)
        self.attribute_texts = Evaluations(evaluator, self._for_attribute)
        self.variable_texts = Evaluations(evaluator, self._for_variable)
        self.patterns: dict[Traced, NamePattern | Problem | Unknown] = {}
        self._expansions: Memo[Any] = Memo()
        self._meanings: dict[Traced, str | Node | Problem] = {}

    def start(self, editor: Editor, presets: Mapping[str, str] | None = None) -> Run:
        """Begin one job. `presets` are variables that it starts with, such as `IsClusterAd`."""
        return Run(self, editor, Variables(self.config, editor.ad, self._expansions, presets))

    def meaning(self, command: Command, value: Traced) -> str | Node | Problem:
        """The expanded `value` as the text that SET and DEFAULT store, or as a tree to evaluate."""
        found = self._meanings.get(value)
        if found is None:
            found = expression_in(command, value, self.version)
            if isinstance(found, Node) and command.keyword in STORING:
                is_string = isinstance(plain_value(value.text), str)
                found = value.text if is_string else text_of(found, self.version)
            if len(self._meanings) == _MAX_MEANINGS:
                self._meanings.clear()
            if len(value) <= _MAX_MEANING_CHARS:
                self._meanings[value] = found
        return found

    def _for_attribute(self, value: Value | None) -> str | Truth:
        return Truth.CIRCULAR if value is None else text_of_value(value, self.version)

    def _for_variable(self, value: Value | None) -> str | Truth:
        if value is None:
            return Truth.CIRCULAR
        if isinstance(value, str):
            return value
        node = node_of(value, self.version)
        if isinstance(node, ListNode) and node.items:
            return "{ " + ",".join(map(self._printed, node.items)) + " }"
        return self._printed(node)

    def _printed(self, node: Node) -> str:
        """As usual, except that an ad is printed in the long form."""
        if not isinstance(node, AdNode):
            return unparse(node, self.version)
        lines = (f"{name} = {unparse(value, self.version)}" for name, value in stored_attributes(node))
        return "\n".join(lines) + "\n"


class Run(Walker):
    """The transforms of one job, which share its variables. An evaluation past a limit raises `LimitError`.

    Unknown values end up as holes in the ad, and their labels in `unknowns`.
    """

    def __init__(self, interpreter: Interpreter, editor: Editor, variables: Variables) -> None:
        super().__init__(interpreter.config, variables)
        self.editor = editor
        self.skipped: list[Problem] = []
        self.failure: Problem | None = None  # Its outcome is JOB_FAILS or ABORTS.
        self._interpreter = interpreter

    def verdict(self, transform: Transform) -> Verdict:
        """Its REQUIREMENTS on the ad as edited so far. It applies if that is one of `verdicts.MATCHING`."""
        if transform.condition is None:
            return Truth.TRUE
        return self._verdict(transform.condition)

    def apply(self, transform: Transform, stage: Stage) -> bool:
        """Run the statements, whatever the REQUIREMENTS. False if the job fails."""
        self.editor.stage = stage
        try:
            self._execute(transform.statements)
        except Stop as stop:
            self.failure = stop.problem
        return self.failure is None

    def apply_in_doubt(self, transform: Transform, stage: Stage) -> None:
        """Make unknown all that the transform changes, for when its verdict is unknown."""
        self.editor.stage = stage
        self._blur([Arm(Traced(f"REQUIREMENTS of {transform.name}"), None, transform.statements)])

    def _verdict(self, node: Node) -> Verdict:
        verdict = self._interpreter.verdicts.of(node, self.editor.ad)
        if isinstance(verdict, Unknown):
            self.unknowns.update(dict.fromkeys(verdict.reasons))
        return verdict

    def _complex_condition(self, arm: Arm, verdict: conditions.Verdict) -> bool | None:
        try:
            found = self._verdict(parse_evaluated(verdict.text, self.config.version))
        except ParseError:
            return super()._complex_condition(arm, verdict)
        if isinstance(found, Unknown):
            return None
        if found is Truth.TRUE:
            return not verdict.is_negated
        raise complex_condition(arm, verdict, f"is {found.value}; an expression in `if` works only when true")

    def _command(self, command: Command) -> None:
        if command.problem is not None:
            if command.problem.outcome is Outcome.JOB_FAILS:
                raise Stop(command.problem)
            self.skipped.append(command.problem)
            return
        keyword, value = command.keyword, command.value
        if "$" in value.text:
            value = self.variables.expand(value)
            if len(value.text) > len(command.value.text) + MAX_COMMAND_CHARS:
                raise _too_much(
                    command, f"macros add more than the limit of {MAX_COMMAND_CHARS:,} characters"
                )
        if keyword in STORING:
            if keyword is _SET or command.target.text not in self.editor.ad:
                self._assign_expression(command, value)
        elif keyword in EVALUATING:
            self._assign_expression(command, value)
        elif command.flags is not None:
            self._move_matches(command, value.text)
        elif keyword in _MOVING:
            self._move(command, command.target.text, value.text)

    def _blur_command(self, command: Command, unknown: str) -> None:
        super()._blur_command(command, unknown)
        keyword, name, ad = command.keyword, command.target.text, self.editor.ad
        if command.problem is not None or command.flags is not None:
            return
        if keyword in (Keyword.COPY, Keyword.RENAME) and name in ad and command.value.text.isidentifier():
            self._set(command, command.value.text, unknown)
        changes = (Keyword.RENAME, Keyword.DELETE) if name in ad else (Keyword.DEFAULT,)
        if keyword in (Keyword.SET, Keyword.EVALSET, *changes):
            self._set(command, name, unknown)

    def _set(self, command: Command, name: str, text: str) -> None:
        if not (text.isascii() and name.isascii()):
            self._note(f"{name} {text}")
        if name:
            self.editor.set(name, text, command.line)

    def _assign_expression(self, command: Command, value: Traced) -> None:
        meaning = self._interpreter.meaning(command, value)
        if isinstance(meaning, str):
            self._set(command, command.target.text, meaning)
        elif isinstance(meaning, Problem):
            self.skipped.append(meaning)
        else:
            self._evaluate(command, meaning)

    def _evaluate(self, command: Command, node: Node) -> None:
        sets_attribute, name = command.keyword is _EVALSET, command.target.text
        texts = self._interpreter.attribute_texts if sets_attribute else self._interpreter.variable_texts
        text = texts.of(node, self.editor.ad)
        if not isinstance(text, str):
            message = f"the value of {command.keyword.value} {shorten(name)} runs into a circular reference"
            self.skipped.append(Problem(Cause.CIRCULAR, Outcome.LINE_SKIPPED, message, command.value.span()))
        elif sets_attribute:
            self._set(command, name, text)
        else:
            self.variables.values[name.upper()] = Traced(text)

    def _move_matches(self, command: Command, template: str) -> None:
        patterns = self._interpreter.patterns
        if command.line not in patterns:
            patterns[command.line] = pattern_of(command)
        pattern = patterns[command.line]
        if isinstance(pattern, NamePattern):
            for name, groups in pattern.matches_in(self.editor.ad):
                self._move(command, name, with_groups(template, groups))
            if command.keyword is Keyword.COPY and len(self.editor.ad.entries) > MAX_ATTRIBUTES:
                raise _too_much(command, f"the job grows past the limit of {MAX_ATTRIBUTES:,} attributes")
        elif isinstance(pattern, Problem):
            self.skipped.append(pattern)
        else:
            self.unknowns.update(dict.fromkeys(pattern.reasons))

    def _move(self, command: Command, name: str, new_name: str) -> None:
        if command.keyword is _DELETE:
            self.editor.delete(name, command.line)
            return
        text = self.editor.ad.text(name)
        if problem := new_name_problem(command, new_name):
            self.skipped.append(problem)
        elif has_hole(name + new_name):
            self._note(f"{name} {new_name}")
        elif text is not None:
            if command.keyword is _RENAME:
                self.editor.delete(name, command.line)
            self._set(command, new_name, text)


def _too_much(command: Command, cause: str) -> LimitError:
    span = command.line.span()
    return LimitError(cause, span.path, span.line)
