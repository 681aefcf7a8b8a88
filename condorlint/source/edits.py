"""Changes to the text of a file."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced


class Edit(NamedTuple):
    span: Span
    replacement: str  # line breaks are written as "\n" and take the file's own form


def edited(text: Traced, edits: Sequence[Edit]) -> Traced:
    """Return `text` with edits made to it. New text has the span that it replaces as its origin.

    The edits must not overlap. One that covers a template's tag replaces all that the tag printed.
    """
    grouped = by_file(edits)
    ends = {file: [edit.span.end for edit in own] for file, own in grouped.items()}
    text = _with_covered_tags(text, grouped, ends)
    parts = []
    after = None  # the end of the segment before, so that an insertion between two segments is made once
    for start, end, span, via in text.segments:
        maps_each_character = end - start == span.end - span.start
        settled = start
        for edit in islice(
            grouped.get(span.file, ()), bisect_left(ends.get(span.file, ()), span.start), None
        ):
            first, last = edit.span.start, edit.span.end
            if first > span.end:
                break
            is_insertion = first == last and (span.file, last) != after
            if not (is_insertion or (first < span.end and last > span.start)):
                continue
            if not maps_each_character and (span.start < first < span.end or span.start < last < span.end):
                continue
            cut = end if first == span.end else start + max(first - span.start, 0)
            parts.append(text.slice(settled, cut))
            if first >= span.start:
                parts.append(Traced.at(edit.span, edit.replacement, via))
            settled = end if last >= span.end else start + last - span.start
        parts.append(text.slice(settled, end))
        after = (span.file, span.end)
    return Traced.join(parts)


def _with_covered_tags(
    text: Traced, edits: Mapping[SourceFile, Sequence[Edit]], ends: Mapping[SourceFile, Sequence[int]]
) -> Traced:
    """Return `text` with each tag that an edit covers put back in place of what it printed."""

    def is_covered(tag: Span) -> bool:
        index = bisect_left(ends.get(tag.file, ()), tag.end)
        return any(edit.span.contains(tag) for edit in edits.get(tag.file, ())[index : index + 1])

    if not any(segment.span.file.tag for segment in text.segments):
        return text
    parts, before = [], None
    for start, end, span, _ in text.segments:
        tag = next(filter(is_covered, span.outwards[:0:-1]), None)
        if tag is None or tag != before:
            parts.append(text.slice(start, end) if tag is None else Traced.at(tag))
        before = tag
    return Traced.join(parts)


def by_file(edits: Iterable[Edit]) -> dict[SourceFile, list[Edit]]:
    """Return each file's edits in order. Of two that overlap, the one that starts later is left out."""
    found: dict[SourceFile, list[Edit]] = {}
    for edit in sorted(dict.fromkeys(edits), key=lambda each: (each.span.start, each.span.end)):
        kept = found.setdefault(edit.span.file, [])
        if not kept or kept[-1].span.end <= edit.span.start:
            kept.append(edit)
    return found
