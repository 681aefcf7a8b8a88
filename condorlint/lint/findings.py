"""What a rule reports."""

from __future__ import annotations

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from condorlint.source.files import Span


class Severity(IntEnum):
    INFO = 1
    WARNING = 2  # it very probably does not do what was meant
    ERROR = 3  # HTCondor refuses, aborts or drops it

    @property
    def word(self) -> str:
        return self.name.lower()


class Label(NamedTuple):
    span: Span
    message: str = ""


class Edit(NamedTuple):
    span: Span
    replacement: str  # line breaks are written as "\n" and take the file's own form


class Fix(NamedTuple):
    title: str
    edits: Sequence[Edit]
    is_safe: bool = False  # HTCondor behaves exactly as before


def replacing(span: Span, replacement: str, *, is_safe: bool = False) -> Fix:
    return Fix(f"write `{replacement}`", (Edit(span, replacement),), is_safe)


class Finding(NamedTuple):
    """`message` names the knob and the cause, and stands alone. `at` is the text to edit."""

    message: str
    at: Label
    related: Sequence[Label] = ()
    expands_to: str = ""
    effect: str = ""  # on the pool
    help: str = ""  # the way out
    fix: Fix | None = None
    severity: Severity | None = None  # None for the rule's own


class Diagnostic(NamedTuple):
    """A finding as it is reported."""

    rule: str
    severity: Severity
    finding: Finding
    sites: tuple[str, ...] = ()  # the sites from the settings that have it
    tree_path: str = ""  # the file from the top of its tree, the same from any current folder
    subject: str = ""  # the first word of its statement: the knob, mostly
    fingerprint: str = ""

    @property
    def span(self) -> Span:
        return self.finding.at.span
