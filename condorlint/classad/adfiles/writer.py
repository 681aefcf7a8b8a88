"""Writing ads in the `-long` form."""

from __future__ import annotations

import re
from itertools import filterfalse
from operator import itemgetter
from typing import BinaryIO

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, expression_of
from condorlint.classad.adfiles.texts import CACHE_CHARS, PLAIN
from condorlint.classad.unparser import unparse
from condorlint.source.holes import reveal


class AdWriter:
    """Prints ads as `condor_q -long` does: in order of name, and each value in its standard spelling."""

    def __init__(self, version: Version) -> None:
        self._is_plain = re.compile(PLAIN).fullmatch
        self._spellings = _Spellings(version)

    def format(self, ad: Ad) -> str:
        """A line for each attribute, and the blank line that ends an ad."""
        entries = list(map(ad.entries.__getitem__, sorted(ad.entries)))
        expressions = filterfalse(self._is_plain, set(map(itemgetter(1), entries)))
        respelt = {text: spelt for text in expressions if (spelt := self._spellings[text]) != text}
        if respelt:
            entries = [(name, respelt.get(text, text)) for name, text in entries]
        return reveal("\n".join([*map(" = ".join, entries), "\n"]))

    def value(self, text: str) -> str:
        """What `format` prints after the `=`."""
        return reveal(text if self._is_plain(text) else self._spellings[text])

    def write(self, ad: Ad, stream: BinaryIO) -> None:
        stream.write(self.format(ad).encode("utf-8", "surrogateescape"))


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
