"""A window that moves over the text of an ad file and counts its lines."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.source.errors import InputError, LimitError
from condorlint.source.limits import MAX_AD_BYTES, MIB


class Cursor:
    """The text that is loaded but not yet read is `text[offset:]`, and starts on line `line`."""

    def __init__(self, blocks: Iterator[str], path: str) -> None:
        self.path = path
        self.text = ""
        self.offset = 0
        self.line = 1
        self._blocks = blocks
        self._ended = False
        self._failure: InputError | None = None

    def advance(self, offset: int) -> None:
        self.line += self.text.count("\n", self.offset, offset)
        self.offset = offset

    def extend(self) -> bool:
        """Load more; False at the end. A failure of the stream is raised only when text past it is needed."""
        if self._load():
            return True
        if self._failure is not None:
            line = self.line + self.text.count("\n") if self.text or self.line > 1 else None
            raise type(self._failure)(self._failure.cause, self.path, line)
        return False

    def look_ahead(self, count: int) -> bool:
        """Load `count` unread characters, if the file has them. False if none is left."""
        while len(self.text) - self.offset < count and not self._ended:
            self._load()
        return self.offset < len(self.text) or self.extend()

    def line_end(self) -> int:
        """Load the whole of the next line, and return the offset just past it."""
        while (newline := self.text.find("\n", self.offset)) < 0:
            if not self.extend():
                return len(self.text)
        return newline + 1

    def check_ad_size(self, size: int, line: int) -> None:
        if size > MAX_AD_BYTES:
            raise LimitError(
                f"this ad is larger than the limit of {MAX_AD_BYTES // MIB} MiB", self.path, line
            )

    def _load(self) -> bool:
        """Load more text, and return whether there was any.

        The unread text at least doubles, so that scanning it again after each load takes linear time.
        """
        unread = self.text[self.offset :]
        self.check_ad_size(len(unread), self.line)
        pieces, added = [unread], 0
        try:
            for block in self._blocks:
                pieces.append(block)
                added += len(block)
                if added > min(len(unread), MAX_AD_BYTES - len(unread)):
                    break
        except InputError as error:
            self._failure = error
        self.text, self.offset = "".join(pieces), 0
        self._ended = not added
        return not self._ended
