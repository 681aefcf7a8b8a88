"""The principals that one line of a map matches."""

from __future__ import annotations

import re
import string
from functools import cached_property

from condorlint.classad.map_files.parser import MapEntry
from condorlint.classad.map_files.table import substituted
from condorlint.classad.patterns import compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.solver.regular import ANY_BYTE, Alternatives, Anchor, Regular, Repeat, read_pattern
from condorlint.classad.stack import with_deep_stack
from condorlint.classad.strings import from_bytes, to_bytes
from condorlint.source.errors import LimitError

FILLER = "alice"  # stands for the text that a pattern leaves open
_PLAIN = re.compile(r"(\^?)((?:[^\\^$*+?()\[\]{}|]|\\[^0-9A-Za-z])*)(\$?)")
_ESCAPE = re.compile(r"\\(.)")
_READABLE = f"{string.ascii_lowercase}1234567890{string.ascii_uppercase}{string.punctuation} ".encode()
_MAX_PATTERN_CHARS = 2_000  # Longer ones are only matched, and not analysed.
_MAX_EXAMPLE_BYTES = 4_000


class LineMatcher:
    """Most lines of a long map are plain text, and are matched without compiling them."""

    def __init__(self, entry: MapEntry) -> None:
        self.entry = entry
        key = entry.principal
        self.plain: str | None = key.text  # the text that it spells out, if it has no operator but `.`
        self._holds_start = self._holds_end = self._is_text = True
        if entry.is_pattern:
            match = None if "i" in key.options else _PLAIN.fullmatch(key.text)
            self.plain = None if match is None else "".join(_ESCAPE.split(match[2]))
            self._holds_start, self._holds_end = bool(match and match[1]), bool(match and match[3])
            self._is_text = match is not None and "." not in match[2].replace("\\\\", "").replace("\\.", "")

    @property
    def only(self) -> str | None:
        """The one principal that it matches, if there is just one."""
        return self.plain if self._is_text and self._holds_start and self._holds_end else None

    @property
    def needs_compiling(self) -> bool:
        return not self._is_text

    def result_for(self, principal: str) -> str | None:
        """Return the result if the line is known to match. Raises `LimitError` if that takes too long."""
        groups = self._groups(principal)
        return None if groups is None else substituted(self.entry.result.text, groups)

    def matches(self, principal: str) -> bool:
        return self._groups(principal) is not None

    def _groups(self, principal: str) -> tuple[str, ...] | None:
        if self.plain is not None and self._is_text:
            if self._holds_start:
                found = principal == self.plain if self._holds_end else principal.startswith(self.plain)
            else:
                found = principal.endswith(self.plain) if self._holds_end else self.plain in principal
            return (self.plain,) if found else None
        key = self.entry.principal
        try:
            match = compile_pattern(key.text, key.options).search(principal)
        except (PatternError, UnsupportedPattern):
            return None
        except LimitError as error:
            raise LimitError(error.cause, key.span.path, key.span.line) from None
        return None if match is None else match.groups

    @cached_property
    def regular(self) -> Regular | None:
        """The pattern for an automaton, or None if it has more than an automaton can follow."""
        pattern, is_exact = _regular(self.entry.principal.text, "i" in self.entry.principal.options)
        return pattern if is_exact else None

    @cached_property
    def example(self) -> str:
        """Text that it probably matches. Only `matches` can tell."""
        return self.plain if self.plain is not None else example_of(self.entry.principal.text)


def example_of(pattern: str) -> str:
    """Return text that `pattern` probably matches, with a name wherever it leaves one open."""
    regular = _regular(pattern.removeprefix("(?i)"), False)[0]
    return from_bytes(with_deep_stack(lambda: _example(regular)))


def _regular(pattern: str, caseless: bool) -> tuple[Regular, bool]:
    if len(pattern) > _MAX_PATTERN_CHARS:
        return Anchor.START, False
    return with_deep_stack(lambda: read_pattern(to_bytes(pattern), caseless))


def _example(pattern: Regular) -> bytes:
    if isinstance(pattern, Anchor):
        return b""
    if isinstance(pattern, int):
        if not pattern & (pattern - 1):
            return bytes([max(pattern.bit_length() - 1, 1)])
        choices = (byte for byte in (*_READABLE, *range(256)) if pattern >> byte & 1)
        return b"." if pattern == ANY_BYTE else bytes([next(choices)])
    if isinstance(pattern, Alternatives):
        return _example(pattern.parts[0])
    if not isinstance(pattern, Repeat):
        return b"".join(map(_example, pattern.parts))[:_MAX_EXAMPLE_BYTES]
    part, filler = pattern.part, FILLER.encode()
    if isinstance(part, int) and pattern.most is None and all(part >> byte & 1 for byte in filler):
        return filler.ljust(min(pattern.least, _MAX_EXAMPLE_BYTES), b"a")
    once = _example(part)
    return once * min(pattern.least, _MAX_EXAMPLE_BYTES // (len(once) or 1))
