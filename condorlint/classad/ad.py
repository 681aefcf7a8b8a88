"""Ads: attribute names with the text of their expressions, which is parsed only when it is needed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from condorlint.classad.tree import Node, Syntax

if TYPE_CHECKING:
    from condorlint.catalog.version import Version
    from condorlint.classad.values import Value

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


class ExactText(str):
    """Old-syntax text that would not parse back to its expression, and so carries it.

    It equals only an `ExactText` of the same node, so a cache keyed by text cannot confuse the two.
    """

    node: Node

    def __new__(cls, text: str, node: Node) -> ExactText:
        self = super().__new__(cls, text)
        self.node = node
        return self

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ExactText) and other.node is self.node

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(self.node)


def expression_of(text: str, version: Version) -> Node:
    """The tree of an attribute's text. Raises `ParseError`."""
    from condorlint.classad.parser import parse

    return text.node if isinstance(text, ExactText) else parse(text, version)


def text_of(node: Node, version: Version) -> str:
    """Text to store in an ad, from which `expression_of` gives the same expression back."""
    from condorlint.classad.unparser import unparse

    return ExactText(unparse(node, version, Syntax.OLD), node)


def text_of_value(value: Value, version: Version) -> str:
    """Text to store in an ad, which evaluates to exactly `value`."""
    from condorlint.classad.unparser import node_of

    return text_of(node_of(value, version), version)
