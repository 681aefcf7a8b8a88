"""A position in a pattern, and the ways in which reading one can fail."""

from __future__ import annotations

import re


class PatternError(Exception):
    """PCRE2 refuses the pattern. The text says why."""


class UnsupportedPattern(Exception):
    """PCRE2 may accept the pattern, but condorlint cannot tell what it matches. The text says why."""


class Scanner:
    """Reads text that has one character for each byte of the pattern."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0

    def at_end(self) -> bool:
        return self.position >= len(self.text)

    def next(self, complaint: str = "it ends too soon") -> str:
        if self.at_end():
            raise PatternError(complaint)
        self.position += 1
        return self.text[self.position - 1]

    def skip(self, prefix: str) -> bool:
        found = self.text.startswith(prefix, self.position)
        if found:
            self.position += len(prefix)
        return found

    def peek(self, syntax: str) -> re.Match[str] | None:
        return re.compile(syntax, re.ASCII | re.DOTALL).match(self.text, self.position)

    def take(self, syntax: str) -> re.Match[str] | None:
        match = self.peek(syntax)
        if match:
            self.position = match.end()
        return match

    def need(self, syntax: str, complaint: str) -> re.Match[str]:
        match = self.take(syntax)
        if match is None:
            raise PatternError(complaint)
        return match

    def quoted(self) -> str:
        """The text from here to `\\E`, or to the end."""
        end = self.text.find("\\E", self.position)
        text = self.text[self.position : None if end < 0 else end]
        self.position += len(text) + 2
        return text
