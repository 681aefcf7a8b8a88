"""Matching a template's control tags, and deciding which constructs can be read as branches."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from condorlint.config.templating.tags import Tag, TagRole

OPENINGS = (TagRole.OPEN, TagRole.OPEN_OUTPUT, TagRole.OPEN_SILENT)
_STATEMENT = (
    r"(?i)#|@|\Z|[\w./\0]+\s*(?:[+]?=(?![=?!])|@=)"
    r"|(?:use|include|warning|error)\b.*:|(?:if|elif|else|endif)\b"
)
_COMMAND = r"|(?:(?:eval)?(?:set|macro)|default|copy|rename|delete|requirements|universe)\s"  # of a transform
_PRINTING = (TagRole.OUTPUT, TagRole.SILENT)
_BLOCK_OPENING = r"([\w./\0]+)\s+@=\s*(.*)"


class TemplateLine(NamedTuple):
    """A line of the template. A tag that spans several lines makes them one."""

    start: int
    end: int  # before the line break
    tags: list[Tag]
    shape: str  # its trimmed text, with a NUL for each output tag and nothing for the others

    @property
    def is_only_control(self) -> bool:
        return bool(self.tags) and not self.shape

    @property
    def looks_like_statement(self) -> bool:
        return re.match(_STATEMENT, self.shape) is not None


class Construct:
    """A control tag with its `else` and `end` tags."""

    def __init__(self, opening: Tag, block: TemplateLine | None) -> None:
        self.opening = opening
        self.block = block  # the first line of the `@=` block that it starts in, if any
        self.end: int | None = None  # the index, among all tags, of its closing one
        self.has_else = False
        self.is_branch = opening.role is TagRole.OPEN  # if not, the whole construct becomes one hole


def rows_of(text: str, tags: Iterable[Tag]) -> list[TemplateLine]:
    """Return the template's lines. Control tags that share a line with whole statements get their own."""
    rows = _written_rows(text, tags)
    alone = _tags_around_statements(text, rows)
    return [part for row in rows for part in _split(text, row, alone)] if alone else rows


def _written_rows(text: str, tags: Iterable[Tag]) -> list[TemplateLine]:
    rows: list[TemplateLine] = []
    start = settled = 0
    held: list[Tag] = []
    shape: list[str] = []
    for tag in (*tags, None):
        stop = len(text) if tag is None else tag.start
        while (end := text.find("\n", settled, stop)) >= 0:
            rows.append(TemplateLine(start, end, held, "".join([*shape, text[settled:end]]).strip()))
            start = settled = end + 1
            held, shape = [], []
        shape.append(text[settled:stop])
        if tag is not None:
            held.append(tag)
            shape.append("\0" if tag.role is TagRole.OUTPUT else "")
            settled = tag.end
    return [*rows, TemplateLine(start, len(text), held, "".join(shape).strip())]


def _tags_around_statements(text: str, rows: list[TemplateLine]) -> set[Tag]:
    """Return the tags of each construct that holds only whole statements, as `{% if a %}A = 1{% endif %}`."""
    found: set[Tag] = set()
    pending: list[list[Tag]] = []
    is_fit: dict[Tag, bool] = {}
    is_continued = has_text = False
    for row in rows:
        is_fit.update(_borders(text, row, is_continued, has_text))
        for tag in row.tags:
            if tag.role in OPENINGS:
                pending.append([])
            if pending and tag.role not in _PRINTING:
                pending[-1].append(tag)
            if pending and tag.role is TagRole.END:
                construct = pending.pop()
                if all(is_fit[each] for each in construct):
                    found.update(construct)
        if not row.is_only_control:
            is_continued = row.shape.endswith("\\") and not row.shape.startswith("#")
            has_text |= bool(row.shape)
    return found


def _borders(text: str, row: TemplateLine, is_continued: bool, has_text: bool) -> Iterator[tuple[Tag, bool]]:
    """Yield each control tag of a row, with whether it stands between whole statements."""
    controls = [tag for tag in row.tags if tag.role not in _PRINTING]
    pieces = [each.shape for each in _pieces(text, row, set(controls))] if controls else []
    last_printed = max((index for index, shape in enumerate(pieces) if shape), default=-1)
    has_statement = False  # on the line that is printed, in some arm
    for index, tag in enumerate(controls):
        before, after = pieces[index : index + 2]
        has_statement |= bool(before)
        if tag.role is TagRole.END:
            fits = not has_statement or last_printed <= index
        elif tag.role in OPENINGS:
            joins_above = tag.trims_before and has_text and not row.is_only_control
            fits = tag.role is TagRole.OPEN and not has_statement and not joins_above
        else:
            fits, has_statement = True, False
        starts_statement = not after or re.match(_STATEMENT + _COMMAND, after) is not None
        yield tag, fits and starts_statement and not is_continued and not before.endswith("\\")


