"""Matching a principal against one line of a map."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cached_property

from condorlint.classad.map_files.examples import as_regular, example_of
from condorlint.classad.map_files.parser import MapEntry
from condorlint.classad.patterns import Spend, compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.classad.solver.regular import Regular
from condorlint.source.errors import LimitError, limit_at

_PLAIN = re.compile(r"(\^?)((?:[^\\^$*+?()\[\]{}|]|\\[^0-9A-Za-z])*)(\$?)")
_PLAIN_START = re.compile(r"\^?((?:(?:[\w @/:=,.-]|\\[ ./()@:=,+*?-])(?![*+?{]))*)", re.ASCII)
_ESCAPE = re.compile(r"\\(.)", re.DOTALL)


class LineMatcher:
    """Most lines of a long map are plain text, and are matched without compiling them.

    Matching raises `LimitError` if it takes too long.
    """

    def __init__(self, entry: MapEntry) -> None:
        self.entry = entry
        key = entry.principal
        self.plain: str | None = key.text  # the text that it spells out, if it has no operator but `.`
        self._holds_start = self._holds_end = True
        self.needs_compiling = False
        if entry.is_pattern:
            match = None if "i" in key.options else _PLAIN.fullmatch(key.text)
            self.plain = None if match is None else "".join(_ESCAPE.split(match[2]))
            self._holds_start, self._holds_end = bool(match and match[1]), bool(match and match[3])
            self.needs_compiling = match is None or "." in match[2].replace("\\\\", "").replace("\\.", "")
        self.needles = self._needles()  # texts that every match holds

    @property
    def only(self) -> str | None:
        """The one principal that it matches, if there is just one."""
        return self.plain if self._holds_start and self._holds_end and not self.needs_compiling else None

    def matches(self, principal: str) -> bool:
        """Return whether the line is known to match."""
        return self._known_groups(principal) is not None

    def result_for(self, principal: str) -> str | None:
        """Return the result if the line is known to match."""
        groups = self._known_groups(principal)
        return None if groups is None else result_of(self.entry, groups)

    def groups(self, principal: str, spend: Spend | None = None) -> tuple[str, ...] | None:
        """Return the match and its groups, if any. Raises `UnsupportedPattern` if that is unknown."""
        if not all(needle in principal for needle in self.needles):
            return None
        ends_a_line = self.entry.is_pattern and principal.endswith("\n")  # `$` matches before that too.
        if self.plain is not None and not (self.needs_compiling or ends_a_line):
            if self._holds_start:
                found = principal == self.plain if self._holds_end else principal.startswith(self.plain)
            else:
                found = principal.endswith(self.plain) or not self._holds_end
            return (self.plain,) if found else None
        key = self.entry.principal
        try:
            match = compile_pattern(key.text, key.options).search(principal, spend)
        except PatternError:
            return None
        except LimitError as error:
            if spend is not None:  # The evaluator names the expression.
                raise
            raise limit_at(key.span, error.cause) from None
        return None if match is None else match.groups

    def _known_groups(self, principal: str) -> tuple[str, ...] | None:
        try:
            return self.groups(principal)
        except UnsupportedPattern:
            return None

    def _needles(self) -> list[str]:
        if self.plain is not None and not self.needs_compiling:
            return [self.plain]
        pattern = self.entry.principal.text
        start = _PLAIN_START.match(pattern)
        if start is None or "|" in pattern or "i" in self.entry.principal.options:
            return []
        if pattern.startswith(("\\Q", "\\E", "(?#"), start.end()):  # A repeat after these reaches back.
            return []
        return [piece.replace("\\", "") for piece in re.findall(r"(?:\\.|[^.])+", start[1])]

    @cached_property
    def regular(self) -> Regular | None:
        """The pattern for an automaton, or None if it has more than an automaton can follow."""
        pattern, is_exact = as_regular(self.entry.principal.text, "i" in self.entry.principal.options)
        return pattern if is_exact else None

    @cached_property
    def example(self) -> str:
        """Text that it probably matches. Only `matches` can tell."""
        return self.plain if self.plain is not None else example_of(self.entry.principal.text)


def result_of(entry: MapEntry, groups: Sequence[str]) -> str:
    r"""Return a line's result with `\0` to `\9` filled in.

    A group that does not exist stays as written, and a last backslash is lost.
    """

    def group(match: re.Match[str]) -> str:
        if match[0] == "\\":
            return ""
        return groups[int(match[1])] if match[1] and int(match[1]) < len(groups) else match[0]

    return re.sub(r"(?s)\\(?:([0-9])|.|\Z)", group, entry.result.text)
