"""What is wrong with a transform or a route, and what HTCondor does about it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.files import Span


class Consequence(Enum):
    LINE_SKIPPED = "the line is skipped"
    MACRO_EMPTY = "the macro gives no value"
    JOB_FAILS = "the job fails"
    ROUTE_DROPPED = "the route is dropped"
    ROUTER_DISABLED = "the router is disabled"
    ABORTS = "the daemon exits or hangs"


class TransformFault(Enum):
    UNKNOWN_KEYWORD = "unknown keyword"
    MISSING_ARGUMENT = "missing argument"
    STRAY_SEPARATOR = "stray separator"  # `SET A= 1`
    INVALID_NAME = "invalid name"
    INVALID_REGEX = "invalid regex"
    INVALID_EXPRESSION = "invalid expression"
    CIRCULAR = "circular reference"
    INVALID_CONDITION = "invalid condition"
    UNBALANCED = "unbalanced conditional"
    UNCLOSED_BLOCK = "unclosed block"
    ERROR_STATEMENT = "error statement"
    INVALID_INCLUDE = "invalid include"
    MACRO = "macro"  # a cycle, or a macro function that fails
    INVALID_REQUIREMENTS = "invalid requirements"
    INVALID_AD = "invalid ad"  # in the bracketed syntax
    # The rest are the job router's.
    REMOVED_SYNTAX = "removed syntax"
    MISSING_REQUIREMENTS = "missing requirements"
    MISSING_GRID_RESOURCE = "missing grid resource"
    MISSING_TRANSFORM = "missing transform"
    NO_ROUTES = "no routes"
    INVALID_SETTING = "invalid setting"
    INCOMPLETE_JOB = "incomplete job"
    CREDENTIAL = "credential"
    HOOK_FAILS = "hook fails"


class TransformProblem(NamedTuple):
    """`message` names the cause only; `outcome.value` says what follows from it."""

    cause: TransformFault
    outcome: Consequence
    message: str
    span: Span
    help: str = ""
    meant: str | None = None  # the keyword that a misspelt one is close to


class TransformStopped(Exception):
    """A problem that ends a transform early."""

    def __init__(self, problem: TransformProblem) -> None:
        super().__init__(problem.message)
        self.problem = problem
