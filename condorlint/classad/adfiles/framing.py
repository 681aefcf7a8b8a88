"""Cutting a file into ads, for the forms in which each ad stands between an opening and a closing mark."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Callable, NamedTuple

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.records import TRUNCATED, AdRecord, BadAd, MalformedAd
from condorlint.classad.adfiles.surroundings import banner_end, excerpt
from condorlint.classad.adfiles.texts import TextChecker
from condorlint.source.errors import InputError, LimitError
from condorlint.source.limits import MAX_NESTED_PARTS

# The closing quote is optional, so that a broken string spoils only its own line.
STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*){0,1000000}"?'
_LOOK_AHEAD = 16 * 1024
_BEFORE_A_VALUE = "=:,([{?>"  # The empty text that a long run of spaces leaves is in it too.


class Framing(NamedTuple):
    opener: str
    closer: str
    list_opener: str
    list_closer: str
    content: str  # pattern for a piece of an ad that holds neither mark
    filler: str  # pattern for what may stand between ads, besides space and banners
    entries: Callable[[str, TextChecker], dict[str, Entry]]  # reads one ad; raises MalformedAd


class FramedForm:
    def __init__(self, cursor: Cursor, texts: TextChecker, framing: Framing) -> None:
        self._cursor = cursor
        self._texts = texts
        self._framing = framing
        marks = f"({re.escape(framing.opener)})|({re.escape(framing.closer)})"
        self._next_mark = re.compile(f"(?:{framing.content}){{0,1000}}(?:{marks})?").match
        self._filler = re.compile(rf"{framing.filler}|\s+|#.*", re.ASCII).match

    def __iter__(self) -> Iterator[AdRecord | BadAd]:
        cursor, framing = self._cursor, self._framing
        in_list = lost = False
        while cursor.look_ahead(_LOOK_AHEAD):
            text, offset = cursor.text, cursor.offset
            if filler := self._filler(text, offset):
                cursor.advance(filler.end())
            elif text[offset] != "{" and (end := banner_end(text, offset)) is not None:
                cursor.advance(end)
            elif text.startswith(framing.opener, offset):
                record = self._read_ad()
                if record is None:
                    yield self._bad(TRUNCATED)
                    return
                yield record
                lost = False
            elif text.startswith((framing.list_opener, framing.list_closer), offset):
                in_list = text.startswith(framing.list_opener, offset)
                cursor.advance(offset + len(framing.list_opener if in_list else framing.list_closer))
            else:
                if not lost:
                    found = excerpt(text[offset : offset + 100])
                    yield self._bad(f"expected an ad that starts with `{framing.opener}`, found {found}")
                lost = True
                cursor.advance(cursor.line_end())
        if in_list and not lost:
            yield self._bad(f"the file is truncated: it ends before the closing `{framing.list_closer}`")

    def _bad(self, cause: str, lines: int = 0) -> BadAd:
        return BadAd(InputError(cause, self._cursor.path, self._cursor.line + lines))

    def _record(self, ad: Ad) -> AdRecord:
        cursor = self._cursor
        notice = self._texts.notice and f"{cursor.path}:{cursor.line}: {self._texts.notice}"
        return AdRecord(ad, cursor.path, cursor.line, notice)

    def _read_ad(self) -> AdRecord | BadAd | None:
        """Read the ad at the cursor. Return None if the file ends inside it."""
        cursor = self._cursor
        while (end := self._end_of_ad()) is None:
            if not cursor.extend():
                return None
        cursor.check_ad_size(end - cursor.offset, cursor.line)
        record: AdRecord | BadAd
        try:
            record = self._record(Ad(self._framing.entries(cursor.text[cursor.offset : end], self._texts)))
        except MalformedAd as error:
            record = self._bad(error.cause, error.lines)
        except RecursionError:
            record = self._bad("this ad is nested too deeply")
        cursor.advance(end)
        return record

    def _end_of_ad(self) -> int | None:
        """Return the offset where the ad at the cursor ends; None if more text must be loaded.

        An ad that is never closed ends where the next one starts.
        """
        text, offset = self._cursor.text, self._cursor.offset
        depth = opened = 0
        while (mark := self._next_mark(text, offset)) and mark.end() > offset:
            offset = mark.end()
            if mark.lastindex == 1:
                if depth and _starts_afresh(text, mark.start(1)):
                    return mark.start(1)
                depth, opened = depth + 1, opened + 1
                if opened > MAX_NESTED_PARTS:
                    cause = f"this ad has more than the limit of {MAX_NESTED_PARTS:,} nested parts"
                    raise LimitError(cause, self._cursor.path, self._cursor.line)
            elif mark.lastindex == 2:
                depth -= 1
                if not depth:
                    return offset
        return None


def _starts_afresh(text: str, offset: int) -> bool:
    """Whether an opening mark is at the start of a line, in a place where no value could stand."""
    before = text[max(0, offset - 200) : offset]
    return before.endswith("\n") and before.rstrip()[-1:] not in _BEFORE_A_VALUE
