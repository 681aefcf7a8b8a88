"""The one parser of map files. It reads one file, and leaves its includes to the caller."""

from __future__ import annotations

import re
from collections.abc import Container
from enum import Enum
from functools import cached_property
from typing import NamedTuple, Union

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.map_files.fields import FieldForm, FieldReader, MapField
from condorlint.classad.patterns import why_invalid
from condorlint.source.files import LINE_PATTERN, SourceFile, Span
from condorlint.source.holes import has_hole, hole_labels, reveal
from condorlint.source.traced import Traced


class KeyMode(Enum):
    """What a principal is."""

    PATTERNS = "patterns"  # a certificate map without CERTIFICATE_MAPFILE_ASSUME_HASH_KEYS
    HASH_KEYS = "hash keys"  # a literal, unless it is between slashes
    PREFIXES = "prefixes"  # a user map with CLASSAD_USER_MAP_PREFIX_<name>


class MapEntry(NamedTuple):
    """A line with a method, a principal and a result."""

    method: MapField
    principal: MapField
    result: MapField
    mode: KeyMode
    line_end: int
    condition: Span | None = None  # the undecided tag of a template that the line stands under

    @property
    def is_pattern(self) -> bool:
        return self.mode is KeyMode.PATTERNS or self.principal.form is FieldForm.SLASHED

    @property
    def written(self) -> Traced:
        """The three fields."""
        return self.method.source.slice(self.method.start, self.result.end).strip()

    @property
    def span(self) -> Span:
        return self.written.span()

    @property
    def ignored(self) -> Traced:
        """What follows the third field."""
        return self.method.source.slice(self.result.end, self.line_end).strip()


class MapInclude(NamedTuple):
    path: MapField
    condition: Span | None = None


class MapGap(NamedTuple):
    """A stretch of a map whose lines are not known."""

    label: str  # a noun phrase, or the label of a hole
    span: Span
    method: str | None = None  # None if its lines may be for any method


class MapFault(Enum):
    """Why HTCondor leaves a line out. The rest of the file still loads."""

    TOO_FEW_FIELDS = "too few fields"
    UNCLOSED_FIELD = "unclosed field"
    INVALID_PATTERN = "invalid pattern"
    INCLUDE_WITHOUT_PATH = "include without a path"
    NESTED_INCLUDE = "nested include"
    BYTE_ORDER_MARK = "byte order mark"
    UTF_16 = "UTF-16"


class MapProblem(NamedTuple):
    fault: MapFault
    message: str
    span: Span
    method: str | None = None  # that of the line, as written


MapItem = Union[MapEntry, MapInclude, MapGap]


class ParsedMap:
    """One map file, or the text of a knob that holds a map.

    `file` is None for a knob. `branch_tags` are those of a template's `Rendering`.
    """

    def __init__(
        self,
        text: Traced,
        version: Version,
        mode: KeyMode,
        *,
        file: SourceFile | None = None,
        is_included: bool = False,
        branch_tags: Container[Span] | None = None,
    ) -> None:
        self.text = text
        self.mode = mode
        self.file = file
        self.is_included = is_included
        self.items: list[MapItem] = []  # An entry whose pattern is invalid is here too, and never matches.
        self.comments: list[MapField] = []  # each is a whole line
        self._dropped: list[MapProblem] = []
        self._conditions: list[Span] = []
        self._reader = FieldReader(text, behaves(version, "map-files-halve-backslashes"))
        if file is not None and file.encoding == "utf-16":
            message = "the file is saved as UTF-16, so HTCondor can use none of its lines"
            self._dropped.append(MapProblem(MapFault.UTF_16, message, file.line_span(1)))
            return
        for line in re.finditer(LINE_PATTERN, text.text):
            if not (branch_tags and self._follows_branch(line, branch_tags)):
                self._read(*line.span())

    @property
    def entries(self) -> list[MapEntry]:
        return [item for item in self.items if isinstance(item, MapEntry)]

    @cached_property
    def problems(self) -> list[MapProblem]:
        """The lines that HTCondor leaves out, in order. Patterns are checked only when this is asked."""
        found = list(self._dropped)
        for entry in self.entries:
            key = entry.principal
            if entry.is_pattern and not has_hole(key.text) and (cause := why_invalid(key.text, key.options)):
                message = f"the pattern is invalid: {cause}"
                found.append(MapProblem(MapFault.INVALID_PATTERN, message, key.span, entry.method.text))
        return sorted(found, key=lambda problem: problem.span.outermost.start)

    def _follows_branch(self, line: re.Match[str], branch_tags: Container[Span]) -> bool:
        """Return whether the line stands for a template's control tag, and keep track of those."""
        segments = self.text.slice(*line.span()).segments
        if not segments or segments[0].span not in branch_tags:
            return False
        if line[0].startswith("if"):
            self._conditions.append(segments[0].span)
        elif line[0].startswith("endif"):
            del self._conditions[-1:]
        return True

    def _read(self, start: int, end: int) -> None:
        method = self._reader.field(start, end)
        if method.text in ("", "\r"):
            return
        if method.text.startswith("#"):
            self.comments.append(
                MapField(self.text.text[method.start : end].rstrip("\r\n"), self.text, method.start, end)
            )
        elif start == 0 and self.file is not None and self.file.encoding == "utf-8-sig":
            message = "the file starts with a byte order mark, which HTCondor takes as part of the first word"
            self._dropped.append(MapProblem(MapFault.BYTE_ORDER_MARK, message, method.span, method.text))
        elif has_hole(method.text):
            self.items.append(MapGap(hole_labels(method.text)[0], method.span))
        elif method.text == "@include":
            self._include(method, self._reader.field(method.end, end))
        else:
            self._entry(method, end)

    def _include(self, keyword: MapField, path: MapField) -> None:
        if self.is_included:
            message = "`@include` is ignored in a file that is itself included"
            self._dropped.append(MapProblem(MapFault.NESTED_INCLUDE, message, keyword.span))
        elif not path.text:
            message = "`@include` needs the path of a file or folder"
            self._dropped.append(MapProblem(MapFault.INCLUDE_WITHOUT_PATH, message, keyword.span))
        else:
            self.items.append(MapInclude(path, self._condition))

    def _entry(self, method: MapField, end: int) -> None:
        principal = self._reader.field(method.end, end, self.mode is KeyMode.HASH_KEYS)
        result = self._reader.field(principal.end, end)
        if has_hole(principal.text):
            self.items.append(MapGap(hole_labels(principal.text)[0], principal.span, method.text))
        elif principal.text and result.text:
            self.items.append(MapEntry(method, principal, result, self.mode, end, self._condition))
        elif unclosed := next((each for each in (method, principal) if not each.is_closed), None):
            sign = "slash" if unclosed.form is FieldForm.SLASHED else "quote"
            message = f"the {sign} is never closed, so the line has no result"
            self._dropped.append(MapProblem(MapFault.UNCLOSED_FIELD, message, unclosed.span, method.text))
        else:
            message = "a line needs a method, a principal and a result"
            span = self.text.slice(method.start, end).strip().span()
            self._dropped.append(MapProblem(MapFault.TOO_FEW_FIELDS, message, span, reveal(method.text)))

    @property
    def _condition(self) -> Span | None:
        return self._conditions[-1] if self._conditions else None
