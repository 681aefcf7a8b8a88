"""What a migration leaves for the administrator to read or to do."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.files import Span

GIVE_THE_OLD_VERSION = "give the version that last read it with --htcondor-version"


class NoteKind(Enum):
    NOT_MIGRATED = "not migrated"
    REVIEW = "review"
    INERT = "never worked"
    RENAMED = "renamed"
    WRITTEN_OUT = "written out"


class MigrationNote(NamedTuple):
    kind: NoteKind
    message: str
    span: Span


class UnconvertibleError(Exception):
    """Old syntax that cannot be rewritten from what is in view."""

    def __init__(self, message: str, span: Span) -> None:
        super().__init__(message)
        self.note = MigrationNote(NoteKind.NOT_MIGRATED, message, span)
