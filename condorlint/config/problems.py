"""What is wrong with a configuration, as data."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.errors import InputError, fault_at
from condorlint.source.files import Span


class ConfigFault(Enum):
    ENCODING = "encoding"
    INVALID_LINE = "invalid line"
    INVALID_NAME = "invalid name"
    UNCLOSED_BLOCK = "unclosed block"
    UNBALANCED_CONDITIONAL = "unbalanced conditional"
    INVALID_CONDITION = "invalid condition"
    INVALID_USE = "invalid use"
    INVALID_INCLUDE = "invalid include"
    INVALID_VALUE = "invalid value"  # of a knob that loading itself reads
    MISSING_SOURCE = "missing source"
    INCLUDE_LOOP = "include loop"
    ERROR_STATEMENT = "error statement"
    EMPTY_BLOCK = "empty block"
    COLON_ASSIGNMENT = "colon assignment"
    MISPLACED_SOURCE = "misplaced source"
    CYCLE = "cycle"
    FUNCTION = "function"
    LIMIT = "limit"


class ConfigProblem(NamedTuple):
    trouble: ConfigFault
    message: str
    span: Span
    label: str = ""
    help: str = ""
    related: tuple[tuple[Span, str], ...] = ()
    is_fatal: bool = True  # HTCondor exits, hangs or crashes

    @property
    def surely_runs(self) -> bool:
        """A problem in a branch that may not be taken is not fatal."""
        return self.is_fatal

    def as_error(self) -> InputError:
        return fault_at(self.span, self.message)


class UnreadSource(NamedTuple):
    """A source that the configuration names and condorlint did not read."""

    name: str
    reason: str
    span: Span
    failure: str = ""  # the cause, if `name` is a path that is in view but could not be opened
    is_printed: bool = False  # A template or a script writes it, so there is no file to read.

    @property
    def message(self) -> str:
        return f"`{self.name}` was not read: {self.reason}"


# Two reasons for an `UnreadSource`.
IS_OUTSIDE = "it is outside the tree; --root or a site's `paths` says where a host's files are"
IS_A_PROGRAM = "it is a program; --allow-commands runs it"
