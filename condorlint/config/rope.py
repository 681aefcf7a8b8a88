"""Text built by pasting values into values, kept as a tree until somebody needs it flat.

Pasting is then constant work, so a long chain of macros or of `A = $(A) more` lines stays linear.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from condorlint.source.traced import Segment, Traced, Via

_MAX_VIA = 32  # references remembered for one piece of text


class Paste(NamedTuple):
    """`value` standing where `host` has the reference to `name`."""

    name: str
    host: Traced
    start: int
    end: int
    value: Rope


class Rope:
    __slots__ = ("_flat", "parts", "pieces", "size")

    def __init__(self, parts: Iterable[Traced | Paste]) -> None:
        self.parts: list[Traced | Paste] = []
        self.size = 0
        self.pieces = 0
        self._flat: Traced | None = None
        for part in parts:
            size, pieces = (
                (len(part), 1) if isinstance(part, Traced) else (part.value.size, part.value.pieces + 1)
            )
            if size:
                self.parts.append(part)
                self.size += size
                self.pieces += pieces

    def flat(self) -> Traced:
        if self._flat is None:
            only = self.parts[0] if len(self.parts) == 1 else None
            self._flat = only if isinstance(only, Traced) else self._flatten()
        return self._flat

    def _flatten(self) -> Traced:
        texts: list[str] = []
        segments: list[Segment] = []
        offset = 0
        pending: list[tuple[Traced | Paste, tuple[Via, ...]]] = [(part, ()) for part in reversed(self.parts)]
        while pending:
            part, outer = pending.pop()
            if isinstance(part, Traced):
                segments += [
                    Segment(a + offset, b + offset, at, outer + via) for a, b, at, via in part.segments
                ]
                texts.append(part.text)
                offset += len(part.text)
                continue
            origin = part.host.origin(part.start, part.end) if len(outer) < _MAX_VIA else None
            if origin is not None:
                outer = (*outer, *origin.via, Via(part.name, origin.span))
            pending += [(inner, outer) for inner in reversed(part.value.parts)]
        return Traced("".join(texts), tuple(segments))


def standing_for(host: Traced, start: int, end: int, text: str) -> Traced:
    """`text`, with the origin of the part of `host` that it replaces."""
    origin = host.origin(start, end)
    return Traced(text) if origin is None else Traced.at(origin.span, text, origin.via)
