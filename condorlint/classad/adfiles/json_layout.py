"""Reading a long dump of JSON ads quickly, with a learnt layout. Any other ad is left to `json_form`."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence

from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.framing import FramedForm
from condorlint.classad.adfiles.json_form import JSON_FORM, converted_value, has_marked_text
from condorlint.classad.adfiles.layout import AdLayout, LayoutLearner, MatchedAd, Notation
from condorlint.classad.adfiles.records import AdRecord, BadAd, MalformedAd
from condorlint.classad.adfiles.texts import CACHE_CHARS, REAL, STRING, TextChecker

_LONGEST_AD = 64 * 1024  # This bounds the memory that matching a nested value takes.
_SAFE_DIGITS = 18  # A longer integer may overflow.
_LITERALS = {
    STRING: r'"(?!/Expr\()[^"\\\n]*"',
    REAL: r"-?(?:0|[1-9][0-9]*)\.[0-9]+(?:[Ee][-+]?[0-9]+)?",
    "undefined": "null",
}
_ANY_STRING = r'"[^"\\\n]*(?:\\[^u\n][^"\\\n]*)*"'  # A `\u` needs a closer look.
_FLAT_PART = rf'[^\[\]{{}}"]|{_ANY_STRING}'
_NESTED = rf"[\[{{](?:{_FLAT_PART}|[\[{{](?:{_FLAT_PART})*[\]}}])*[\]}}]"  # two levels at most
_OPENING = re.compile(r"\{\s*", re.ASCII)
_CLOSING = re.compile(r"(?<![\s,])\s*\}(?:\s*,\s*)?", re.ASCII)


def _notation(head: str) -> Notation:
    """Return the notation of a file that starts with `head`. One fixed spacing matches faster."""
    colon, comma = re.search(r'"( ?: ?)', head), re.search(r'(,[ \t\n]*)"[^"]+" ?:', head)
    after_name, after_value = colon[1] if colon else ":", comma[1] if comma else ","

    def attribute(name: str, value: str) -> str:
        quoted = re.escape(json.dumps(name, ensure_ascii=False))
        return rf"{quoted}{after_name}{value}(?:{after_value}|(?=\s*\}}))"

    return Notation(attribute, _LITERALS, rf"{_ANY_STRING}|[-+.\w]+|{_NESTED}")


class JsonForm(FramedForm):
    def __init__(self, cursor: Cursor, texts: TextChecker, head: str) -> None:
        super().__init__(cursor, texts, JSON_FORM)
        self._learner = LayoutLearner(_notation(head))
        self._conversions = _Conversions(texts)

    def _read_ad(self) -> AdRecord | BadAd | None:
        cursor, layout = self._cursor, self._learner.layout
        text, start = cursor.text, cursor.offset
        opening = _OPENING.match(text, start)
        match = opening and layout.match(text, opening.end(), start + _LONGEST_AD)
        closing = match and _CLOSING.match(text, match.end())
        if match and closing and self._are_sound(match, layout):
            record = self._record(_JsonAd(layout, match, self._conversions))
            cursor.advance(closing.end())
            return record
        unusual = super()._read_ad()
        if isinstance(unusual, AdRecord):
            self._learner.watch(unusual.ad.entries)
        return unusual

    def _are_sound(self, match: re.Match[str], layout: AdLayout) -> bool:
        """Return whether each value that the layout does not vouch for can be read by itself."""
        conversions = self._conversions
        try:
            for group in layout.unchecked:
                conversions[match[group]]
        except MalformedAd:
            return False
        return not (conversions.has_bare_marks and has_marked_text(match[0]))


class _Conversions(dict["str | None", "str | None"]):
    """A bounded cache of the text that an ad holds for each JSON value. A lookup can raise `MalformedAd`."""

    _chars = 0
    has_bare_marks = False  # Some value was an expression only if jq has rewritten its ad.

    def __init__(self, texts: TextChecker) -> None:
        self._texts = texts
        self[None] = None

    def __missing__(self, written: str) -> str:
        if written.isdigit() and written.isascii() and len(written) <= _SAFE_DIGITS and written[0] != "0":
            return written  # Ids and times differ in every job.
        self._chars += len(written) + 50
        if self._chars > CACHE_CHARS:
            self.clear()
            self[None], self._chars = None, 0
        self.has_bare_marks = self.has_bare_marks or has_marked_text(written)
        text = self[written] = converted_value(written, self._texts)
        return text


class _JsonAd(MatchedAd):
    """A matched ad whose values are converted when they are asked for."""

    def __init__(self, layout: AdLayout, match: re.Match[str], conversions: _Conversions) -> None:
        super().__init__(layout, match)
        self._conversions = conversions

    def _values(self, match: re.Match[str]) -> Sequence[str | None]:
        return list(map(self._conversions.__getitem__, match.groups()))

    def text(self, name: str) -> str | None:
        found = super().text(name)
        return found if self._match is None else self._conversions[found]

    def texts(self, keys: tuple[str, ...]) -> Sequence[str | None]:
        found = super().texts(keys)
        return found if self._match is None else tuple(map(self._conversions.__getitem__, found))
