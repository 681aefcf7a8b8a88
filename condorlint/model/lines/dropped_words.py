"""Words between a knob's name and its `=`, which HTCondor drops."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.switches import behaves
from condorlint.config.diagnosis import is_valid_name
from condorlint.config.statements import ASSIGNMENTS, Statement
from condorlint.model.lines.statements import checked_steps
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import has_hole

_APPEND = re.compile(r"\+(?:([,;|&*])\1?)?")
_SHELL_WORDS = ("export", "set", "setenv", "define", "declare", "let")


class UnsupportedAppend(NamedTuple):
    """`+=` in a version that reads it as `=`."""

    statement: Statement
    operator: Span
    meant: str  # as in `= $(NAME),`

    @property
    def repairs(self) -> list[Edit]:
        return [Edit(self.operator, f"{self.meant} ")]


class LineMeaning(Enum):
    """What a line with dropped words was meant to be."""

    KEYWORD = auto()  # `use ROLE = Execute`
    SHELL_ASSIGNMENT = auto()  # `export LOG = x`
    DEFAULT = auto()  # `A ?= 1`
    ONE_NAME = auto()  # `MAX JOBS_RUNNING = 5`
    REMARK = auto()


class DroppedWords(NamedTuple):
    statement: Statement
    meaning: LineMeaning
    repair: Edit

    @property
    def repairs(self) -> list[Edit]:
        return [self.repair]


@per_site
def unsupported_appends(site: Site) -> list[UnsupportedAppend]:
    if behaves(site.version, "plus-equals-appends"):
        return []
    found = []
    for statement in _assignments(site):
        if statement.operator == "=" and _APPEND.fullmatch(statement.between.text):
            span, separator = statement.between.span(), statement.between.text[1:]
            operator = span._replace(end=span.file.text.index("=", span.end) + 1)
            meant = f"= $({statement.name.text})" + (f" {separator}" if len(separator) > 1 else separator)
            found.append(UnsupportedAppend(statement, operator, meant))
    return found


@per_site
def dropped_words_in_names(site: Site) -> list[DroppedWords]:
    """Return the lines with dropped words, and those that set a knob called `use` or `include`."""
    found = []
    for statement in _assignments(site):
        dropped = statement.between.text
        is_keyword = statement.name.text in ("include", "use")  # INCLUDE is a real knob.
        if (dropped or is_keyword) and not has_hole(dropped) and not _APPEND.fullmatch(dropped):
            found.append(DroppedWords(statement, *_meaning(statement)))
    return found


def _assignments(site: Site) -> Iterator[Statement]:
    for step in checked_steps(site):
        statement = step.statement
        if statement.kind in ASSIGNMENTS and is_valid_name(statement.name.text):
            yield statement


def _meaning(statement: Statement) -> tuple[LineMeaning, Edit]:
    name, dropped = statement.name.text, statement.between.text
    if name.lower() in ("use", "include") and (statement.operator == "=" or not dropped):
        position = statement.line.text.text.index("=")
        return LineMeaning.KEYWORD, Edit(statement.line.text.span(position, position + 1), ":")
    both = statement.name.span().through(statement.between.span())
    joined = "_".join([name, *dropped.split()])
    if name.lower() in _SHELL_WORDS and is_valid_name(dropped):
        return LineMeaning.SHELL_ASSIGNMENT, Edit(both, dropped)
    if dropped == "?":
        return LineMeaning.DEFAULT, Edit(both, name)
    if is_valid_name(joined) and is_htcondors(joined):
        return LineMeaning.ONE_NAME, Edit(both, joined)
    return LineMeaning.REMARK, Edit(statement.span, "")
