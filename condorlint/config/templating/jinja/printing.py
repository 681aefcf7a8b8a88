"""The text that an output tag prints, and where each part of it was written."""

from __future__ import annotations

import datetime
from collections.abc import Sequence
from typing import Any

from jinja2 import Undefined

from condorlint.config.templating.jinja.values import (
    NotKnownError,
    Part,
    PlacedText,
    UnknownValue,
    parts_of,
    placed,
    span_of,
    spelt,
    text_of,
)
from condorlint.source.files import NOWHERE, PrintedFile, SourceFile, Span
from condorlint.source.traced import Segment, Traced

# The values that an expression read, each with the place of its variable or key, if it has one.
Reads = Sequence[tuple[Any, "Span | None"]]
_DATA = (str, int, float, list, tuple, dict, datetime.date)


def with_origin(value: Any, reads: Reads) -> Any:
    """Return a computed text or number with an origin: the text that it was cut from, or what was read."""
    if type(value) is str and value:
        for whole, _ in reads:
            if isinstance(whole, PlacedText) and whole._parts and (start := whole.find(value)) >= 0:
                text = Traced.join(part.text for part in whole._parts)
                return text_of([Part(text.slice(start, start + len(value)))])
    source = _main_source(reads)
    return value if source is None else placed(value, source)


def _main_source(reads: Reads) -> Span | None:
    """Return the place of the first plain value that was read, or else of the innermost list or table."""
    places = [(value, span_of(value) or span) for value, span in reads]
    scalars = (span for value, span in places if not isinstance(value, (list, dict)))
    return next(filter(None, (*scalars, *(span for _, span in reversed(places)))), None)


def printed_parts(value: Any, reads: Reads, tag: Span) -> list[Part] | None:
    """Return what `tag` prints for a value, or None if that is not known."""
    if value is None or type(value) is Undefined:  # The second is an inline `if` with no `else`.
        return []
    if not (isinstance(value, _DATA) or (isinstance(value, UnknownValue) and parts_of(value))):
        return None
    try:
        parts = spelt(with_origin(value, reads))
    except (NotKnownError, ValueError):  # an unknown item in a list, or an integer too long to print
        return None
    printing = _Printing(tag, _main_source(reads) or tag)
    return [printing.part(part) for part in parts]


class _Printing:
    """One time that a tag prints. It moves spans into files of their own, which know the tag."""

    def __init__(self, tag: Span, source: Span) -> None:
        self._tag = tag
        self._source = source  # of text that has no origin
        self._files: dict[SourceFile, PrintedFile] = {}

    def part(self, part: Part) -> Part:
        text = part.text
        if part.tag is not None and text.span() == NOWHERE:
            return Part(Traced.at(self._tag), part.tag)
        segments = (
            Segment(start, end, self._moved(self._source if span == NOWHERE else span), via)
            for start, end, span, via in text.segments
        )
        return Part(Traced(text.text, tuple(segments)), part.tag)

    def _moved(self, span: Span) -> Span:
        file = span.file
        if file not in self._files:
            self._files[file] = PrintedFile(file, self._tag if file.tag is None else self._moved(file.tag))
        return span._replace(file=self._files[file])
