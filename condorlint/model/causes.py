"""Why a value is broken.

One mistake, such as a comment after a value, can make several things wrong. Each cause is found in the
text, and repaired in memory. The rule that owns the cause reports it, and every other rule judges the site
as it is after the repair. So a symptom is hidden exactly when repairing the cause makes it go away.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum, auto
from itertools import accumulate, chain
from typing import Protocol

from condorlint.model.expressions.quotes import macros_quoted_twice, unquoted_values
from condorlint.model.expressions.versions import unit_suffixes
from condorlint.model.lines.breaks import broken_lines
from condorlint.model.lines.characters import pasted_characters
from condorlint.model.lines.comments import ending_comments, trailing_comments
from condorlint.model.lines.dropped_words import dropped_words_in_names, unsupported_appends
from condorlint.model.macros.failures import failed_functions
from condorlint.model.macros.in_scripts import empty_script_macros
from condorlint.model.macros.malformed import malformed_references
from condorlint.model.macros.removed import removed_macros
from condorlint.model.macros.undefined import undefined_macros
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import SourceFile, Span


class Cause(IntEnum):
    """In order: each is looked for once those before it are repaired."""

    COMMENT_IN_CONTINUATION = auto()
    BROKEN_LINE = auto()
    TRAILING_COMMENT = auto()
    PASTED_CHARACTER = auto()
    UNSUPPORTED_APPEND = auto()
    DROPPED_WORDS = auto()
    FAILED_FUNCTION = auto()
    MALFORMED_REFERENCE = auto()
    REMOVED_MACRO = auto()
    EMPTY_TRANSFORM_MACRO = auto()
    UNDEFINED_MACRO = auto()
    UNIT_SUFFIX = auto()
    DOUBLED_QUOTES = auto()
    MISSING_QUOTES = auto()


_IN_ORDER = tuple(Cause)  # Every rule goes through them, and an enum is slow to iterate.
ALL_CAUSES = frozenset(Cause)
FIRST_IN_A_VALUE = Cause.FAILED_FUNCTION  # Those before it are in how lines are written.
# These spoil one value, and no other line.
HARMLESS_IF_UNREAD = frozenset(
    {Cause.TRAILING_COMMENT, Cause.PASTED_CHARACTER, *(each for each in Cause if each >= FIRST_IN_A_VALUE)}
)


class Flaw(Protocol):
    """One instance of a cause."""

    @property
    def repairs(self) -> Sequence[Edit]:
        """Return the edits that give what was meant, with a hole where that is not known."""


_FINDERS: dict[Cause, Callable[[Site], Iterable[Flaw]]] = {
    Cause.COMMENT_IN_CONTINUATION: ending_comments,
    Cause.BROKEN_LINE: broken_lines,
    Cause.TRAILING_COMMENT: trailing_comments,
    Cause.PASTED_CHARACTER: pasted_characters,
    Cause.UNSUPPORTED_APPEND: unsupported_appends,
    Cause.DROPPED_WORDS: dropped_words_in_names,
    Cause.FAILED_FUNCTION: failed_functions,
    Cause.MALFORMED_REFERENCE: malformed_references,
    Cause.REMOVED_MACRO: removed_macros,
    Cause.EMPTY_TRANSFORM_MACRO: empty_script_macros,
    Cause.UNDEFINED_MACRO: undefined_macros,
    Cause.UNIT_SUFFIX: unit_suffixes,
    Cause.DOUBLED_QUOTES: macros_quoted_twice,
    Cause.MISSING_QUOTES: unquoted_values,
}


def repaired(site: Site, causes: frozenset[Cause] = ALL_CAUSES, before: Cause | None = None) -> Site:
    """Return the site with these causes repaired, up to the one that `before` names.

    Without any such flaw it is the same object, so a correct site is loaded once.
    """
    for cause in _IN_ORDER:
        if cause is before:
            break
        if cause in causes:
            if cause not in site.analyses:
                site.analyses[cause] = _without(cause, site)
            site = site.analyses[cause]
    return site


def is_repaired(site: Site, span: Span) -> bool:
    """Return whether the text at `span` is one that a repair has replaced."""
    starts, ends = _replaced(site).get(span.file, ([], []))
    index = bisect_right(starts, span.start) - 1
    if index >= 0 and span.start < ends[index] and span.end <= ends[index]:
        return True
    return span.file.tag is not None and is_repaired(site, span.file.tag)


def _without(cause: Cause, site: Site) -> Site:
    edits = [edit for flaw in _FINDERS[cause](site) for edit in flaw.repairs if edit.span.file.editable]
    if not edits:
        return site
    twin = site.edited(edits)
    # A hole in the name of a file would turn a whole configuration into a part of one.
    hides_a_file = cause >= FIRST_IN_A_VALUE and len(twin.config.unread) > len(site.config.unread)
    return site if hides_a_file else twin


@per_site
def _replaced(site: Site) -> dict[SourceFile, tuple[list[int], list[int]]]:
    """Return where each replaced stretch starts, and how far it and those before it reach."""
    spans: dict[SourceFile, list[tuple[int, int]]] = {}
    for file, edits in chain.from_iterable(each.items() for each in site.edits):
        spans.setdefault(file, []).extend((edit.span.start, edit.span.end) for edit in edits)
    ordered = {file: sorted(found) for file, found in spans.items()}
    return {
        file: ([start for start, _ in found], list(accumulate((end for _, end in found), max)))
        for file, found in ordered.items()
    }
