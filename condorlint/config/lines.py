"""From physical lines to logical ones: trimming, comments and continuation."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.source.errors import limit_at
from condorlint.source.files import Span
from condorlint.source.limits import MAX_LINE_CHARS, MIB
from condorlint.source.traced import ASCII_SPACE, Traced


class Line(NamedTuple):
    """One logical line."""

    text: Traced
    joints: tuple[int, ...] = ()  # offsets in `text` where a backslash joined on the next line
    ending_comment: Span | None = None  # a comment that ended the continuation and left its last character
    is_untrimmed: bool = False  # the file's last line, with no newline after it
    is_strict: bool = False  # it comes after `#opt:strict`
    is_tag: bool = False  # a conditional that stands for a template's control tag

    @property
    def is_comment(self) -> bool:
        return self.text.text.startswith("#")


def logical_lines(source: Traced) -> Iterator[Line]:
    """Yield the logical lines of a file, with comments but without blank lines."""
    physical = _physical_lines(source)
    plain_joining = strict = False
    for first in physical:
        line = _join(source, first, physical, plain_joining)
        if len(line.text) > MAX_LINE_CHARS:
            raise limit_at(line.text.span(), f"line is longer than the limit of {MAX_LINE_CHARS // MIB} MiB")
        if line.text.text.startswith("#"):
            option = line.text.text.lower()
            plain_joining = {"#opt:oldcomment": True, "#opt:newcomment": False}.get(option, plain_joining)
            strict = strict or option == "#opt:strict"
        if line.text.text.strip(ASCII_SPACE):
            yield line._replace(is_strict=True) if strict else line


def body_lines(body: Traced) -> Iterator[Line]:
    """Yield the statements of a multi-line value or a template. A backslash joins no lines there."""
    start = 0
    for text in body.text.split("\n"):
        kept = text.strip(ASCII_SPACE)
        if kept and not kept.startswith("#"):
            first = start + text.index(kept[0])
            yield Line(body.slice(first, first + len(kept)))
        start += len(text) + 1


class _Physical(NamedTuple):
    start: int
    end: int
    is_trimmed: bool


def _physical_lines(source: Traced) -> Iterator[_Physical]:
    *ended, last = source.text.split("\n")
    offset = 0
    for text in ended:
        kept = text.partition("\0")[0].rstrip(ASCII_SPACE)  # HTCondor's strings end at a NUL
        yield _Physical(offset + len(kept) - len(kept.lstrip(ASCII_SPACE)), offset + len(kept), True)
        offset += len(text) + 1
    if last:
        yield _Physical(offset, offset + len(last.partition("\0")[0]), False)


def _join(source: Traced, first: _Physical, rest: Iterator[_Physical], plain_joining: bool) -> Line:
    text = source.text
    kept: list[tuple[int, int]] = []
    joints: list[int] = []
    length = 0
    ending_comment = None
    current: _Physical | None = first
    while current is not None:
        start, end, is_trimmed = current
        is_comment = is_trimmed and not plain_joining and text.startswith("#", start, end)
        if is_comment and kept:
            ending_comment = None if text[end - 1] == "\\" else source.span(start, end)
            start, is_comment = end - 1, False
        if end > start:
            kept.append((start, end))
            length += end - start
        if is_comment or not (is_trimmed and kept and text[kept[-1][1] - 1] == "\\"):
            break
        start, end = kept.pop()
        if end - 1 > start:
            kept.append((start, end - 1))
        length -= 1
        joints.append(length)
        current = next(rest, None)
    joined = Traced.join([source.slice(start, end) for start, end in kept])
    return Line(joined, tuple(joints), ending_comment, current is not None and not current.is_trimmed)
