"""The `-long` form: a line `Name = value` for each attribute, and a blank line or banner between ads."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.classad.ad import Ad, Entry
from condorlint.classad.adfiles.cursor import Cursor
from condorlint.classad.adfiles.layout import AdLayout, LayoutLearner, MatchedAd, Notation
from condorlint.classad.adfiles.records import TRUNCATED, AdRecord, BadAd, MalformedAd
from condorlint.classad.adfiles.surroundings import banner_end, excerpt, stray_character
from condorlint.classad.adfiles.texts import CACHE_CHARS, LITERALS, STRING, TextChecker
from condorlint.source.errors import InputError

_NAME = r"(?![Mm][Yy]\.)\w[\w.:-]*|'[^'\n]+'"
_SPACE = " \t\r\f\v"
_LOOK_AHEAD = 16 * 1024
_DUMP_ATTRIBUTES = 20  # an ad with fewer was typed by hand, or cut down by -attributes
_IN_EVERY_DUMP = frozenset({"mytype", "procid", "requirements", "targettype", "user"})
_ONCE_IN_AN_AD = frozenset({"clusterid", "mytype", "name"})

_NOTATION = Notation(
    attribute=lambda name, value: f"{re.escape(name)} = {value}\n",
    literals={STRING: r'"(?=[^"]*"\n).*"'},  # At the end of a line, this form matches faster.
    any_value=r"\S.*(?<![\s;])",
)

is_attribute_name = re.compile(_NAME, re.ASCII).fullmatch


class _Draft:
    """An ad whose last line has not been seen yet."""

    def __init__(self, line: int, entries: dict[str, Entry] | None = None) -> None:
        self.line = line
        self.entries = entries or {}
        self.fault: InputError | None = None
        self.notice = ""

    def set_again(self, key: str, entry: Entry, place: str) -> None:
        """Take the later value of an attribute, as HTCondor does."""
        self.entries[key] = (self.entries[key][0], entry[1])
        if key in _ONCE_IN_AN_AD and not self.notice:
            self.notice = (
                f"{place}: {entry[0]} is set again, so several ads seem to be read as one; "
                "put a blank line between them"
            )


class LongForm:
    def __init__(self, cursor: Cursor, texts: TextChecker) -> None:
        self._cursor = cursor
        self._texts = texts
        self._learner = LayoutLearner(_NOTATION)
        self._earlier: list[str] = []  # the keys of an earlier ad
        self._known: dict[str, tuple[str, Entry]] = {}  # the key and entry of each line already seen
        self._known_chars = 0
        self._literal_line = re.compile(f"({_NAME}) = ({'|'.join(LITERALS)})", re.ASCII).fullmatch
        self._next_break = re.compile(r"\n(?:\*\*\*.*)?\n+").search

    def __iter__(self) -> Iterator[AdRecord | BadAd]:
        cursor, learner = self._cursor, self._learner
        while cursor.look_ahead(_LOOK_AHEAD):
            layout = learner.layout
            match = layout.match(cursor.text, cursor.offset)
            if match is not None and self._is_a_sound_ad(match, layout):
                yield AdRecord(MatchedAd(layout, match), cursor.path, cursor.line)
                cursor.advance(match.end() + 1)
            else:
                yield from self._read_by_line()

    def _is_a_sound_ad(self, match: re.Match[str], layout: AdLayout) -> bool:
        """Return whether the matched lines end in a blank one, and all their values parse."""
        if match.lastindex is None or not match.string.startswith("\n", match.end()):
            return False
        texts = self._texts
        for group in layout.unchecked:
            value = match[group]
            if value is not None and value not in texts.valid:
                try:
                    texts.check(layout.names[group - 1], value)
                except MalformedAd:
                    return False
        return True

    def _read_by_line(self) -> Iterator[AdRecord | BadAd]:
        """Yield the ads that the learnt layout does not match, up to the next break between ads."""
        cursor, known = self._cursor, self._known
        draft = None
        size = 0
        while cursor.look_ahead(1):
            first = cursor.line
            stretch = self._take_stretch()
            if draft is None and (entries := self._plain_ad(stretch)):
                self._learner.watch(entries)
                yield self._finish(_Draft(first, entries))
                return
            for number, line in enumerate(stretch.removesuffix("\n").split("\n"), first):
                try:
                    said = known.get(line) or (line and self._attribute(line))
                except MalformedAd as error:
                    draft = self._with_fault(draft, error, number, stretch)
                    continue
                if said:
                    draft = draft or _Draft(number)
                    key, entry = said
                    if key in draft.entries:
                        draft.set_again(key, entry, f"{cursor.path}:{number}")
                    else:
                        draft.entries[key] = entry
                elif draft is not None and not line.lstrip().startswith("#"):
                    yield self._finish(draft)
                    draft, size = None, 0
            if draft is None:
                return
            size += len(stretch)
            cursor.check_ad_size(size, draft.line)
        if draft is not None:
            yield self._finish_last(draft)

    def _with_fault(self, draft: _Draft | None, error: MalformedAd, line: int, stretch: str) -> _Draft:
        """Record a bad line in its ad, and return that ad. Only an ad's first fault is kept."""
        may_be_cut = (draft or self._earlier) and not stretch.endswith("\n")
        cause = f"{error.cause}; the file may be truncated" if may_be_cut else error.cause
        draft = draft or _Draft(line)
        draft.fault = draft.fault or InputError(cause, self._cursor.path, line)
        return draft

    def _plain_ad(self, stretch: str) -> dict[str, Entry] | None:
        """Return the entries of a stretch that is one whole ad, with a different attribute on each line.

        Return None for any other stretch.
        """
        if not stretch.endswith("\n\n"):
            return None
        lines, known = stretch.rstrip("\n").split("\n"), self._known.get
        try:
            entries = dict(filter(None, [known(line) or self._attribute(line) for line in lines]))
        except MalformedAd:
            return None
        return entries if len(entries) == len(lines) else None

    def _take_stretch(self) -> str:
        """Consume and return whole lines, up to the next break between ads or the last loaded line."""
        cursor = self._cursor
        first_end = cursor.line_end()
        found = self._next_break(cursor.text, cursor.offset)
        end = found.end() if found else max(first_end, cursor.text.rfind("\n") + 1)
        stretch = cursor.text[cursor.offset : end]
        cursor.advance(end)
        return stretch

    def _finish(self, draft: _Draft) -> AdRecord | BadAd:
        if draft.fault is not None:
            return BadAd(draft.fault)
        self._earlier = list(draft.entries)
        return AdRecord(Ad(draft.entries), self._cursor.path, draft.line, draft.notice)

    def _finish_last(self, draft: _Draft) -> AdRecord | BadAd:
        """Finish an ad that the end of the file closes, which may have cut it short."""
        if draft.fault is None and _stops_short(draft.entries, self._earlier):
            draft.fault = InputError(TRUNCATED, self._cursor.path, draft.line)
        return self._finish(draft)

    def _attribute(self, line: str) -> tuple[str, Entry] | None:
        """Return the key and entry that a line sets; None for a blank line, comment or banner.

        Raises `MalformedAd`.
        """
        literal = self._literal_line(line)
        entry = (literal[1], literal[2]) if literal else self._typed_attribute(line.strip(_SPACE))
        if entry is None:
            return None
        self._known_chars += len(line) + 50
        if self._known_chars > CACHE_CHARS:
            self._known.clear()
            self._known_chars = 0
        said = self._known[line] = (entry[0].lower(), entry)
        return said

    def _typed_attribute(self, line: str) -> Entry | None:
        name, equals, value = (part.strip(_SPACE) for part in line.partition("="))
        if equals and is_attribute_name(name):
            value = value.removesuffix(";").rstrip(_SPACE)
            if not value:
                raise MalformedAd(f"{name} has no value")
            self._texts.check(name, value)
            return name, value
        if not line or line.startswith("#") or banner_end(line) is not None:
            return None
        if stray := stray_character(name):
            raise MalformedAd(f"{excerpt(line)} has {stray}")
        if equals and (custom := re.fullmatch(r"(?:\+|[Mm][Yy]\.)(\w+)", name)):
            raise MalformedAd(f"{excerpt(name)} is how a submit file spells it; in an ad write `{custom[1]}`")
        raise MalformedAd(f"expected `Name = value`, found {excerpt(line)}")


def _stops_short(last: dict[str, Entry], keys: list[str]) -> bool:
    """Return whether the file's last ad looks truncated.

    It does if it starts like an earlier ad, which has `keys`, but lacks a later attribute that every dump
    has.
    """
    shared = [index for index, key in enumerate(keys) if key in last]
    if len(keys) < _DUMP_ATTRIBUTES or not shared or 2 * len(shared) <= shared[-1]:
        return False
    return not _IN_EVERY_DUMP.isdisjoint(keys[shared[-1] + 1 :])
