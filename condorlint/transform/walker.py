"""The flow of a transform: assignments, conditionals and includes. What commands do is left to `steps`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from condorlint.catalog.version import Version
from condorlint.classad.stack import with_deep_stack
from condorlint.config.conditions import ConditionVerdict
from condorlint.config.configuration import Config
from condorlint.config.inclusion import include_options
from condorlint.config.lines import logical_lines
from condorlint.config.macros import NAME_CHARS
from condorlint.config.reader import MAX_INCLUDE_DEPTH
from condorlint.config.unknowns import ASK_THE_POOL
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile
from condorlint.source.forgetting import holds_files
from condorlint.source.holes import HOLE_CHARS, has_hole, hole, hole_labels
from condorlint.source.limits import MAX_SOURCES
from condorlint.source.traced import Traced
from condorlint.transform.commands import fault
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.parser import parse_included
from condorlint.transform.problems import TransformFault, TransformStopped
from condorlint.transform.statements import (
    Arm,
    Assignment,
    Command,
    IfBlock,
    Include,
    InvalidLine,
    Keyword,
    TransformStatement,
    UnknownLine,
    walk,
)
from condorlint.transform.variables import Variables

_VARIABLE_NAME = re.compile(f"[{NAME_CHARS}{HOLE_CHARS}]+")
_READ_IT = "make it readable with --root or --allow-commands"


class Walker:
    """Methods raise `TransformStopped` where HTCondor gives up."""

    def __init__(self, config: Config, variables: Variables) -> None:
        self.config = config
        self.variables = variables
        self._certainty = CERTAIN
        self._depth = 0
        self._included = 0

    def _blur_command(self, command: Command, unknown: str) -> None:
        """Make unknown what a command would change, because it may or may not be reached."""
        if command.keyword is Keyword.EVALMACRO:
            self.variables.values[command.target.text.upper()] = Traced(unknown)

    def _complex_condition(self, arm: Arm, verdict: ConditionVerdict) -> bool | None:
        """Stop the transform at a condition that is an expression.

        A subclass may return its truth instead.
        """
        raise complex_condition(arm, verdict, f"is not a simple condition: {verdict.error}")

    def _execute(self, statements: Sequence[TransformStatement]) -> None:
        for statement in statements:
            self.follow(statement)

    def follow(self, statement: TransformStatement) -> None:
        """Carry out a statement, unless it is a command."""
        if type(statement) is Assignment:
            self._assign(statement)
        elif type(statement) is IfBlock:
            self.choose(statement)
        elif type(statement) is Include:
            self._include(statement)
        elif type(statement) is UnknownLine:
            self.note(statement.line.text)
        elif type(statement) is InvalidLine:
            raise TransformStopped(statement.problem)

    @property
    def certainty(self) -> Certainty:
        """What the statements that were carried out rest on."""
        return self._certainty | self.variables.certainty

    def rest_on(self, certainty: Certainty) -> None:
        self._certainty |= certainty

    def doubt(self, labels: Iterable[str]) -> None:
        """Note unknown values that decide what happens."""
        self._certainty |= self.config.unknowns.about(labels)

    def note(self, text: str) -> None:
        self.doubt(hole_labels(text))

    def mark(self, text: str) -> None:
        """Note the holes of a text that only becomes a value."""
        self._certainty |= self.config.unknowns.within(text).as_marks()

    def _assign(self, assignment: Assignment) -> None:
        name = self.variables.expand(assignment.name).text
        if not _VARIABLE_NAME.fullmatch(name) and not assignment.line.text.startswith(("+", "-")):
            message = f"`{shorten(name)}` cannot be the name of a variable"
            raise _stop(assignment.line, TransformFault.INVALID_NAME, message, part=assignment.name)
        if assignment.appended is not None and self.variables.lookup(name):
            self.variables.assign(name, assignment.appended)
        else:
            self.variables.assign(name, assignment.value)

    def choose(self, conditional: IfBlock) -> None:
        for index, arm in enumerate(conditional.arms):
            truth = self._truth(arm)
            if truth is None:
                return self._blur(conditional.arms[index:])
            if truth:
                return self._execute(arm.body)
        return None

    def _truth(self, arm: Arm) -> bool | None:
        if arm.condition is None:
            return True
        verdict = self.variables.decide(arm.condition)
        if verdict.is_complex:
            return self._complex_condition(arm, verdict)
        if verdict.error:
            message = f"`{shorten(verdict.text)}` is not a valid condition: {verdict.error}"
            raise _stop(arm.line, TransformFault.INVALID_CONDITION, message, part=arm.condition)
        return verdict.truth

    def _blur(self, arms: Sequence[Arm]) -> None:
        """Make unknown all that `arms` would change, for when it is not known which of them runs."""
        unknown = self._hole_for(arms[0])
        self.mark(unknown)
        for statement, _ in walk([each for arm in arms for each in arm.body]):
            if not _only_sets_values(statement):
                self.note(unknown)
            if isinstance(statement, Assignment):
                self.variables.values[statement.name.text.upper()] = Traced(unknown)
            elif isinstance(statement, Command):
                self._blur_command(statement, unknown)

    def _hole_for(self, arm: Arm) -> str:
        """Return the hole for a value that `arm` may set. What settles its condition settles that too."""
        label, unknowns = f"`{shorten(arm.line.text)}`", self.config.unknowns
        if arm.condition is not None and not unknowns.knows(label):
            causes = unknowns.within(self.variables.decide(arm.condition).text).doubts
            remedy = causes[0].remedy if causes else ASK_THE_POOL
            unknowns.describe(Doubt(DoubtKind.UNKNOWN_VALUE, label, arm.line.span(), remedy))
        return hole(label)

    def _include(self, include: Include) -> None:
        file = self._included_file(include)
        if file is None:
            return
        if self._depth >= MAX_INCLUDE_DEPTH:
            raise _stop(
                include.line,
                TransformFault.INVALID_INCLUDE,
                f"includes nest more than {MAX_INCLUDE_DEPTH} deep",
            )
        self._included += 1
        if self._included > MAX_SOURCES:
            raise LimitError(f"a transform includes more than the limit of {MAX_SOURCES:,} files", file.path)
        self._depth += 1
        try:
            # Each of the nested files can nest its conditionals too.
            with_deep_stack(lambda: self._execute(_statements_of(file, self.config.version, include.kind)))
        finally:
            self._depth -= 1

    def _included_file(self, include: Include) -> SourceFile | None:
        options = include_options(include.parts)
        if options is None:
            message = f"`{shorten(include.parts.between.text)}` is not an option of `include`"
            raise _stop(include.line, TransformFault.INVALID_INCLUDE, message)
        name, sources = self.variables.expand(include.parts.value).text, self.config.sources
        try:
            if has_hole(name):
                pass
            elif options["command"] or name.endswith("|"):
                if sources.allow_commands:
                    return sources.output_of(name.rstrip("| "))[0]
            elif (path := sources.locate(name)) is not None:
                if not sources.disk.is_missing(path):
                    return sources.cache.file(path)
                if options["optional"]:
                    return None
                if not (self.config.expander.open_world or self.config.doubts.may_lack_names):
                    raise _stop(
                        include.line, TransformFault.INVALID_INCLUDE, f"`{shorten(name, 200)}` does not exist"
                    )
        except InputError:
            pass  # What cannot be read here may be readable on the host.
        label = f"the unread `{shorten(include.line.text, 200)}`"
        self._certainty |= Certainty.of(
            [Doubt(DoubtKind.UNKNOWN_VALUE, label, include.line.span(), _READ_IT)]
        )
        return None


def _only_sets_values(statement: TransformStatement) -> bool:
    """Return whether making some values unknown covers all that the statement may do."""
    if isinstance(statement, Command):
        return statement.problem is None and statement.flags is None
    return not isinstance(statement, (Include, InvalidLine, UnknownLine))


def is_plain(assignment: Assignment) -> bool:
    """Return whether the assignment only gives a valid name its value as written."""
    has_macro = "$" in assignment.name.text + assignment.value.text
    return (
        not has_macro and assignment.appended is None and bool(_VARIABLE_NAME.fullmatch(assignment.name.text))
    )


@holds_files
@lru_cache(maxsize=64)
def _statements_of(file: SourceFile, version: Version, kind: ScriptKind) -> list[TransformStatement]:
    return parse_included(logical_lines(Traced.of_file(file)), version, kind)


def _stop(
    line: Traced, cause: TransformFault, message: str, advice: str = "", part: Traced | None = None
) -> TransformStopped:
    return TransformStopped(fault(line, cause, message, advice, part).problem)


def complex_condition(arm: Arm, verdict: ConditionVerdict, predicate: str) -> TransformStopped:
    """Return the failure of a condition that is an expression. `predicate` says what is wrong with it."""
    message = f"`{shorten(verdict.text)}` {predicate}"
    advice = "compute it with EVALMACRO, then test that variable"
    return _stop(arm.line, TransformFault.INVALID_CONDITION, message, advice, arm.condition)
