"""Text that remembers where each piece was written and which macros brought it in."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from condorlint.source.files import NOWHERE, SourceFile, Span

ASCII_SPACE = " \t\n\r\f\v"
_WORD = re.compile(f"[^,{ASCII_SPACE}]+")


class Via(NamedTuple):
    """One reference that brought text in: `$(name)`, a macro function or a `use` line."""

    name: str
    span: Span


class Origin(NamedTuple):
    """Where text was written, and the references that led to it, outermost first."""

    span: Span
    via: tuple[Via, ...] = ()

    @property
    def trail(self) -> list[Span]:
        """The span of each reference and then of the text itself, where a user can edit them."""
        return [span for span in (*(step.span for step in self.via), self.span) if span.file.editable]


class Segment(NamedTuple):
    """A run of text with one origin.

    If it is as long as its span, each character maps to one in the file. Otherwise every part of it maps to
    the whole span.
    """

    start: int
    end: int
    span: Span
    via: tuple[Via, ...]

    def cut(self, start: int, end: int) -> Span:
        """Return the part of the span that the text from `start` to `end` came from."""
        own_start, own_end, span, _ = self
        file, first, last = span
        if last - first != own_end - own_start:
            return span
        return Span(
            file,
            first + start - own_start if start > own_start else first,
            last + end - own_end if end < own_end else last,
        )


class Traced:
    """An immutable string with origins. With no segments it is plain text, and cheap."""

    __slots__ = ("_starts", "segments", "text")

    def __init__(self, text: str = "", segments: tuple[Segment, ...] = ()) -> None:
        self.text = text
        self.segments = segments
        self._starts: list[int] | None = None

    @classmethod
    def at(cls, span: Span, text: str | None = None, via: tuple[Via, ...] = ()) -> Traced:
        """Return the text of `span`, or a different `text` that has `span` as its origin."""
        text = span.text if text is None else text
        return cls(text, (Segment(0, len(text), span, via),) if text else ())

    @classmethod
    def of_file(cls, file: SourceFile) -> Traced:
        return cls.at(file.whole)

    @classmethod
    def join(cls, parts: Iterable[Traced]) -> Traced:
        parts = [part for part in parts if part.text]
        if len(parts) == 1:
            return parts[0]
        segments: list[Segment] = []
        offset = 0
        for part in parts:
            segments += [Segment(a + offset, b + offset, span, via) for a, b, span, via in part.segments]
            offset += len(part.text)
        return cls("".join(part.text for part in parts), tuple(segments))

    def __len__(self) -> int:
        return len(self.text)

    def __repr__(self) -> str:
        return f"Traced({self.text!r})"

    def slice(self, start: int, end: int | None = None) -> Traced:
        size = len(self.text)
        if end is None or end > size:
            end = size
        if start == 0 and end == size:
            return self
        if (only := self._only_segment(start, end)) is not None:
            return Traced(self.text[start:end], (Segment(0, end - start, only.cut(start, end), only.via),))
        segments = tuple(
            Segment(
                max(each.start, start) - start, min(each.end, end) - start, each.cut(start, end), each.via
            )
            for each in self._overlapping(start, end)
        )
        return Traced(self.text[start:end], segments)

    def strip(self, chars: str = ASCII_SPACE) -> Traced:
        end = len(self.text.rstrip(chars))
        return self.slice(min(end, len(self.text) - len(self.text.lstrip(chars))), end)

    def words(self) -> list[Traced]:
        """Split the text at commas and white space, as HTCondor splits most lists."""
        return [self.slice(*match.span()) for match in _WORD.finditer(self.text)]

    def origin(self, start: int = 0, end: int | None = None) -> Origin | None:
        """Return where the text from `start` to `end` was written, or None if it has no origin.

        If the range comes from several definitions, the origin is in the innermost one that covers it all,
        and spans the `$(X)` references there. An empty range gives the point just after the character
        before it.
        """
        end = len(self.text) if end is None else min(end, len(self.text))
        if start >= end:
            return self._point(end)
        if (only := self._only_segment(start, end)) is not None:
            return Origin(only.cut(start, end), only.via)
        touched = list(self._overlapping(start, end))
        if len(touched) <= 1:
            return Origin(touched[0].cut(start, end), touched[0].via) if touched else None
        first, last = touched[0], touched[-1]
        depth = min(shared_depth(first.via, each.via) for each in touched)
        head, tail = (
            each.via[depth].span if len(each.via) > depth else each.cut(start, end) for each in (first, last)
        )
        head, tail = head.beside(tail)
        if head.file is tail.file and head.start <= tail.start:
            return Origin(head.through(tail), first.via[:depth])
        return Origin(head, first.via[:depth])

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Return the innermost place that a user can edit to change that text, else where it is written."""
        origin = self.origin(start, end)
        if origin is None:
            return NOWHERE
        return origin.span if origin.span.file.editable else (origin.trail or [origin.span])[-1]

    def _only_segment(self, start: int, end: int) -> Segment | None:
        """Return the segment of a text that has just one, as nearly every line has, if it holds the range."""
        segments = self.segments
        return (
            segments[0]
            if len(segments) == 1 and segments[0].start <= start < end <= segments[0].end
            else None
        )

    def _point(self, offset: int) -> Origin | None:
        near = self.origin(max(offset - 1, 0), max(offset, 1)) if self.text else None
        if near is None:
            return None
        at = near.span.end if offset else near.span.start
        return Origin(Span(near.span.file, at, at), near.via)

    def _overlapping(self, start: int, end: int) -> Iterator[Segment]:
        if start >= end:
            return
        index = 0
        if len(self.segments) > 8:
            if self._starts is None:
                self._starts = [segment.start for segment in self.segments]
            index = max(bisect_right(self._starts, start) - 1, 0)
        for position in range(index, len(self.segments)):
            segment = self.segments[position]
            if segment.start >= end:
                return
            if segment.end > start:
                yield segment


def shared_depth(left: tuple[Via, ...], right: tuple[Via, ...]) -> int:
    """Count the references at the start of two chains that are the same."""
    for depth, (one, other) in enumerate(zip(left, right)):
        if one != other:
            return depth
    return min(len(left), len(right))
