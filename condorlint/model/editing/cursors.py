"""The statement that is being typed at a place in a file. It need not be finished, or valid."""

from __future__ import annotations

import re
from typing import NamedTuple

from condorlint.catalog.knobs import split_prefix
from condorlint.config.documents import Document
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.statements import Statement, StatementKind
from condorlint.project.site import Site
from condorlint.source.files import Span

_CONTINUATION = re.compile(r"\\[ \t\r]*\n")
_GOES_ON = re.compile(rf"(?:[ \t]|{_CONTINUATION.pattern})*")


class TypingPlace(NamedTuple):
    typed: str  # the statement up to the cursor, with its continued lines joined
    block: Statement | None  # the `NAME @=tag` line of the block that it is in

    @property
    def block_knob(self) -> str | None:
        return None if self.block is None else split_prefix(self.block.name.text.upper())[1]


def cursor_at(site: Site, real_path: str, offset: int) -> TypingPlace | None:
    """Return None in a comment, and outside the site's configuration."""
    for document in site.documents:
        if document.file.real_path == real_path and _holds(document, offset):
            comments = (each.text.span().outermost for each in document.comments)
            if any(each.start < offset and _reaches(each, offset) for each in comments):
                return None
            return _cursor(document, offset)
    return None


def _holds(document: Document, offset: int) -> bool:
    file = document.file
    if not isinstance(file, EmbeddedFile):
        return True
    return any(each.span.start <= offset and _reaches(each.span, offset) for each in file.block.text.segments)


def _reaches(span: Span, offset: int) -> bool:
    return offset <= span.end or _GOES_ON.fullmatch(span.file.text, span.end, offset) is not None


def _cursor(document: Document, offset: int) -> TypingPlace:
    block = None
    for statement in document.statements:
        span = statement.span.outermost
        if span.file is not document.file:
            continue
        if span.start > offset:
            break
        if _reaches(span, offset):
            return TypingPlace(_CONTINUATION.sub(" ", span.file.text[span.start : offset]), block)
        if block is None and statement.kind is StatementKind.BLOCK:
            block = statement
        elif block is not None and statement.line.text.text == f"@{block.value.text}":
            block = None
    return TypingPlace("", block)
