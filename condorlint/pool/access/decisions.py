"""Why a client is admitted or refused."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.source.files import Span


class Ground(Enum):
    """The values are part of the JSON report."""

    ALLOW_ENTRY = "allow-entry"
    DENY_ENTRY = "deny-entry"
    NO_ENTRY = "no-entry"
    NO_LIST = "no-list"
    SCOPE = "scope"
    UNMAPPED = "unmapped"  # The job queue takes no identity in the domain `unmapped`.
    DEMANDS = "demands"  # One side requires what the other never does.
    NO_COMMON_METHOD = "no-common-method"
    METHOD_FAILED = "method-failed"
    UNUSABLE_LEVEL = "unusable-level"  # The daemon's own settings contradict each other.
    INVALID_SETTING = "invalid-setting"
    SESSION = "session"  # only in a log: the daemon found the session unfit for the level


class Decision(NamedTuple):
    ground: Ground
    text: str
    span: Span | None = None  # the line that decided
    knob: str | None = None
    entry: str | None = None
    list_level: str | None = None  # the level that the list is set for, which may be an inherited one
    implied_by: tuple[str, ...] = ()  # the higher levels that it comes through, the nearest first

    @property
    def summary(self) -> str:
        if not self.implied_by:
            return self.text
        return f"implied by {', and that by '.join(self.implied_by)}: {self.text}"


class AccessNote(NamedTuple):
    """Something that helps to understand a decision, such as the entry that nearly matches."""

    text: str
    span: Span | None = None
