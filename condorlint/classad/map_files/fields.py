"""The fields of one line of a map file."""

from __future__ import annotations

import re
from enum import Enum
from typing import NamedTuple

from condorlint.source.files import Span
from condorlint.source.traced import Traced

_QUOTED = r'(?P<quoted>"(?P<in_quotes>(?:[^"\\]|\\.?)*)(?P<quote>")?)'
_SLASHED = r"(?P<slashed>/(?P<in_slashes>(?:[^/\\]|\\.?)*)(?:/(?P<options>[iU]*))?)"
_WORD = r"(?P<word>[^ \t\n]*)"
_FIELD = rf"(?s)[ \t\n]*(?:{_QUOTED}|{_WORD})"
_FIELD_OR_PATTERN = rf"(?s)[ \t\n]*(?:{_SLASHED}|{_QUOTED}|{_WORD})"


class FieldForm(Enum):
    WORD = "word"
    QUOTED = "quoted"
    SLASHED = "slashed"  # only a principal, and only with hash keys


class MapField(NamedTuple):
    text: str  # as HTCondor takes it: without its quotes or slashes, and unescaped
    source: Traced  # the whole map
    start: int  # in `source`; the quotes, slashes and options are part of the field
    end: int
    form: FieldForm = FieldForm.WORD
    options: str = ""
    is_closed: bool = True  # If not, it has taken in the rest of the line, with the line feed.

    @property
    def written(self) -> Traced:
        return self.source.slice(self.start, self.end).strip("\n")

    @property
    def span(self) -> Span:
        return self.written.span() if self.end > self.start else self.source.span(self.start, self.end)


class FieldReader:
    def __init__(self, source: Traced, halves_backslashes: bool) -> None:
        self._source = source
        self._halves_backslashes = halves_backslashes
        self._plain, self._with_patterns = re.compile(_FIELD), re.compile(_FIELD_OR_PATTERN)

    def field(self, start: int, end: int, may_be_slashed: bool = False) -> MapField:
        """Return the first field from `start` on, in the line that ends at `end`. It may be empty."""
        source = self._source
        match = (self._with_patterns if may_be_slashed else self._plain).match(source.text, start, end)
        assert match is not None
        if match["word"] is not None:
            return MapField(match["word"], source, *(match.span("word") if match["word"] else (start, start)))
        if match["quoted"] is not None:
            text = self._unescaped(match["in_quotes"], '"')
            return MapField(text, source, *match.span("quoted"), FieldForm.QUOTED, "", bool(match["quote"]))
        text, options = self._unescaped(match["in_slashes"], "/"), match["options"]
        is_closed = options is not None
        return MapField(text, source, *match.span("slashed"), FieldForm.SLASHED, options or "", is_closed)

    def _unescaped(self, text: str, delimiter: str) -> str:
        if "\\" not in text:
            return text
        escaped = delimiter + "\\" if self._halves_backslashes else delimiter
        return re.sub(r"(?s)\\(.)", lambda match: match[1] if match[1] in escaped else match[0], text)
