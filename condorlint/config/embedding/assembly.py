"""Joining what a host file writes to one destination into one text."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from condorlint.config.embedding.writes import Guard, Write, WriteMode, after, unknown
from condorlint.source.files import Span
from condorlint.source.holes import HOLE_CHARS
from condorlint.source.traced import Traced

_BLOCK_OPENING = re.compile(r"[^#=]*@=\s*(\S*)")
_CONDITIONAL = re.compile(r"(?i)(if|endif)\b(?! *=)")
_REST_OF_LINE = re.compile(r'[ \t]*[-+*/|&?:,)"\]}]')
_ONLY_UNKNOWN = re.compile(rf"[{HOLE_CHARS}\s]*")


class WrittenFile:
    """The writes that make up one version of a destination."""

    def __init__(self, first: Write) -> None:
        self.destination = first.destination
        self.writes = [first]
        self.is_replaced = False


def written_files(writes: Iterable[Write]) -> list[WrittenFile]:
    found: list[WrittenFile] = []
    latest: dict[str, WrittenFile] = {}
    for write in writes:
        earlier = latest.get(write.destination)
        if write.mode is WriteMode.APPEND and earlier is not None:
            earlier.writes.append(write)
            continue
        found.append(WrittenFile(write))
        if write.mode is not WriteMode.INSERT:
            latest[write.destination] = found[-1]
            if earlier is not None:
                _replace(earlier, write.guards)
    return found


def _replace(earlier: WrittenFile, guards: tuple[Guard, ...]) -> None:
    """Record that a file is written anew under `guards`, so that it is gone, or may be."""
    if set(guards) <= set(earlier.writes[0].guards):
        earlier.is_replaced = True
    elif not earlier.writes[0].guards:
        earlier.writes = [each._replace(guards=each.guards or guards[-1:]) for each in earlier.writes]


class Assembler:
    """Joins writes. Those that may not run stand in a conditional whose truth is unknown."""

    def __init__(self, rendered: Callable[[Write], tuple[Traced, set[Span]]]) -> None:
        self.branch_tags: set[Span] = set()
        self._rendered = rendered
        self._parts: list[Traced] = []
        self._guards: tuple[Guard, ...] = ()
        self._opening: Span | None = None
        self._rest_of_line = ""
        self._is_continued = False
        self._closing = ""  # of the `@=` block that is open
        self._open_conditionals = 0
        self._has_gap = False  # something unknown is written in the middle of a statement

    @property
    def _is_mid_statement(self) -> bool:
        return bool(self._rest_of_line or self._is_continued or self._closing or self._open_conditionals > 0)

    def joined(self, writes: Iterable[Write]) -> Traced:
        """Return the text, which is empty if what the writes leave unknown may be how a statement ends."""
        anchor = None
        may_go_on = False  # Something unknown was added to a line, and may not have ended it.
        for write in (each for each in writes if each.text):
            text, tags = self._rendered(write)
            anchor = write.anchor
            if write.guards != self._guards and self._is_mid_statement:
                self._add(_unknown_part(text, anchor))
                self._has_gap = True
                continue
            if write.guards != self._guards:
                self._switch(write.guards, anchor)
                may_go_on = False
            if may_go_on and _REST_OF_LINE.match(text.text):
                self._parts[-1] = self._parts[-1].strip()
            is_gap = self._is_mid_statement and _ONLY_UNKNOWN.fullmatch(text.text) is not None
            may_go_on = is_gap and bool(self._rest_of_line)
            self._has_gap |= is_gap
            self.branch_tags |= tags
            self._add(text)
        if anchor is None or (self._has_gap and self._is_mid_statement):
            return Traced()
        if self._rest_of_line:
            self._parts.append(after(self._parts.pop(), "\n", anchor))
        if not (self._is_continued or self._closing):
            self._switch((), anchor)
        return Traced.join(self._parts)

    def _add(self, text: Traced) -> None:
        self._parts.append(text)
        *lines, self._rest_of_line = (self._rest_of_line + text.text).split("\n")
        for line in map(str.strip, lines):
            if self._closing:
                self._closing = "" if line == self._closing else self._closing
            elif not self._is_continued and (opening := _BLOCK_OPENING.fullmatch(line)):
                self._closing = f"@{opening[1]}"
            elif not self._is_continued and (conditional := _CONDITIONAL.match(line)):
                self._open_conditionals += 1 if conditional[1].lower() == "if" else -1
            self._is_continued = line.endswith("\\") and not line.startswith("#")

    def _switch(self, guards: tuple[Guard, ...], anchor: Span) -> None:
        if self._opening is not None:
            self._parts += [Traced.at(self._opening, "endif"), Traced.at(self._opening, "\n")]
        self._guards, self._opening = guards, anchor._replace(end=anchor.start) if guards else None
        if self._opening is not None:
            self.branch_tags.add(self._opening)
            guard = guards[-1].span
            condition = unknown(Traced.at(guard.file.line_span(guard.line)).strip()).text
            self._parts += [Traced.at(self._opening, part) for part in ("if ", condition, "\n")]


def _unknown_part(text: Traced, anchor: Span) -> Traced:
    """Return a hole for part of a statement, which ends as `text` does."""
    ending = re.search(r"(?:\\?\n)?\Z", text.text[-2:])
    return after(unknown(text), ending[0] if ending else "", anchor)
