"""Line breaks and continuations that are lost or stray."""

from __future__ import annotations

import re
from typing import NamedTuple, Union

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.statements import Statement, StatementKind
from condorlint.model.lines.merges import (
    Merge,
    backslash_at,
    holds_pairs,
    is_open_ended,
    joints_in_value,
    merges_in,
)
from condorlint.model.lines.statements import checked_steps, unreadable_lines
from condorlint.model.lines.text import outside_strings
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import has_hole

_GOES_ON = (*',(){}?:+*<>!"', "&&", "||", "$(")
_LONGEST_WORD = 200


class MergedLines(NamedTuple):
    """The statements that one statement swallows."""

    merges: list[Merge]

    @property
    def repairs(self) -> list[Edit]:
        return [each.repair for each in self.merges]


class GluedWords(NamedTuple):
    """A `\\` with no space before it. The next line's indent is dropped, so two words become one."""

    statement: Statement
    backslash: Span
    word: str

    @property
    def repairs(self) -> list[Edit]:
        return [Edit(self.backslash, " \\")]


class LostBackslash(NamedTuple):
    """A line that is meant to continue the one above it."""

    statement: Statement
    rest: Statement
    is_refused: bool  # HTCondor cannot read `rest`; else it takes it for an assignment
    comment: Span | None  # from a `\\` that is there to the end of the comment after it

    @property
    def end(self) -> Span:
        return self.statement.span._replace(start=self.statement.span.end)

    @property
    def repairs(self) -> list[Edit]:
        return [Edit(self.comment, "\\") if self.comment else Edit(self.end, " \\")]


class LoneReturns(NamedTuple):
    """The carriage returns of a file that have no line feed after them."""

    spans: list[Span]

    @property
    def repairs(self) -> list[Edit]:
        return [Edit(span, "\n") for span in self.spans]


BrokenLine = Union[MergedLines, GluedWords, LostBackslash, LoneReturns]


@per_site
def broken_lines(site: Site) -> list[BrokenLine]:
    found: list[BrokenLine | None] = []
    statements = [step.statement for step in checked_steps(site)]
    for statement, following in zip(statements, [*statements[1:], None]):
        merges = merges_in(site, statement)
        found.append(MergedLines(merges) if merges else _glued_words(statement))
        if (
            statement.kind is StatementKind.ASSIGNMENT
            and following
            and _continues(site, statement, following)
        ):
            found.append(
                LostBackslash(
                    statement, following, _is_refused(site, following), _comment_after_backslash(statement)
                )
            )
    for file in site.config.files:
        if "\r" in file.judged_text and (lone := list(re.finditer(r"\r(?=\S)", file.text))):
            found.append(LoneReturns([Span(file, *each.span()) for each in lone]))
    return list(filter(None, found))


def _glued_words(statement: Statement) -> GluedWords | None:
    if statement.kind is not StatementKind.ASSIGNMENT or not statement.line.joints:
        return None
    line = statement.line.text
    text = outside_strings(line.text)
    for joint in joints_in_value(statement):
        if text[joint - 1 : joint + 1].isalnum() and _is_after_indent(line.span(joint, joint + 1)):
            left = re.split(r"[\s,]", text[max(joint - _LONGEST_WORD, 0) : joint])[-1]
            right = re.split(r"[\s,]", text[joint : joint + _LONGEST_WORD])[0]
            return GluedWords(statement, backslash_at(statement, joint), left + right)
    return None


def _is_after_indent(span: Span) -> bool:
    """Return whether a line's text is indented. The indentation of a variable's value is its file's."""
    return span.outermost.column > 1


def _continues(site: Site, statement: Statement, rest: Statement) -> bool:
    """Return whether `rest` is the second half of `statement`."""
    is_no_statement = _is_refused(site, rest) or _is_a_comparison(rest)
    if not (is_no_statement or _is_one_more_pair(statement, rest)) or has_hole(rest.name.text):
        return False
    is_next = rest.span.file is statement.span.file and rest.span.line == statement.span.end_line + 1
    if not is_next or statement.line.ending_comment or _is_refused(site, statement):
        return False
    return (
        _is_unfinished(statement) or rest.line.text.text.startswith(_GOES_ON) or _is_indented(rest, statement)
    )


def _is_refused(site: Site, statement: Statement) -> bool:
    refused = unreadable_lines(site)
    return bool(refused) and (statement.span.file, statement.span.line) in refused


def _is_a_comparison(rest: Statement) -> bool:
    """Return whether the line is like `A == b` or `A <= b`, which HTCondor reads as an assignment to A."""
    return rest.kind is StatementKind.ASSIGNMENT and (
        rest.value.text.startswith(("=", "?=", "!=")) or rest.between.text.endswith(("<", ">", "!"))
    )


def _is_one_more_pair(statement: Statement, rest: Statement) -> bool:
    """Return whether `rest` is one more `name=value` of the slot type or environment in `statement`."""
    value = statement.value.text
    if rest.kind is not StatementKind.ASSIGNMENT or "=" not in value:
        return False
    if value.startswith('"') and value.count('"') == 1:
        return rest.value.text.endswith('"') and rest.value.text.count('"') == 1
    is_list_of_pairs = value.endswith(",") and holds_pairs(statement.name.text)
    is_a_knob = "_" in rest.name.text and is_htcondors(rest.name.text)
    return is_list_of_pairs and _is_indented(rest, statement) and not is_a_knob


def _is_unfinished(statement: Statement) -> bool:
    value = statement.value.text
    is_unclosed = value.count("(") > value.count(")") or value.count('"') == 1
    return not value or is_open_ended(value) or is_unclosed or bool(_comment_after_backslash(statement))


def _is_indented(rest: Statement, statement: Statement) -> bool:
    if isinstance(rest.span.file, EmbeddedFile) and rest.span.end in rest.span.file.block.stray_tag_ends:
        return False
    return rest.span.column > statement.span.column and not rest.line.is_untrimmed


def _comment_after_backslash(statement: Statement) -> Span | None:
    found = re.search(r"\\\s+#", outside_strings(statement.value.text))
    return None if found is None else statement.value.span(found.start())
