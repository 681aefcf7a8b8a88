"""What a rule reports."""

from __future__ import annotations

import posixpath
from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import has_hole


class Severity(IntEnum):
    INFO = 1
    WARNING = 2  # it very probably does not do what was meant
    ERROR = 3  # HTCondor refuses, aborts or drops it

    @property
    def word(self) -> str:
        return self.name.lower()


class Confidence(IntEnum):
    """How sure a finding is that the text is a mistake. It limits the severity."""

    LOW = 1  # the text may well be meant, or something out of view may make it right
    MEDIUM = 2  # a guess at what was meant, and very probably right
    HIGH = 3  # it follows from how HTCondor reads the files

    @property
    def word(self) -> str:
        return self.name.lower()

    @property
    def highest_severity(self) -> Severity:
        return Severity(self.value)


class Label(NamedTuple):
    span: Span
    message: str = ""


class Fix(NamedTuple):
    title: str
    edits: Sequence[Edit]
    is_safe: bool = False  # HTCondor behaves exactly as before. A rule claims this, and `safety` proves it.

    @property
    def is_known(self) -> bool:
        """Whether all of the new text is known, so that it can be written to a file."""
        return not any(has_hole(edit.replacement) for edit in self.edits)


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
    severity: Severity | None = None  # how much harm it does, if not what the rule says
    confidence: Confidence | None = None  # if not what the rule says
    habit: str = ""  # the same for repeats of one slip; by default, those with the same marked text and help


class Diagnostic(NamedTuple):
    """A finding as it is reported."""

    rule: str
    severity: Severity
    confidence: Confidence
    finding: Finding
    sites: tuple[str, ...] = ()  # the sites from the settings that have it
    tree_path: str = ""  # the file from the top of its tree, the same from any current folder
    subject: str = ""  # the first word of its statement: the knob, mostly
    fingerprint: str = ""
    occurrences: tuple[Diagnostic, ...] = ()  # if it stands for a habit: each of them, the first included

    tree: str = ""  # the real path of its site's tree

    @property
    def span(self) -> Span:
        return self.finding.at.span

    def repository_path(self, span: Span) -> str:
        """Return the path of a span's file from the top of the tree, with symbolic links resolved."""
        real_path = span.file.real_path
        return span.path if real_path is None else posixpath.relpath(real_path, self.tree)
