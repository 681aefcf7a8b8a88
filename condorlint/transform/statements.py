"""A parsed transform. Its parts are as written: no macro in them is expanded."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from enum import Enum
from typing import NamedTuple, Union

from condorlint.classad.tree import Node
from condorlint.config import statements as config_statements
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import TransformFault, TransformProblem


class Keyword(Enum):
    SET = "SET"
    DEFAULT = "DEFAULT"
    EVALSET = "EVALSET"
    EVALMACRO = "EVALMACRO"
    COPY = "COPY"
    RENAME = "RENAME"
    DELETE = "DELETE"
    NAME = "NAME"
    REQUIREMENTS = "REQUIREMENTS"
    UNIVERSE = "UNIVERSE"
    TRANSFORM = "TRANSFORM"


EVALUATING = (Keyword.EVALSET, Keyword.EVALMACRO)
STORING = (Keyword.SET, Keyword.DEFAULT)
NAMING = (Keyword.COPY, Keyword.RENAME)  # Their value is a new name.


class Command(NamedTuple):
    """`KEYWORD target value`. NAME, REQUIREMENTS, UNIVERSE and TRANSFORM do nothing unless `HeaderLine`."""

    line: Traced
    keyword: Keyword
    target: Traced  # an attribute, EVALMACRO's variable, or a pattern without its slashes
    value: Traced  # an expression, or the new name
    flags: str | None = None  # the letters after a /pattern/; None when the target is a name
    problem: TransformProblem | None = None  # what keeps it from working for any job; a trial run misses it


class Assignment(NamedTuple):
    """`name = value`, or an `@=` block. `+A = 1` has the name `MY.A`."""

    line: Traced
    name: Traced
    value: Traced
    appended: Traced | None = None  # for `+=`, the value to take when the variable already has one


class HeaderLine(NamedTuple):
    """A NAME, REQUIREMENTS, UNIVERSE or TRANSFORM line. It takes effect at load, whatever encloses it."""

    line: Traced
    keyword: Keyword
    value: Traced


class Arm(NamedTuple):
    line: Traced
    condition: Traced | None  # None for `else`, which ignores the rest of its line
    body: list[TransformStatement]


class IfBlock(NamedTuple):
    line: Traced  # the `if`
    arms: list[Arm]


class Include(NamedTuple):
    line: Traced
    parts: config_statements.Statement
    kind: ScriptKind  # of the transform that holds it


class InvalidLine(NamedTuple):
    """A line that ends the transform when it is reached, in a trial run too."""

    line: Traced
    problem: TransformProblem


class UnknownLine(NamedTuple):
    """A line with unknown text where its keyword should be. It could hold any statements."""

    line: Traced


TransformStatement = Union[Command, Assignment, HeaderLine, IfBlock, Include, InvalidLine, UnknownLine]


class Transform(NamedTuple):
    name: str
    span: Span  # where it is defined
    statements: list[TransformStatement]
    requirements: Traced | None  # the last REQUIREMENTS
    condition: Node | None  # their tree, with offsets into `requirements`
    universe: Traced | None  # the last UNIVERSE
    rest: Traced  # what follows `TRANSFORM ...`, and is never run
    problem: TransformProblem | None  # why HTCondor cannot load it
    is_bracketed: bool = False  # converted from `[ ... ]`; the spans point into that

    def walk(self) -> Iterator[tuple[TransformStatement, tuple[Arm, ...]]]:
        """Yield each statement in written order, with the arms around it, outermost first."""
        return walk(self.statements)

    def commands(self) -> list[Command]:
        return [statement for statement, _ in self.walk() if isinstance(statement, Command)]

    @property
    def has_removed_syntax(self) -> bool:
        return self.problem is not None and self.problem.cause is TransformFault.REMOVED_SYNTAX

    @property
    def is_partly_unknown(self) -> bool:
        """Return whether unknown text could hold further statements, REQUIREMENTS among them."""
        return any(isinstance(statement, UnknownLine) for statement, _ in self.walk())


def walk(
    statements: Sequence[TransformStatement], arms: tuple[Arm, ...] = ()
) -> Iterator[tuple[TransformStatement, tuple[Arm, ...]]]:
    for statement in statements:
        yield statement, arms
        if isinstance(statement, IfBlock):
            for arm in statement.arms:
                yield from walk(arm.body, (*arms, arm))


def variables_in(statements: Sequence[TransformStatement]) -> dict[str, str]:
    """Return the names of the variables that the statements set, by their upper-case form."""
    return {name.text.upper(): name.text for name in variable_names(statements)}


def variable_names(statements: Sequence[TransformStatement]) -> Iterator[Traced]:
    """Yield the name in each statement that sets a variable."""
    for statement, _ in walk(statements):
        if isinstance(statement, Assignment):
            yield statement.name
        elif isinstance(statement, Command) and statement.keyword is Keyword.EVALMACRO:
            yield statement.target
