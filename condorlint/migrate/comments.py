"""Carrying the comments in and around old ads over to the statements that replace them."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from condorlint.classad.tree import STRING_LITERAL
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.bracketed import Bracketed, Field

COMMENT = r"//[^\n]*|/\*(?s:.*?)\*/"
_IN_A_FILE = re.compile(rf"(?m)^[ \t]*(#[^\n]*)|{STRING_LITERAL}|({COMMENT})")


class _Anchor(NamedTuple):
    """The name of a field, or a bracket of an ad."""

    span: Span
    end: int  # of the field's value


class OldComments:
    """Each comment belongs to the field that it follows on a line, or else to what comes next."""

    def __init__(self, regions: Iterable[Span], ads: Iterable[Bracketed], defaults: Iterable[Field]) -> None:
        """`regions` holds the text that is replaced."""
        ads = list(ads)
        anchors = [_anchor(field) for field in (*defaults, *(f for ad in ads for f in ad.fields.values()))]
        anchors += [_Anchor(span, span.end) for ad in ads for span in (_opening(ad), _closing(ad))]
        anchors.sort(key=lambda each: each.span.start)
        self._owned: dict[Span, list[Span]] = {}
        self._left: dict[Span, None] = {}
        for region in regions:
            inside = [each for each in anchors if region.contains(each.span)]
            for found in _IN_A_FILE.finditer(region.file.text, region.start, region.end):
                if found.lastindex:
                    comment = Span(region.file, *found.span(found.lastindex))
                    self._left[comment] = None
                    if owner := self._owner(comment, inside):
                        self._owned.setdefault(owner, []).append(comment)

    def _owner(self, comment: Span, anchors: list[_Anchor]) -> Span | None:
        before = next((each for each in reversed(anchors) if each.span.start < comment.start), None)
        if before is not None and "\n" not in comment.file.text[before.end : comment.start]:
            return before.span
        return next((each.span for each in anchors if each.span.start > comment.start), None)

    def of_field(self, field: Field) -> tuple[str, ...]:
        return self._take(self._owned.get(_anchor(field).span, []))

    def before(self, ad: Bracketed) -> tuple[str, ...]:
        return self._take(self._owned.get(_opening(ad), []))

    def after(self, ad: Bracketed) -> tuple[str, ...]:
        return self._take(self._owned.get(_closing(ad), []))

    def left_in(self, region: Span) -> tuple[str, ...]:
        """Return the comments of a region that nothing has taken."""
        return self._take([each for each in self._left if region.contains(each)])

    def _take(self, comments: list[Span]) -> tuple[str, ...]:
        for each in comments:
            self._left.pop(each, None)
        return tuple(line for each in comments for line in _as_lines(each.text))


def _as_lines(comment: str) -> list[str]:
    if comment.startswith("#"):
        return [comment.rstrip().removesuffix("\\").rstrip()]
    inner = comment[2:-2] if comment.startswith("/*") else comment[2:]
    lines = (line.strip().removesuffix("\\").strip().removeprefix("* ") for line in inner.split("\n"))
    return [f"# {line}" for line in lines if line]


def _written(text: Traced) -> Span:
    return text.span().outermost


def _anchor(field: Field) -> _Anchor:
    name, value = _written(field.name), field.value.origin()
    ends = (each.outermost for each in (value.trail if value else ()))
    return _Anchor(name, next((each.end for each in ends if _follows(each, name)), name.end))


def _follows(span: Span, name: Span) -> bool:
    return (
        span.file is name.file
        and span.start >= name.end
        and not name.file.text[name.end : span.start].strip("= \t\r\n\\")
    )


def opening_of(ad: Bracketed) -> Traced:
    """Return the ad's `[`, which a comment can precede."""
    start = re.match(rf"(?:\s|{COMMENT})*", ad.text.text)
    assert start is not None
    return ad.text.slice(start.end(), start.end() + 1)


def _opening(ad: Bracketed) -> Span:
    return _written(opening_of(ad))


def _closing(ad: Bracketed) -> Span:
    return _written(ad.text.slice(len(ad.text) - 1))
