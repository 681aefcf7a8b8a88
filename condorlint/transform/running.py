"""Applying transforms to a job.

run = Interpreter(config, evaluator).start(RecordingEditor(job.copy()))
for transform in transforms:
    stage = EditStage("transform", transform.name)
    if run.verdict(transform) in MATCHING and not run.apply(transform, stage):
        break  # run.failure says why
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from condorlint.classad.ad import text_of_value
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import ParseError
from condorlint.classad.tree import AdNode, ListNode, Node
from condorlint.classad.unparser import node_of, stored_attributes, unparse
from condorlint.classad.values import Unknown, Value
from condorlint.config import conditions
from condorlint.config.configuration import Config
from condorlint.source.traced import Traced
from condorlint.transform.editing import AdEditor, EditStage
from condorlint.transform.expressions import (
    parse_evaluated,
)
from condorlint.transform.memo import Evaluations, Memo
from condorlint.transform.problems import TransformProblem, TransformStopped
from condorlint.transform.statements import NAMING, Arm, Command, Keyword, Transform, TransformStatement
from condorlint.transform.steps import Planner, Step
from condorlint.transform.variables import Variables
from condorlint.transform.verdicts import RequirementsVerdict, Truth, verdict_of
from condorlint.transform.walker import Walker, complex_condition

_TRUE = Truth.TRUE  # This is faster to reach than the enum's attribute.


class Interpreter:
    """What the runs of many jobs share: the configuration, and results that can be used again."""

    def __init__(self, config: Config, evaluator: Evaluator) -> None:
        self.config = config
        self.version = config.version
        self.verdicts = Evaluations(evaluator, verdict_of)
        self.attribute_texts = Evaluations(evaluator, self._for_attribute)
        self.variable_texts = Evaluations(evaluator, self._for_variable)
        self.modelled_lines: Mapping[str, Step] = {}  # unknown lines whose effect is known, by their text
        self.planner = Planner(self)
        self._expansions: Memo[Any] = Memo()

    def start(self, editor: AdEditor, presets: Mapping[str, str] | None = None) -> Run:
        """Begin one job. `presets` are variables that it starts with, such as `IsClusterAd`."""
        return Run(self, editor, Variables(self.config, editor.ad, self._expansions, presets))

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
        """Return the node as text, with an ad in the long form."""
        if not isinstance(node, AdNode):
            return unparse(node)
        lines = (f"{name} = {unparse(value)}" for name, value in stored_attributes(node))
        return "\n".join(lines) + "\n"


class Run(Walker):
    """The transforms of one job, which share its variables. An evaluation past a limit raises `LimitError`.

    Unknown values end up as holes in the ad, and as marks in `certainty`.
    """

    def __init__(self, interpreter: Interpreter, editor: AdEditor, variables: Variables) -> None:
        super().__init__(interpreter.config, variables)
        self.editor = editor
        self.skipped: list[TransformProblem] = []
        self.failure: TransformProblem | None = None  # Its outcome is JOB_FAILS or ABORTS.
        self._verdicts = interpreter.verdicts
        self._steps_for = interpreter.planner.steps_for

    def verdict(self, transform: Transform) -> RequirementsVerdict:
        """Evaluate the transform's REQUIREMENTS on the ad as edited so far.

        The transform applies if the verdict is one of `verdicts.MATCHING`.
        """
        if transform.condition is None:
            return _TRUE
        return self._verdict(transform.condition)

    def apply(self, transform: Transform, stage: EditStage) -> bool:
        """Run the statements, whatever the REQUIREMENTS, and return False if the job fails."""
        try:
            self.carry_out(transform, stage)
        except TransformStopped as stop:
            self.failure = stop.problem
        return self.failure is None

    def carry_out(self, transform: Transform, stage: EditStage) -> None:
        """Like `apply`, but raise `TransformStopped` if the job fails."""
        self.editor.stage = stage
        for step in self._steps_for(transform.statements):
            step(self)

    def apply_in_doubt(self, transform: Transform, stage: EditStage) -> None:
        """Make unknown all that the transform changes, for when its verdict is unknown."""
        self.editor.stage = stage
        self._blur([Arm(Traced(f"REQUIREMENTS of {transform.name}"), None, transform.statements)])

    def set(self, name: str, text: str, line: Traced) -> None:
        """Edit the ad, and note anything unknown in the name or the text."""
        if not (text.isascii() and name.isascii()):
            self.note(name)
            self.mark(text)
        if name:
            self.editor.set(name, text, line)

    def _verdict(self, node: Node) -> RequirementsVerdict:
        ad = self.editor.ad
        verdict = self._verdicts.recall(node, ad.entries) or self._verdicts.work_out(node, ad)
        if isinstance(verdict, Unknown):
            self.doubt(verdict.reasons)
        return verdict

    def _complex_condition(self, arm: Arm, verdict: conditions.ConditionVerdict) -> bool | None:
        try:
            found = self._verdict(parse_evaluated(verdict.text, self.config.version))
        except ParseError:
            return super()._complex_condition(arm, verdict)
        if isinstance(found, Unknown):
            return None
        if found is Truth.TRUE:
            return not verdict.is_negated
        raise complex_condition(arm, verdict, f"is {found.value}; an expression in `if` works only when true")

    def _execute(self, statements: Sequence[TransformStatement]) -> None:
        for step in self._steps_for(statements):
            step(self)

    def _blur_command(self, command: Command, unknown: str) -> None:
        super()._blur_command(command, unknown)
        keyword, name, ad = command.keyword, command.target.text, self.editor.ad
        if command.problem is not None or command.flags is not None:
            return
        if keyword in NAMING and name in ad and command.value.text.isidentifier():
            self.set(command.value.text, unknown, command.line)
        changes = (Keyword.RENAME, Keyword.DELETE) if name in ad else (Keyword.DEFAULT,)
        if keyword in (Keyword.SET, Keyword.EVALSET, *changes):
            self.set(name, unknown, command.line)
