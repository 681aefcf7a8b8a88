"""Checking the text of attribute values, and converting it between syntaxes, with few parses."""

from __future__ import annotations

import re
from collections.abc import Iterable

from condorlint.catalog.version import Version
from condorlint.classad.ad import text_of
from condorlint.classad.adfiles.records import MalformedAd
from condorlint.classad.adfiles.surroundings import stray_character
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Node, Syntax

STRING = r'"[^"\n]*"'
REAL = r"-?[0-9]+\.[0-9]+"
# Patterns for the constants that make up most of a dump. All parse in old syntax.
LITERALS = (
    STRING,
    "[1-9][0-9]*",
    "0",
    "false",
    "true",
    "-[1-9][0-9]*",
    REAL,
    "undefined",
)
# The constants that read and print the same in either syntax.
PLAIN = r'"[ !#-\[\]-~]*"|-?[1-9][0-9]{0,17}|0|false|true|undefined|0\.0'

CACHE_CHARS = 1_000_000
_DIGITS_ALIKE = str.maketrans("23456789", "11111111")


def parse_value(text: str, version: Version, syntax: Syntax, subject: str) -> Node:
    """Parse an attribute's value. Raises `MalformedAd`, with a cause that starts with `subject`."""
    try:
        return parse(text, version, syntax=syntax)
    except ParseError as error:
        stray = stray_character(text)
        cause = f"has {stray}" if stray else f"does not parse: {error}"
        raise MalformedAd(f"{subject} {cause}", text.count("\n", 0, error.start)) from None


def nested_ad_source(attributes: Iterable[tuple[str, str]]) -> str:
    """Return the new-syntax text of an ad, given each name with the new-syntax text of its value."""
    quoted = ((re.sub(r"['\\]", r"\\\g<0>", name), source) for name, source in attributes)
    return "[" + ";".join(f"'{name}'={source}" for name, source in quoted) + "]"


class TextChecker:
    """Checks and converts the attribute values of one file, with a bounded cache of the results."""

    def __init__(self, version: Version) -> None:
        self.version = version
        self.notice = ""  # about a value that was read in a way that may surprise
        self.valid: set[str] = set()  # old-syntax texts
        self._converted: dict[str, str] = {}
        self._chars = 0
        self._is_plain = re.compile(PLAIN).fullmatch

    def check(self, name: str, text: str) -> None:
        """Raise `MalformedAd` unless the old-syntax `text` parses."""
        if text in self.valid or self._is_plain(text):
            return
        # Jobs often differ only in a number. Only a date can be made invalid by its digits.
        shape = text if "abstime" in text.lower() else "\0" + text.translate(_DIGITS_ALIKE)
        if shape not in self.valid:
            parse_value(text, self.version, Syntax.OLD, f"the value of {name}")
        self._make_room(text)
        self.valid.update((text, shape))

    def from_new_syntax(self, name: str, text: str) -> str:
        """Convert a new-syntax value to the old-syntax text that an `Ad` holds. Raises `MalformedAd`."""
        if self._is_plain(text):
            return text
        converted = self._converted.get(text)
        if converted is None:
            node = parse_value(text, self.version, Syntax.NEW, f"the value of {name}")
            self._make_room(text)
            converted = self._converted[text] = text_of(node, self.version)
        return converted

    def _make_room(self, text: str) -> None:
        self._chars += len(text) + 50
        if self._chars > CACHE_CHARS:
            self.valid.clear()
            self._converted.clear()
            self._chars = 0
