"""One file's statements and comments, before any of them takes effect."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.config.lines import Line, logical_lines
from condorlint.config.statements import Statement, split_statement
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced

_DUMP_HEADINGS = ("# Configuration from machine:", "# condor_config_val $CondorVersion:")


class Document(NamedTuple):
    file: SourceFile
    statements: list[Statement]  # a line each: blocks depend on conditionals, so they are not yet joined
    comments: list[Line]

    @property
    def is_dump(self) -> bool:
        """Whether `condor_config_val -dump` or `-summary` wrote it."""
        return self.file.text.startswith(_DUMP_HEADINGS)


def parse_document(file: SourceFile, version: Version) -> Document:
    document = Document(file, [], [])
    for line in logical_lines(Traced.of_file(file)):
        if line.is_comment:
            document.comments.append(line)
        else:
            document.statements.append(split_statement(line, version))
    return document
