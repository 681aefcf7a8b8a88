"""What kind of statement a logical line is, and its parts."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.lines import Line
from condorlint.config.rope import standing_for
from condorlint.source.files import Span
from condorlint.source.forgetting import holds_files
from condorlint.source.traced import Traced


class StatementKind(Enum):
    ASSIGNMENT = "assignment"
    BLOCK = "block"
    IF = "if"
    ELIF = "elif"
    ELSE = "else"
    ENDIF = "endif"
    USE = "use"
    INCLUDE = "include"
    ERROR = "error"
    WARNING = "warning"
    HEADING = "heading"  # `[Site]`, which HTCondor ignores
    NO_OPERATOR = "no operator"


ASSIGNMENTS = (StatementKind.ASSIGNMENT, StatementKind.BLOCK)
CONDITIONALS = frozenset({StatementKind.IF, StatementKind.ELIF, StatementKind.ELSE, StatementKind.ENDIF})

_CONDITIONAL = re.compile(r"(if|elif|else|endif)(?:\s+|\Z)", re.ASCII | re.IGNORECASE)
_FIRST_WORD = re.compile(r"([^\s=:]*)\s*", re.ASCII)
_OPERATOR = re.compile(r"([^=:@]*)([=:]|@=)\s*", re.ASCII)
_OPERATOR_OR_APPEND = re.compile(r"([^=:@+]*)([=:]|@=|\+(?:([,;|&*])\3?)?=)\s*", re.ASCII)
_KEYWORDS = {
    kind.value: kind
    for kind in (StatementKind.USE, StatementKind.INCLUDE, StatementKind.ERROR, StatementKind.WARNING)
}
_NOTHING = Traced()


class Statement(NamedTuple):
    """A line split into `name`, `between`, `operator` and `value`, with its macros not expanded."""

    kind: StatementKind
    line: Line
    name: Traced  # the first word: a knob's name or a keyword
    between: Traced = _NOTHING  # a category, an include's options, or words that an assignment drops
    operator: str = ""
    value: Traced = _NOTHING  # also a condition; for a block its tag, and once closed its body
    closing: Span | None = None  # the `@tag` line of a closed block

    @property
    def span(self) -> Span:
        """The whole statement; for one in a template, the `use` line."""
        span = self.line.text.span()
        return span.through(self.closing) if self.closing and self.closing.file is span.file else span


def split_statement(line: Line, version: Version) -> Statement:
    text = line.text
    if conditional := _CONDITIONAL.match(text.text):
        keyword = text.slice(0, conditional.end(1))
        return Statement(
            StatementKind(keyword.text.lower()), line, keyword, value=text.slice(conditional.end())
        )
    word = _FIRST_WORD.match(text.text)
    assert word is not None
    name = text.slice(0, word.end(1))
    operator = _OPERATOR_OR_APPEND if behaves(version, "plus-equals-appends") else _OPERATOR
    rest = operator.match(text.text, word.end())
    if rest is None:
        is_heading = name.text == text.text and name.text.startswith("[")
        return Statement(
            StatementKind.HEADING if is_heading else StatementKind.NO_OPERATOR,
            line,
            name,
            value=text.slice(word.end()),
        )
    kind = StatementKind.BLOCK if rest[2] == "@=" else StatementKind.ASSIGNMENT
    if rest[2] == ":":
        kind = _KEYWORDS.get(name.text.lower().removeprefix("@"), kind)
    between = text.slice(*rest.span(1)).strip() if rest[1] else _NOTHING
    return Statement(kind, line, name, between, rest[2], text.slice(rest.end()))


def appended_value(statement: Statement, name: str) -> Traced:
    """Return the value that `name += more` stands for when `name` already has one."""
    separator = statement.operator[1:-1]
    joint = Traced(f" {separator} " if len(separator) > 1 else separator or " ")
    return Traced.join([Traced.at(statement.name.span(), f"$({name})"), joint, statement.value])


def without_leading_colon(statement: Statement, inside_if: bool, version: Version) -> Statement:
    """Drop the leading colon that HTCondor ignores before `if`, and on any line inside a conditional."""
    text = statement.line.text
    if text.text.startswith(":") and (inside_if or text.text.split(None, 1)[0] == ":if"):
        return split_statement(statement.line._replace(text=text.slice(1), joints=()), version)
    return statement


def block_end(statements: Sequence[Statement], opener: int) -> int | None:
    """Return the index of the `@tag` line that closes the block which starts at `opener`."""
    closing = "@" + statements[opener].value.text
    following = range(opener + 1, len(statements))
    return next((index for index in following if statements[index].line.text.text == closing), None)


def closed_block(opener: Statement, rest: Sequence[Statement]) -> Statement:
    """Return the block's opening statement with its body as the value. `rest` ends with the `@tag` line."""
    return _closed_block(opener, tuple(rest))


@holds_files
@lru_cache(maxsize=4096)  # All daemons' configurations then share one object for the body.
def _closed_block(opener: Statement, rest: tuple[Statement, ...]) -> Statement:
    parts: list[Traced] = []
    for statement in rest[:-1]:
        if parts:
            parts.append(standing_for(parts[-1], len(parts[-1]), len(parts[-1]), "\n"))
        parts.append(statement.line.text)
    return opener._replace(value=Traced.join(parts), closing=rest[-1].span)
