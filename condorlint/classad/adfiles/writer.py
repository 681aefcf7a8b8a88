"""Writing ads in the `-long` form."""

from __future__ import annotations

import re
from itertools import filterfalse
from operator import itemgetter
from typing import BinaryIO, Callable

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, expression_of
from condorlint.classad.adfiles.texts import CACHE_CHARS, PLAIN
from condorlint.classad.unparser import unparse
from condorlint.source.holes import reveal

_Form = tuple[str, Callable[[tuple[str, ...]], object]]
_MAX_TEMPLATE_CHARS = 4_000_000


class AdWriter:
    """Prints ads as `condor_q -long` does: in order of name, and each value in its standard spelling."""

    def __init__(self, version: Version) -> None:
        self._is_plain = re.compile(PLAIN).fullmatch
        self._spellings = _Spellings(version)
        self._forms = _Forms()
        self._standard: set[str] = set()  # recent texts that are printed as they are
        self._standard_chars = 0

    def format(self, ad: Ad) -> str:
        """A line for each attribute, and the blank line that ends an ad."""
        if not ad.entries:
            return "\n"
        names, texts = zip(*ad.entries.values())
        template, in_order = self._forms[names]
        if respelt := self._respelt(set(texts)):
            texts = tuple(map(respelt.get, texts, texts))
        return reveal(template % in_order(texts))

    def _respelt(self, texts: set[str]) -> dict[str, str]:
        """The standard spelling of those that lack it."""
        fresh = texts - self._standard
        expressions = filterfalse(self._is_plain, fresh)
        respelt = {text: spelt for text in expressions if (spelt := self._spellings[text]) != text}
        self._standard_chars += sum(map(len, fresh)) + 50 * len(fresh)
        if self._standard_chars > CACHE_CHARS:
            self._standard.clear()
            self._standard_chars = 0
        self._standard |= fresh.difference(respelt)
        return respelt

    def value(self, text: str) -> str:
        """What `format` prints after the `=`."""
        return reveal(text if self._is_plain(text) else self._spellings[text])

    def write(self, ad: Ad, stream: BinaryIO) -> None:
        stream.write(self.format(ad).encode("utf-8", "surrogateescape"))


class _Forms(dict[tuple[str, ...], _Form]):
    """For the names of an ad: its lines with `%s` for each value, and what puts the values in that order."""

    _chars = 0

    def __missing__(self, names: tuple[str, ...]) -> _Form:
        keys = list(map(str.lower, names))
        order = sorted(range(len(keys)), key=keys.__getitem__)
        template = "".join([names[index].replace("%", "%%") + " = %s\n" for index in order]) + "\n"
        self._chars += len(template)
        if self._chars > _MAX_TEMPLATE_CHARS:
            self.clear()
            self._chars = 0
        form = self[names] = (template, itemgetter(*order))
        return form


class _Spellings(dict[str, str]):
    """The standard spelling of each expression, with a bounded memory of those already printed."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._chars = 0

    def __missing__(self, text: str) -> str:
        self._chars += len(text) + 50
        if self._chars > CACHE_CHARS:
            self.clear()
            self._chars = 0
        spelt = self[text] = unparse(expression_of(text, self._version), self._version)
        return spelt
