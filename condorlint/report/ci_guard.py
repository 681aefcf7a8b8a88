"""Keeping users' text in a report from being taken for a command by a CI runner that reads the log.

GitHub's runner obeys `##[name]` anywhere in a line, and `::name::` at its start. Azure's and TeamCity's
obey `##vso[` and `##teamcity[`. The guard sees finished lines, since wrapping and joining can form these.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NamedTuple, TextIO, cast

_COLOURS = r"(?:\x1b\[[0-9;]*m)*"
_ANYWHERE = re.compile(r"##(vso|teamcity)?\[")
_AT_LINE_START = rf"(?m)^({_COLOURS}(?:[^\S\n]{_COLOURS})*)::(?=[A-Za-z][\w-]*(?:::|[^\S\n].*::))"


class _Escapes(NamedTuple):
    """What a format writes in place of each kind of command."""

    anywhere: str
    at_line_start: str


_TEXT = _Escapes(r"##\1 [", r"\1: :")
_JSON = _Escapes(r"##\1\\u005b", r"\g<0>")  # Its lines never start with users' text.
_ESCAPES = {
    "json": _JSON,
    "sarif": _JSON,
    "gitlab": _JSON,
    "junit": _Escapes(r"##\1&#91;", r"\1:&#58;"),
    "github": _TEXT._replace(at_line_start=r"\g<0>"),  # Each line is a command of condorlint's own.
}


def defused(text: str, format_: str = "text") -> str:
    """Return whole lines with their commands broken up. JSON and XML still hold the same data."""
    escapes = _ESCAPES.get(format_, _TEXT)
    if "##" in text:
        text = _ANYWHERE.sub(escapes.anywhere, text)
    return re.sub(_AT_LINE_START, escapes.at_line_start, text) if "::" in text else text


class _GuardedStream:
    """A text stream that holds back a line until it is whole."""

    def __init__(self, stream: TextIO, format_: str) -> None:
        self._stream = stream
        self._format = format_
        self._unfinished: list[str] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        end = text.rfind("\n") + 1
        if end:
            self._unfinished.append(text[:end])
            self.release()
        if end < len(text):
            self._unfinished.append(text[end:])
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def release(self) -> None:
        text, self._unfinished = "".join(self._unfinished), []
        self._stream.write(defused(text, self._format))


@contextmanager
def guarded_output(format_: str) -> Iterator[None]:
    """Defuse all that the block writes to standard output."""
    stream = _GuardedStream(sys.stdout, format_)
    with redirect_stdout(cast(TextIO, stream)):
        try:
            yield
        finally:
            stream.release()
