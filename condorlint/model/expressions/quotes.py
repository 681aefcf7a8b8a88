"""Expressions that have too few quotes, or too many."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.tree import STRING_LITERAL
from condorlint.model.expressions.bare_text import is_bare_text, is_plain_text
from condorlint.model.expressions.finding import all_expressions
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.lines.text import count_quotes, is_placeholder
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import hole


class UnquotedValue(NamedTuple):
    """A whole value that is text, where HTCondor reads an expression."""

    expression: SiteExpression
    span: Span

    @property
    def surely_runs(self) -> bool:
        return self.expression.surely_runs

    @property
    def parses(self) -> bool:
        return self.expression.node is not None and not self.expression.leftover

    @property
    def is_one_line(self) -> bool:
        text = self.span.text
        return text == self.expression.written.text.strip() and "\\" not in text and "\n" not in text

    @property
    def repairs(self) -> list[Edit]:
        if self.parses:
            return []
        return [Edit(self.span, f'"{self.span.text}"' if self.is_one_line else hole("the text"))]


class QuotedTwice(NamedTuple):
    """A reference inside quotes, to a macro whose value starts with a quote."""

    expression: SiteExpression
    name: str
    reference: Span

    @property
    def surely_runs(self) -> bool:
        return self.expression.surely_runs

    @property
    def with_its_quotes(self) -> Span | None:
        """Return the span of the whole string, if it holds nothing but the reference."""
        span = self.reference
        around = Span(span.file, max(span.start - 1, 0), span.end + 1)
        return around if around.text == f'"{span.text}"' else None

    @property
    def repairs(self) -> list[Edit]:
        if around := self.with_its_quotes:
            return [Edit(around, self.reference.text)]
        is_plain = self.reference.text == f"$({self.name})"
        return [Edit(self.reference, f"$STRING({self.name})" if is_plain else hole(self.reference.text))]


@per_site
def unquoted_values(site: Site) -> list[UnquotedValue]:
    texts = (each for each in all_expressions(site) if _may_be_text(each) and _lacks_quotes(each, site))
    return [UnquotedValue(each, each.written.strip().span()) for each in texts]


@per_site
def macros_quoted_twice(site: Site) -> list[QuotedTwice]:
    return [
        QuotedTwice(expression, name, span)
        for expression in all_expressions(site)
        if expression.leftover or (expression.error is not None and not expression.may_be_plain_text)
        for name, span in _quoted_in_quotes(expression)
        if span.file.editable
    ]


def _lacks_quotes(expression: SiteExpression, site: Site) -> bool:
    text, node = expression.text.text.strip(), expression.node
    if not text or not expression.written.strip().span().file.editable or is_placeholder(text):
        return False
    if node is not None and not expression.leftover:
        return is_bare_text(node, expression, site)
    if not is_plain_text(text):
        return False
    starts_with_attribute = node is not None and site_attributes(site).is_known(expression.source(node))
    return not starts_with_attribute or expression.result == "string"


def _may_be_text(expression: SiteExpression) -> bool:
    if expression.may_be_plain_text:
        return False
    own = own_attribute(expression.attribute or "")
    return expression.result in ("string", "any") and (own is None or own.type in ("string", None))


def _quoted_in_quotes(expression: SiteExpression) -> Iterator[tuple[str, Span]]:
    """Yield each macro whose first character is a quote that closes a string opened outside it."""
    text = expression.text
    if count_quotes(text.text) % 2:
        return
    for string in re.finditer(STRING_LITERAL, text.text):
        first, inside, last = (
            text.origin(at, at + 1) for at in (string.start(), string.end() - 2, string.end() - 1)
        )
        if first is None or inside is None or last is None:
            continue
        entered = [step for step in last.via if step not in inside.via and step not in first.via]
        if entered and last.via[: len(first.via)] == first.via:
            yield entered[0]
