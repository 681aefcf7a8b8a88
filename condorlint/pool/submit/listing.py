"""The names in JOB_TRANSFORM_NAMES and SUBMIT_REQUIREMENT_NAMES, and why the schedd may pass one over."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.files import Span


class ListOmission(Enum):
    UNDEFINED = "it is not defined"
    UNKNOWN = "its text is not known here"  # It may well work on the host.
    UNPARSABLE = "it does not parse"
    REMOVED_SYNTAX = "this version no longer reads the bracketed syntax"


class IgnoredItem(NamedTuple):
    """Why the schedd ignores a listed name. It logs one line, and carries on without that item."""

    omission: ListOmission
    span: Span
    detail: str = ""

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.omission.value, self.detail)))