def _pieces(text: str, row: TemplateLine, cuts: Container[Tag]) -> Iterator[TemplateLine]:
    """Yield the stretches of a row before, between and after those of its tags that are in `cuts`."""
    start = settled = row.start
    held: list[Tag] = []
    shape: list[str] = []
    for tag in row.tags:
        shape.append(text[settled : tag.start])
        settled = tag.end
        if tag in cuts:
            yield TemplateLine(start, max(start, tag.start), held, "".join(shape).strip())
            start, held, shape = tag.end, [], []
        else:
            held.append(tag)
            shape.append("\0" if tag.role is TagRole.OUTPUT else "")
    yield TemplateLine(start, row.end, held, "".join([*shape, text[settled : row.end]]).strip())


def _split(text: str, row: TemplateLine, alone: Container[Tag]) -> Iterator[TemplateLine]:
    cuts = [tag for tag in row.tags if tag in alone]
    if not cuts or row.is_only_control:
        yield row
        return
    for piece, tag in zip(_pieces(text, row, alone), (*cuts, None)):
        if piece.shape or piece.tags:
            yield piece
        if tag is not None:
            yield TemplateLine(tag.start, tag.end, [tag], "")


def next_printed(rows: list[TemplateLine]) -> list[TemplateLine | None]:
    """Return, for each row, the next row that prints anything, even just a line break."""
    following: list[TemplateLine | None] = [None]
    for row in rows[:0:-1]:
        following.append(following[-1] if row.is_only_control else row)
    return following[::-1]


class TemplateLayout:
    """Matches a template's control tags. `constructs` has each tag's construct, or None, in order."""

    def __init__(self, rows: list[TemplateLine]) -> None:
        self.constructs: list[Construct | None] = []
        self._open: list[Construct] = []
        self._block: TemplateLine | None = None
        self._closing = ""
        self._holds_commands = False  # the block is a transform, which has conditionals of its own
        self._above: TemplateLine | None = None
        for row, below in zip(rows, next_printed(rows)):
            can_branch = row.is_only_control and self._is_between_statements(row, below)
            for tag in row.tags:
                self.constructs.append(self._match(tag, can_branch))
            if not row.is_only_control:
                self._follow_blocks(row, below)
                self._above = row
        for unclosed in self._open:
            unclosed.is_branch &= unclosed.block is None

    def _is_between_statements(self, row: TemplateLine, below: TemplateLine | None) -> bool:
        above = self._above
        if above is not None and above.shape.endswith("\\") and not above.shape.startswith("#"):
            return False
        if self._block is not None:
            return self._holds_commands
        if above is None or below is None or below.looks_like_statement or above.shape[:1] in "#":
            return True
        ends_trimmed = above.shape.endswith("\0") and above.tags[-1].trims_after
        return not (ends_trimmed or row.tags[0].trims_before)

    def _match(self, tag: Tag, can_branch: bool) -> Construct | None:
        if tag.role in OPENINGS:
            self._open.append(Construct(tag, self._block))
        elif tag.role in _PRINTING or not self._open:
            return None
        construct = self._open[-1]
        if tag.role is TagRole.END:
            self._open.pop().end = len(self.constructs)
        elif construct.has_else:
            return None
        construct.has_else |= tag.role is TagRole.ELSE
        construct.is_branch &= can_branch and construct.block is self._block
        return construct

    def _follow_blocks(self, row: TemplateLine, below: TemplateLine | None) -> None:
        if self._block is not None:
            if row.shape == self._closing:
                self._block = None
        elif opening := re.fullmatch(_BLOCK_OPENING, row.shape):
            self._block, self._closing = row, "@" + opening[2]
            is_an_ad = below is not None and below.shape.startswith("[")
            self._holds_commands = bool(re.search("(?i)_ROUTE_|TRANSFORM", opening[1])) and not is_an_ad
