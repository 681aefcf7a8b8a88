"""Ads: attribute names with the text of their expressions, which is parsed only when it is needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from condorlint.catalog.version import Version
from condorlint.classad.parser import ExactText, ParseError, expression_of, parse, plain_value
from condorlint.classad.tree import Node, shape
from condorlint.classad.unparser import node_of, unparse, unparse_value
from condorlint.classad.values import Value

__all__ = ["Ad", "Entry", "ExactText", "expression_of", "text_of", "text_of_value"]

Entry = tuple[str, str]  # the name as it is spelt, and the expression in old syntax


class Ad:
    """A mutable map that ignores the case of names and keeps their order."""

    __slots__ = ("entries",)

    def __init__(self, entries: dict[str, Entry] | None = None) -> None:
        """Adopt `entries`, whose keys are the names in lower case."""
        self.entries = {} if entries is None else entries

    @classmethod
    def of(cls, texts: Mapping[str, str]) -> Ad:
        return cls({name.lower(): (name, text) for name, text in texts.items()})

    def text(self, name: str) -> str | None:
        entry = self.entries.get(name.lower())
        return None if entry is None else entry[1]

    def texts(self, keys: tuple[str, ...]) -> Sequence[str | None]:
        """Return the text of each lower-case name. On an ad from a file this is faster than `text`."""
        return [entry and entry[1] for entry in map(self.entries.get, keys)]

    def set(self, name: str, text: str) -> None:
        """Store an expression. As in HTCondor, an attribute that exists keeps the spelling of its name."""
        key = name.lower()
        entry = self.entries.get(key)
        self.entries[key] = (name if entry is None else entry[0], text)

    def delete(self, name: str) -> None:
        self.entries.pop(name.lower(), None)

    def copy(self) -> Ad:
        return Ad(self.entries.copy())

    def items(self) -> Iterable[Entry]:
        return self.entries.values()

    def __contains__(self, name: str) -> bool:
        return name.lower() in self.entries

    def __repr__(self) -> str:
        return f"Ad.of({dict(self.items())!r})"


def text_of(node: Node, version: Version) -> str:
    """Text to store in an ad, from which `expression_of` gives the same expression back."""
    text = unparse(node)
    with suppress(ParseError):
        if shape(parse(text, version)) == shape(node):
            return text
    return ExactText(text, node)


def text_of_value(value: Value, version: Version) -> str:
    """Text to store in an ad, which evaluates to exactly `value`."""
    if isinstance(value, (int, str)):
        text = unparse_value(value, version)
        if isinstance(value, int) or plain_value(text) is not None:
            return text
    return text_of(node_of(value, version), version)
