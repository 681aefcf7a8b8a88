"""Turning expanded text back into what was written: its macros, and the tags of a template.

Macros stay written out in REQUIREMENTS, which expands none.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from condorlint.catalog.routing import route_variables
from condorlint.config.configuration import Config
from condorlint.config.macros import Macro, scan
from condorlint.source.files import Span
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
    """Yield the text from `start` to `end` as written `depth` macros down. Macros need a `config`."""

    def source_of(segment: Segment) -> Via | Segment:
        return segment.via[depth] if depth < len(segment.via) else segment

    before: Span | None = None
    for source, group in groupby(segments, source_of):
        run, span = list(group), source.span.outermost
        first, last = run[0].start, run[-1].end
        own = text.text[first:last]
        yield text.text[start:first]
        if config is not None and before is not None and start == first:
            yield _empty_macros(before, span)
        if isinstance(source, Segment):
            if not _is_a_tag(source, own) or (config is None and span.text.startswith("$")):
                yield own
            elif span != before:
                yield span.text
        elif config is not None and _stands_for(source, own, config):
            yield source.span.text
        else:
            yield from _pieces(text, run, depth + 1, first, last, config)
        start, before = last, span
    yield text.text[start:end]


def _empty_macros(before: Span, after: Span) -> str:
    """Return the references between two spans. They expanded to nothing, and so left no trace."""
    gap = after.file.text[before.end : after.start] if before.file is after.file else ""
    return gap if _ONLY_MACROS.fullmatch(gap) else ""


def _is_a_tag(segment: Segment, text: str) -> bool:
    span = segment.span
    return span.file.tag is not None or (has_hole(text) and span.file.editable)


def _stands_for(via: Via, value: str, config: Config) -> bool:
    written = via.span.text
    macro = next(scan(written), None)
    if not isinstance(macro, Macro) or (macro.start, macro.end) != (0, len(written)):
        return False
    # In a route, a variable hides the knob of the same name.
    is_hidden = macro.name.upper() in route_variables()
    return not is_hidden and config.expander.expand(Traced(written)).value.text == value
