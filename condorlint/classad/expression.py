"""Text that is read as an expression, together with its tree."""

from __future__ import annotations

from typing import Generic, Optional, TypeVar

from condorlint.catalog.version import Version
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import Node, Syntax
from condorlint.source.files import Span
from condorlint.source.traced import Traced

_N_co = TypeVar("_N_co", bound=Optional[Node], covariant=True)


class Expression(Generic[_N_co]):
    """The offsets of `node` and `error` point into `text`. An `Expression[Node]` is known to parse."""

    def __init__(self, text: Traced, node: _N_co, error: ParseError | None = None) -> None:
        self.text = text
        self.node = node
        self.error = error

    def span_of(self, part: Node | ParseError) -> Span:
        """Return the place where `part` is written, however many macros deep."""
        return self.text.span(part.start, part.end)

    def text_of(self, node: Node) -> str:
        return self.text.text[node.start : node.end]


def try_to_parse(
    text: str, version: Version, syntax: Syntax = Syntax.OLD, prefix: bool = False
) -> tuple[Node | None, ParseError | None]:
    """Return the `node` and the `error` of an `Expression`. One of them is None."""
    try:
        return parse(text, version, syntax=syntax, prefix=prefix), None
    except ParseError as error:
        return None, error
