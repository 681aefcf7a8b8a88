"""One file's statements and comments, before any of them takes effect."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum
from functools import reduce
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.lines import Line, logical_lines
from condorlint.config.statements import Statement, split_statement
from condorlint.config.templating.languages import template_language
from condorlint.source.edits import Edit, edited
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced

_DUMP_HEADINGS = ("# Configuration from machine:", "# condor_config_val $CondorVersion:")
_DUMP_TRAILER = "\n# Contributing configuration file(s):"


class DocumentKind(Enum):
    CONFIGURATION = "configuration"
    TEMPLATE = "template"  # configuration with the tags of a language such as Jinja or ERB


class Document(NamedTuple):
    file: SourceFile
    kind: DocumentKind
    statements: list[Statement]  # one for each line; blocks are joined later, as they depend on conditionals
    comments: list[Line]

    @property
    def is_template(self) -> bool:
        return self.kind is DocumentKind.TEMPLATE

    @property
    def is_dump(self) -> bool:
        """Whether `condor_config_val -dump` or `-summary` wrote it. A template can be made from a dump."""
        return self.file.text.startswith(_DUMP_HEADINGS) or _DUMP_TRAILER in self.file.text


def parse_document(file: SourceFile, version: Version, edits: Sequence[Sequence[Edit]] = ()) -> Document:
    """Split a file into statements and comments, after making each round of `edits` in memory."""
    language = template_language(file)
    kind = DocumentKind.CONFIGURATION if language is None else DocumentKind.TEMPLATE
    document = Document(file, kind, [], [])
    for line in _lines(file, language, edits):
        if line.is_comment:
            document.comments.append(line)
        else:
            document.statements.append(split_statement(line, version))
    return document


def _lines(file: SourceFile, language: str | None, edits: Sequence[Sequence[Edit]]) -> Iterable[Line]:
    if language is None:
        return logical_lines(reduce(edited, edits, Traced.of_file(file)))
    from condorlint.config.templating.rendering import render

    text, branch_tags = render(file, language)
    lines = logical_lines(reduce(edited, edits, text))
    return (line._replace(is_tag=line.text.segments[0].span in branch_tags) for line in lines)
