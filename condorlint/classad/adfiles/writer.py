"""Writing ads in the `-long` form."""

from __future__ import annotations

import re
from typing import BinaryIO

from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, Entry, expression_of
from condorlint.classad.adfiles.texts import CACHE_CHARS, PLAIN
from condorlint.classad.unparser import unparse
from condorlint.source.holes import reveal


class AdWriter:
    """Prints ads as `condor_q -long` does: in order of name, and each value in its standard spelling."""

    def __init__(self, version: Version) -> None:
        self._lines = _Lines(version)

    def format(self, ad: Ad) -> str:
        """A line for each attribute, and the blank line that ends an ad."""
        entries = ad.entries
        return "".join([self._lines[entries[key]] for key in sorted(entries)]) + "\n"

    def value(self, name: str, text: str) -> str:
        """What `format` prints after the `=`."""
        return self._lines[name, text].partition(" = ")[2][:-1]

    def write(self, ad: Ad, stream: BinaryIO) -> None:
        stream.write(self.format(ad).encode("utf-8", "surrogateescape"))


class _Lines(dict[Entry, str]):
    """The line for each attribute, with a bounded memory of those already printed."""

    def __init__(self, version: Version) -> None:
        self._version = version
        self._is_plain = re.compile(PLAIN).fullmatch
        self._chars = 0

    def __missing__(self, entry: Entry) -> str:
        name, text = entry
        if not self._is_plain(text):
            text = unparse(expression_of(text, self._version), self._version)
        self._chars += len(text) + 50
        if self._chars > CACHE_CHARS:
            self.clear()
            self._chars = 0
        line = self[entry] = reveal(f"{name} = {text}\n")
        return line
