"""Turning expanded text back into what was written: its macros, and the tags of a template."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from condorlint.catalog.routing import route_variables
from condorlint.config.configuration import Config
from condorlint.config.macros import Macro, scan
from condorlint.source.holes import has_hole
from condorlint.source.traced import Segment, Traced, Via

_ONLY_MACROS = re.compile(r"(?:\$\(\w+\))+")


def with_macros(text: Traced, config: Config) -> str:
    """Return `text` with a reference in place of each macro whose value it still holds whole."""
    return "".join(_pieces(text, text.segments, 0, 0, len(text), config))


def without_macros(text: Traced) -> str:
    """Return `text` with only the tags of a template put back."""
    return "".join(_pieces(text, text.segments, 0, 0, len(text), None))


def _pieces(
    text: Traced, segments: Sequence[Segment], depth: int, start: int, end: int, config: Config | None
) -> Iterator[str]:
    def reference_of(segment: Segment) -> Via | None:
        return segment.via[depth] if depth < len(segment.via) else None

    for via, group in groupby(segments, reference_of):
        run = list(group)
        first, last = run[0].start, run[-1].end
        yield text.text[start:first]
        if via is None:
            yield from _as_written(text, run, keeps_empty_macros=config is not None)
        elif config is not None and _stands_for(via, text.text[first:last], config):
            yield via.span.text
        else:
            yield from _pieces(text, run, depth + 1, first, last, config)
        start = last
    yield text.text[start:end]


def _stands_for(via: Via, value: str, config: Config) -> bool:
    written = via.span.text
    macro = next(scan(written), None)
    if not isinstance(macro, Macro) or (macro.start, macro.end) != (0, len(written)):
        return False
    # In a route, a variable hides the knob of the same name.
    is_hidden = macro.name.upper() in route_variables()
    return not is_hidden and config.expander.expand(Traced(written)).value.text == value


def _as_written(text: Traced, run: Sequence[Segment], keeps_empty_macros: bool) -> Iterator[str]:
    before = None
    for segment in run:
        own, span = text.text[segment.start : segment.end], segment.span.outermost
        if before is not None:
            earlier = before.span.outermost
            gap = span.file.text[earlier.end : span.start] if earlier.file is span.file else ""
            is_adjacent = before.end == segment.start
            yield gap if keeps_empty_macros and is_adjacent and _ONLY_MACROS.fullmatch(gap) else ""
            yield text.text[before.end : segment.start]
        is_tag = segment.span.file.tag is not None or (has_hole(own) and span.file.editable)
        if not is_tag or (not keeps_empty_macros and span.text.startswith("$")):
            yield own
        elif before is None or before.span.outermost != span:
            yield span.text
        before = segment
