"""Writing ads in the `-long` form."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import filterfalse
from operator import itemgetter
from sys import intern
from typing import BinaryIO, Callable

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad
from condorlint.classad.adfiles.long_form import is_attribute_name
from condorlint.classad.adfiles.records import MalformedAd
from condorlint.classad.adfiles.texts import CACHE_CHARS, PLAIN, TextChecker
from condorlint.classad.parser import expression_of
from condorlint.classad.unparser import unparse
from condorlint.source.holes import reveal

_Form = tuple[list[str], Callable[[tuple[str, ...]], tuple[str, ...]]]
_MAX_FORM_CHARS = 4_000_000
_SAMPLING = 16
_LONGEST_USUAL = 2_000
_MAX_USUAL = 2_000  # A larger set is slower to search than its misses are to check.


class AdWriter:
    """Prints ads as `condor_q -long` does: in order of name, and each value in its standard spelling."""

    def __init__(self, version: Version) -> None:
        self._is_plain = re.compile(PLAIN).fullmatch
        self._are_plain = re.compile(f"(?:(?:{PLAIN})(?:\0|\\Z))*").fullmatch
        self._spellings = _Spellings(version)
        self._forms = _Forms()
        self._texts = TextChecker(version)
        self._usual: set[str] = set()  # texts that recur, and are printed as they are
        self._sample: set[str] = set()  # the texts of a recent ad
        self._count = 0

    def format(self, ad: Ad) -> str:
        """A line for each attribute, and the blank line that ends an ad."""
        return reveal(self._lines(ad))

    def _lines(self, ad: Ad) -> str:
        if not ad.entries:
            return "\n"
        names, texts = zip(*ad.entries.values())
        frame, in_order = self._forms[names]
        pieces = frame.copy()
        pieces[1::2] = in_order(self._standard(texts))
        return "".join(pieces)

    def _standard(self, texts: tuple[str, ...]) -> tuple[str, ...]:
        """Return each text in its standard spelling.

        Most texts recur from ad to ad and are remembered. One regular expression checks all the rest.
        """
        if len(self._usual) > _MAX_USUAL:
            self._usual.clear()
        unusual = list(filterfalse(self._usual.__contains__, texts))
        if not self._are_plain("\0".join(unusual)):
            spelt = {text: self._spellings[text] for text in filterfalse(self._is_plain, unusual)}
            self._learn(text for text in spelt if spelt[text] == text)
            return tuple(map(spelt.get, texts, texts))
        self._count += 1
        if self._count % _SAMPLING == 0:
            self._learn(self._sample.intersection(unusual))
            self._sample = set(unusual)
        return texts

    def _learn(self, texts: Iterable[str]) -> None:
        self._usual.update(text for text in texts if len(text) <= _LONGEST_USUAL)

    def value(self, text: str) -> str:
        """Return an attribute's text as `format` prints it after the `=`."""
        return reveal(text if self._is_plain(text) else self._spellings[text])

    def write(self, ad: Ad, stream: BinaryIO) -> list[str]:
        """Write an ad so that it can be read back. Return the attributes that are left out for that."""
        lines, left_out = self._lines(ad), []
        if (
            not lines.isascii()
            or "\\" in lines
            or self._spellings.has_line_breaks
            or self._forms.has_odd_names
        ):
            left_out = [name for name, text in ad.items() if not self._reads_back(name, text)]
        if left_out:
            rest = Ad({key: entry for key, entry in ad.entries.items() if entry[0] not in left_out})
            lines = self._lines(rest)
        stream.write(reveal(lines).encode("utf-8", "surrogateescape"))
        return left_out

    def _reads_back(self, name: str, text: str) -> bool:
        if self._forms.has_odd_names and not is_attribute_name(name):
            return False
        if text.isascii() and "\\" not in text and "\n" not in text:
            return True
        spelt = self.value(text)
        try:
            self._texts.check(name, spelt)
        except MalformedAd:
            return False
        return "\n" not in spelt


class _Forms(dict[tuple[str, ...], _Form]):
    """A bounded cache of the output layout for each tuple of attribute names.

    A layout is the text around the values, and a function that sorts the values by name.
    """

    _chars = 0
    has_odd_names = False  # some ad had a name that the -long form cannot spell

    def __missing__(self, names: tuple[str, ...]) -> _Form:
        self.has_odd_names = self.has_odd_names or not all(map(is_attribute_name, names))
        keys = list(map(str.lower, names))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        pieces = ["\n\n"] * (2 * len(names) + 1)
        pieces[:-1:2] = [intern(f"\n{names[index]} = ") for index in order]
        pieces[0] = pieces[0][1:]
        self._chars += sum(map(len, pieces))
        if self._chars > _MAX_FORM_CHARS:
            self.clear()
            self._chars = 0
        form = self[names] = (pieces, itemgetter(*order) if len(order) > 1 else tuple)
        return form


class _Spellings(dict[str, str]):
    """The standard spelling of each expression, with a bounded memory of those already printed."""

    has_line_breaks = False  # Some value had one, which the -long form cannot hold.

    def __init__(self, version: Version) -> None:
        self._version = version
        self._chars = 0

    def __missing__(self, text: str) -> str:
        self._chars += len(text) + 50
        if self._chars > CACHE_CHARS:
            self.clear()
            self._chars = 0
        spelt = self[text] = unparse(expression_of(text, self._version))
        self.has_line_breaks = self.has_line_breaks or "\n" in spelt
        return spelt
