"""Text built by pasting values into values, kept as a tree until somebody needs it flat.

Pasting is then constant work, so a long chain of macros or of `A = $(A) more` lines stays linear.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from condorlint.source.traced import Segment, Traced, Via

_MAX_VIA = 32  # references remembered for one piece of text
_LARGE_CHARS = 8_000
_LONG_WALK = 32
_CHARS_KEPT_PER_STEP = 500


class Paste(NamedTuple):
    """A knob's `value`, in place of the reference to `name` that `host` has from `start` to `end`."""

    name: str
    host: Traced
    start: int
    end: int
    value: Rope


class Rope:
    __slots__ = ("_flat", "_text", "parts", "pieces", "size")

    def __init__(self, parts: Iterable[Traced | Paste]) -> None:
        self.parts: list[Traced | Paste] = []
        self.size = 0
        self.pieces = 0
        self._flat: Traced | None = None
        self._text: str | None = None  # cached only if joining the parts takes many steps
        for part in parts:
            size, pieces = (
                (len(part), 1) if isinstance(part, Traced) else (part.value.size, part.value.pieces + 1)
            )
            if size:
                self.parts.append(part)
                self.size += size
                self.pieces += pieces

    @property
    def is_large(self) -> bool:
        """Whether the flat text is too long to cache. A chain of macros would keep a copy for each link."""
        return self.size > _LARGE_CHARS

    def flat(self) -> Traced:
        if self._flat is None:
            if len(self.parts) == 1 and isinstance(self.parts[0], Traced):
                self._flat = self.parts[0]
            elif self.is_large:
                return _recently_flattened(self)
            else:
                self._flat = _Flattened(self)
        return self._flat

    def _joined(self) -> str:
        texts: list[str] = []
        walks = [(self, iter(self.parts), 0, 0)]
        steps = 0  # what a later walk would take, given the texts that this one caches
        while walks:
            rope, parts, first, steps_before = walks[-1]
            part = next(parts, None)
            steps += 1
            if part is None:
                walks.pop()
                if steps - steps_before > _LONG_WALK + rope.size // _CHARS_KEPT_PER_STEP:
                    rope._text = "".join(texts[first:])
                    texts[first:], steps = [rope._text], steps_before
            elif isinstance(part, Traced):
                texts.append(part.text)
            elif part.value._text is not None:
                texts.append(part.value._text)
            else:
                walks.append((part.value, iter(part.value.parts), len(texts), steps))
        return "".join(texts)

    def _segments(self) -> Iterator[Segment]:
        offset = 0
        pending: list[tuple[Traced | Paste, tuple[Via, ...]]] = [(part, ()) for part in reversed(self.parts)]
        while pending:
            part, outer = pending.pop()
            if isinstance(part, Traced):
                for start, end, span, via in part.segments:
                    yield Segment(start + offset, end + offset, span, outer + via)
                offset += len(part.text)
                continue
            origin = part.host.origin(part.start, part.end) if len(outer) < _MAX_VIA else None
            if origin is not None:
                outer = (*outer, *origin.via, Via(part.name, origin.span))
            pending += [(inner, outer) for inner in reversed(part.value.parts)]


class _Flattened(Traced):
    """A rope's text. Its origins are worked out when first asked for, which for most values is never."""

    __slots__ = ("_rope",)

    def __init__(self, rope: Rope) -> None:
        super().__init__(rope._joined())
        del self.segments
        self._rope = rope

    def __getattr__(self, name: str) -> tuple[Segment, ...]:
        if name != "segments":
            raise AttributeError(name)
        self.segments = tuple(self._rope._segments())
        return self.segments


_recently_flattened = lru_cache(maxsize=16)(_Flattened)


def standing_for(host: Traced, start: int, end: int, text: str) -> Traced:
    """Return `text` with the origin of the part of `host` that it replaces."""
    origin = host.origin(start, end)
    return Traced(text) if origin is None else Traced.at(origin.span, text, origin.via)
