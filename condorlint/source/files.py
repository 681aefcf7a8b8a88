"""Source files and spans of them."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

LINE_PATTERN = r"[^\n]*\n|[^\n]+"  # with its break; `str.splitlines` knows breaks that HTCondor does not


class SourceFile:
    """A file's text and the path that reports show for it. Two are equal only if they are one object."""

    tag: Span | None = None  # see `PrintedFile`

    def __init__(
        self,
        path: str,
        text: str,
        *,
        real_path: str | None = None,
        encoding: str = "utf-8",
        editable: bool = True,
    ) -> None:
        self.path = path
        self.text = text
        self.real_path = real_path  # None for text that is not on disk
        self.encoding = encoding  # "utf-8-sig" or "utf-16" when a byte order mark was removed
        self.editable = editable  # False for HTCondor's defaults and templates, -D, a command's output

    def __repr__(self) -> str:
        return f"SourceFile({self.path!r})"

    @property
    def original(self) -> SourceFile:
        """The file as it was read. See `PrintedFile`."""
        return self

    @property
    def judged_path(self) -> str:
        """The path that tells what kind of file it is. That of a block in another file is its destination."""
        return self.path

    @property
    def judged_text(self) -> str:
        """The text that HTCondor would read, apart from a template's tags."""
        return self.text

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *accumulate(len(line) + 1 for line in self.text.split("\n")[:-1])]

    def position(self, offset: int) -> tuple[int, int]:
        """Return the line and column of `offset`, both counted from 1."""
        line = bisect_right(self.line_starts, offset)
        return line, offset - self.line_starts[line - 1] + 1

    @property
    def whole(self) -> Span:
        return Span(self, 0, len(self.text))

    def line_span(self, line: int) -> Span:
        """Return the span of one line, without its line break."""
        start = self.line_starts[line - 1]
        end = self.line_starts[line] - 1 if line < len(self.line_starts) else len(self.text)
        if end > start and self.text[end - 1] == "\r":
            end -= 1
        return Span(self, start, end)


class PrintedFile(SourceFile):
    """A file as one tag of a template prints a part of it, such as a variable's value.

    Each printing is an object of its own, so a span in it also tells which `tag` brought its text in.
    """

    def __init__(self, file: SourceFile, tag: Span | None) -> None:
        super().__init__(
            file.path, file.text, real_path=file.real_path, encoding=file.encoding, editable=file.editable
        )
        self.tag = tag  # None for a value that is not printed yet
        self._original = file.original

    @property
    def original(self) -> SourceFile:
        return self._original

    @cached_property
    def line_starts(self) -> list[int]:
        return self._original.line_starts


class Span(NamedTuple):
    """The characters of a file from `start` up to, but not including, `end`."""

    file: SourceFile
    start: int
    end: int

    @property
    def path(self) -> str:
        return self.file.path

    @property
    def text(self) -> str:
        return self.file.text[self.start : self.end]

    @property
    def line(self) -> int:
        return self.file.position(self.start)[0]

    @property
    def column(self) -> int:
        return self.file.position(self.start)[1]

    @property
    def end_line(self) -> int:
        return self.file.position(max(self.start, self.end - 1))[0]

    @property
    def end_column(self) -> int:
        """The column just past the last character."""
        return self.file.position(self.end - 1)[1] + 1 if self.end > self.start else self.column

    @property
    def place(self) -> str:
        """`path:line`, or just the name of text that nobody can edit."""
        return f"{self.path}:{self.line}" if self.file.editable else self.path

    @property
    def outwards(self) -> list[Span]:
        """This span, and then each template tag that printed the one before."""
        return [self] if self.file.tag is None else [self, *self.file.tag.outwards]

    @property
    def outermost(self) -> Span:
        """The tag that printed this text in a site's own file, or else the span itself."""
        return self if self.file.tag is None else self.file.tag.outermost

    @property
    def original(self) -> Span:
        """The same place, whichever tag printed it."""
        return self._replace(file=self.file.original)

    def beside(self, other: Span) -> tuple[Span, Span]:
        """Return both spans in one file, if going out to the tags that printed them gets there."""
        if self.file is not other.file and (self.file.tag or other.file.tag):
            for one in self.outwards:
                for another in other.outwards:
                    if one.file is another.file:
                        return one, another
        return self, other

    def contains(self, other: Span) -> bool:
        if self.file is not other.file:
            return other.file.tag is not None and self.contains(other.file.tag)
        return self.start <= other.start and other.end <= self.end

    def through(self, other: Span) -> Span:
        """Return the smallest span that covers both spans, which must be in one file or printed in one."""
        one, another = self.beside(other)
        return Span(one.file, min(one.start, another.start), max(one.end, another.end))


NOWHERE = Span(SourceFile("<unknown>", "", editable=False), 0, 0)
