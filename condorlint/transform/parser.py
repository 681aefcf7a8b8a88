"""From the text of a transform to its statements."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.parser import ParseError
from condorlint.classad.tree import Node
from condorlint.config import statements as parts
from condorlint.config.branches import MAX_NESTING
from condorlint.config.lines import Line, body_lines
from condorlint.config.statements import CONDITIONALS, StatementKind
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.forgetting import holds_files
from condorlint.source.traced import Traced
from condorlint.transform.commands import fault, parse_command
from condorlint.transform.expressions import parse_if_known
from condorlint.transform.kinds import ScriptKind
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem
from condorlint.transform.statements import (
    Arm,
    Assignment,
    HeaderLine,
    IfBlock,
    Include,
    Keyword,
    Transform,
    TransformStatement,
)

_LIFTED = re.compile(r"(name|requirements|universe|transform)\s+(?![\s=:])", re.ASCII | re.IGNORECASE)
_ENDING = re.compile(r"^[ \t]*transform[ \t]+[^\s=:].*", re.ASCII | re.IGNORECASE | re.MULTILINE)


@holds_files
@lru_cache(maxsize=4096)  # The rules and each daemon's model ask for the same bodies.
def parse_transform(
    name: str, body: Traced, version: Version, span: Span | None = None, kind: ScriptKind = ScriptKind.ROUTE
) -> Transform:
    """Parse the raw, unexpanded `body`. `span` is where it is defined. Faults are data; nothing raises."""
    ending = _ENDING.search(body.text)
    end = ending.end() if ending else len(body)
    builder = _Builder(body_lines(body.slice(0, end)), version, kind, lifts=True)
    statements = builder.build()
    values = {each.keyword: each.value for each in builder.lifted}
    condition, problem = _condition(builder.lifted, version)
    requirements, universe = values.get(Keyword.REQUIREMENTS), values.get(Keyword.UNIVERSE)
    place = body.span() if span is None else span
    return Transform(
        name, place, statements, requirements, condition, universe, body.slice(end).strip(), problem
    )


def parse_included(lines: Iterable[Line], version: Version, kind: ScriptKind) -> list[TransformStatement]:
    """Parse the statements of an included file, from which no header line is lifted."""
    return _Builder((line for line in lines if not line.is_comment), version, kind, lifts=False).build()


def _condition(lifted: list[HeaderLine], version: Version) -> tuple[Node | None, TransformProblem | None]:
    """Return the tree of the last REQUIREMENTS, or the problem with the first that does not parse."""
    node = None
    for each in lifted:
        if each.keyword is Keyword.REQUIREMENTS:
            try:
                node = parse_if_known(each.value.text, version)
            except ParseError as error:
                is_macro = each.value.text.startswith("$", error.start)
                message = "macros are not expanded in them" if is_macro else error.message
                return None, TransformProblem(
                    TransformFault.INVALID_REQUIREMENTS,
                    Consequence.ROUTE_DROPPED,
                    f"REQUIREMENTS do not parse: {message}",
                    each.value.span(error.start, error.end),
                    "write the macro's value out" if is_macro else "",
                )
    return node, None


class _Builder:
    def __init__(self, lines: Iterable[Line], version: Version, kind: ScriptKind, lifts: bool) -> None:
        self.lifted: list[HeaderLine] = []
        self._lines = [parts.split_statement(line, version) for line in lines]
        self._last_index = {each.line.text.text: index for index, each in enumerate(self._lines)}
        self._version = version
        self._kind = kind
        self._lifts = lifts
        self._top: list[TransformStatement] = []
        self._open: list[IfBlock] = []

    def build(self) -> list[TransformStatement]:
        index = 0
        while index < len(self._lines):
            line = parts.without_leading_colon(self._lines[index], bool(self._open), self._version)
            if self._lift(self._lines[index]):
                pass
            elif line.kind in CONDITIONALS:
                self._branch(line)
            elif line.kind is StatementKind.BLOCK and not line.between:
                index = self._block(line, index)
            elif line.kind is not StatementKind.WARNING:
                self._add(self._simple(line))
            index += 1
        for conditional in self._open:
            self._unbalanced(conditional.line, "`if` has no `endif`")
        return self._top

    def _add(self, statement: TransformStatement) -> None:
        (self._open[-1].arms[-1].body if self._open else self._top).append(statement)

    def _lift(self, line: parts.Statement) -> bool:
        text = line.line.text
        match = _LIFTED.match(text.text) if self._lifts else None
        if match is not None:
            self.lifted.append(HeaderLine(text, Keyword(match[1].upper()), text.slice(match.end())))
            self._add(self.lifted[-1])
        return match is not None

    def _unbalanced(self, line: Traced, message: str) -> None:
        """Record an unbalanced `if` outside every conditional, since it counts in an untaken arm too."""
        self._top.append(fault(line, TransformFault.UNBALANCED, message))

    def _branch(self, line: parts.Statement) -> None:
        text, kind = line.line.text, line.kind
        if kind is StatementKind.IF and len(self._open) == MAX_NESTING:
            self._unbalanced(text, f"conditionals nest more than {MAX_NESTING} deep")
        elif kind is StatementKind.IF:
            conditional = IfBlock(text, [Arm(text, line.value, [])])
            self._add(conditional)
            self._open.append(conditional)
        elif not self._open:
            self._unbalanced(text, f"`{kind.value}` has no `if` before it")
        elif kind is StatementKind.ENDIF:
            self._open.pop()
        elif self._open[-1].arms[-1].condition is None:
            self._unbalanced(text, f"`{kind.value}` comes after `else`")
        else:
            self._open[-1].arms.append(Arm(text, line.value if kind is StatementKind.ELIF else None, []))

    def _block(self, opener: parts.Statement, index: int) -> int:
        """Take in the block that starts at `index`, and give the index of its last line."""
        line = opener.line.text
        is_closed = self._last_index.get(f"@{opener.value.text}", 0) > index
        end = parts.block_end(self._lines, index) if is_closed else None
        if end is None:
            message = f"the block has no closing `@{shorten(opener.value.text)}`"
            self._add(fault(line, TransformFault.UNCLOSED_BLOCK, message))
            return index
        inside = [each for each in self._lines[index + 1 : end + 1] if not self._lift(each)]
        self._add(Assignment(line, opener.name, parts.closed_block(opener, inside).value))
        return end

    def _simple(self, line: parts.Statement) -> TransformStatement:
        text, name = line.line.text, line.name
        if line.kind is StatementKind.INCLUDE:
            if behaves(self._version, "transforms-refuse-includes"):
                message = f"`include` is not allowed by HTCondor {self._version}"
                return fault(text, TransformFault.INVALID_INCLUDE, message, "put the file's lines here")
            return Include(text, line, self._kind)
        if line.kind is StatementKind.ERROR:
            return fault(
                text, TransformFault.ERROR_STATEMENT, f"`error : {shorten(line.value.text)}` is reached"
            )
        if line.kind is StatementKind.USE:
            return fault(text, TransformFault.UNKNOWN_KEYWORD, "`use` does not work in a transform")
        if line.kind is not StatementKind.ASSIGNMENT or line.between or line.operator == ":":
            return parse_command(text, self._version, self._kind)
        if name.text.lower() == "queue":
            message = "`queue` is a reserved word, and cannot be a variable"
            return fault(text, TransformFault.UNKNOWN_KEYWORD, message, "choose another name", name)
        if name.text.startswith(("+", "-")):
            value = line.value if name.text[0] == "+" else Traced()
            return Assignment(text, Traced.at(name.span(), f"MY.{name.text[1:]}"), value)
        appended = parts.appended_value(line, name.text) if line.operator.startswith("+") else None
        return Assignment(text, name, line.value, appended)
