"""Making up a principal that the pattern of a map's line matches."""

from __future__ import annotations

from condorlint.classad.solver.regular import (
    ANY_BYTE,
    Alternatives,
    Anchor,
    Regular,
    Repeat,
    most_readable,
    read_pattern,
)
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.strings import from_bytes, to_bytes

FILLER = "alice"  # stands for the text that a pattern leaves open
_MAX_PATTERN_CHARS = 2_000  # Longer ones are only matched, and not analysed.
_MAX_EXAMPLE_BYTES = 4_000


def example_of(pattern: str) -> str:
    """Return text that `pattern` probably matches, with a name wherever it leaves one open."""
    regular = as_regular(pattern.removeprefix("(?i)"), False)[0]
    return from_bytes(with_deep_stack(lambda: _example(regular)))


def as_regular(pattern: str, caseless: bool) -> tuple[Regular, bool]:
    """Like `read_pattern`, within the bounds on its length and depth."""
    if len(pattern) > _MAX_PATTERN_CHARS:
        return Anchor.START, False
    return with_deep_stack(lambda: read_pattern(to_bytes(pattern), caseless))


def _example(pattern: Regular) -> bytes:
    if isinstance(pattern, Anchor):
        return b""
    if isinstance(pattern, int):
        if not pattern & (pattern - 1):
            return bytes([max(pattern.bit_length() - 1, 1)])
        return b"." if pattern == ANY_BYTE else bytes([most_readable(pattern)])
    if isinstance(pattern, Alternatives):
        return _example(pattern.parts[0])
    if not isinstance(pattern, Repeat):
        return b"".join(map(_example, pattern.parts))[:_MAX_EXAMPLE_BYTES]
    part, filler = pattern.part, FILLER.encode()
    if isinstance(part, int) and pattern.most is None and all(part >> byte & 1 for byte in filler):
        return filler.ljust(min(pattern.least, _MAX_EXAMPLE_BYTES), b"a")
    once = _example(part)
    return once * min(pattern.least, _MAX_EXAMPLE_BYTES // (len(once) or 1))
