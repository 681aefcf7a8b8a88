"""One file's statements and comments, before any of them takes effect."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.lines import Line, logical_lines
from condorlint.config.statements import Statement, split_statement
from condorlint.config.templating.languages import template_language
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced

_DUMP_HEADINGS = ("# Configuration from machine:", "# condor_config_val $CondorVersion:")
_DUMP_TRAILER = "\n# Contributing configuration file(s):"


class Document(NamedTuple):
    file: SourceFile
    statements: list[Statement]  # a line each: blocks depend on conditionals, so they are not yet joined
    comments: list[Line]
    language: str | None = None  # the template language that it is written in

    @property
    def is_template(self) -> bool:
        return self.language is not None

    @property
    def is_dump(self) -> bool:
        """Whether `condor_config_val -dump` or `-summary` wrote it."""
        return self.file.text.startswith(_DUMP_HEADINGS) or _DUMP_TRAILER in self.file.text


def parse_document(file: SourceFile, version: Version) -> Document:
    document = Document(file, [], [], template_language(file))
    for line in _lines(file, document.language):
        if line.is_comment:
            document.comments.append(line)
        else:
            document.statements.append(split_statement(line, version))
    return document


def _lines(file: SourceFile, language: str | None) -> Iterable[Line]:
    if language is None:
        return logical_lines(Traced.of_file(file))
    from condorlint.config.templating.rendering import render

    text, branch_tags = render(file, language)
    return (line._replace(is_tag=line.text.segments[0].span in branch_tags) for line in logical_lines(text))
