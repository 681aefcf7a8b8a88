"""The arguments of a `queue` statement: how many jobs, and the values of their variables."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.numbers import read_integer
from condorlint.source.characters import shorten
from condorlint.source.errors import fault_at
from condorlint.source.files import Span
from condorlint.source.holes import macro_hole
from condorlint.source.traced import Traced

_MAX_COUNT = 2**31 - 1
_KEYWORD = r"(?i)(?<!\S)(in|from|matching)(?![^\s(])\s*"
_COUNT = r"(?s)(.*[^\w\s,.]\s*[0-9]*|[0-9][0-9.]*|)(.*)"  # what is left names the variables
_DEFAULT_VARIABLE = "ITEM"

Items = dict[str, Traced]


class QueueStatement(NamedTuple):
    span: Span
    repeats: int
    variables: tuple[str, ...] = ()  # in upper case
    rows: list[Traced] | None = None  # None when there is no list, or it is not modelled
    unmodelled: str = ""  # why one job stands in for an unknown number
    chosen: slice = slice(None)  # of the rows

    @property
    def size(self) -> int:
        return self.repeats * (1 if self.rows is None else len(self.rows[self.chosen]))

    def jobs(self, version: Version) -> Iterator[tuple[int, int, Items]]:
        """The row, the step within it, and the variables of each job."""
        items: Items = {}
        keeps_values = behaves(version, "short-item-keeps-values")
        for index, row in list(enumerate([None] if self.rows is None else self.rows))[self.chosen]:
            fields = self._items(row)
            if keeps_values:
                items = {
                    **items,
                    **{name: text for name, text in fields.items() if text or name == self.variables[0]},
                }
            elif row is None or row:  # A blank line in a file of items repeats the one before.
                items = fields
            for step in range(self.repeats):
                yield index, step, items

    def _items(self, row: Traced | None) -> Items:
        """Split a row among the variables: each takes a word, and the last one takes the rest."""
        if row is None:
            return {name: Traced.at(self.span, macro_hole(name.capitalize())) for name in self.variables}
        items, rest = dict.fromkeys(self.variables, Traced()), 0
        for name, field in zip(self.variables[:-1], re.finditer(r"([^,\s]*)\s*,?\s*", row.text)):
            items[name], rest = row.slice(*field.span(1)), field.end()
        return {**items, self.variables[-1]: row.slice(rest)}


def parse_queue(
    arguments: Traced,
    span: Span,
    version: Version,
    following: Iterator[Traced],
    lines_of: Callable[[Traced], list[Traced] | None],
) -> QueueStatement:
    """Parse the expanded `arguments` of a `queue` statement.

    A list in parentheses takes its further lines from `following`. `lines_of` reads a named file, and
    gives None for one that is left unread.
    """
    keyword = re.search(_KEYWORD, arguments.text)
    if keyword is None:
        return _counted(arguments.text, span, version)
    head = re.fullmatch(_COUNT, arguments.text[: keyword.start()])
    assert head is not None
    variables = tuple(head[2].upper().replace(",", " ").split()) or (_DEFAULT_VARIABLE,)
    queue = _counted(head[1], span, version)._replace(variables=variables)
    form, source = keyword[1].lower(), arguments.slice(keyword.end())
    opening = re.match(r"(?:\[[^\]]*\]\s*|[a-z]+\s*(?=\())?(\()?", source.text, re.IGNORECASE)
    assert opening is not None
    lines = list(_enclosed(source.slice(opening.end()), span, following)) if opening[1] else None
    chosen = _slice_in(opening[0].rstrip("( "))
    if form == "matching" or chosen is None:
        named = (
            "`queue ... matching`" if form == "matching" else f"`queue ... {form} {opening[0].rstrip('( ')}`"
        )
        return queue._replace(unmodelled=named)
    source = source.slice(opening.end())
    queue = queue._replace(chosen=chosen)
    if form == "in":
        listed = [source] if lines is None else lines
        return queue._replace(rows=[word for line in listed for word in line.words()])
    rows = lines_of(source) if lines is None else lines
    return (
        queue._replace(unmodelled="the unread items of `queue ... from`")
        if rows is None
        else queue._replace(rows=rows)
    )


def _slice_in(text: str) -> slice | None:
    """Return the rows that a slice such as `[1:9:2]` picks, or all for no text; None for another form."""
    match = re.fullmatch(r"(?:\[(-?[0-9]{1,9})?:(-?[0-9]{1,9})?(?::([1-9][0-9]{0,8})?)?\])?", text)
    return (
        None if match is None else slice(*(None if bound is None else int(bound) for bound in match.groups()))
    )


def _counted(text: str, span: Span, version: Version) -> QueueStatement:
    count = read_integer(text, version) if text.strip() else 1
    if count is None or (isinstance(count, int) and not 0 <= count <= _MAX_COUNT):
        cause = f"`{shorten(text.strip())}` is not a number of jobs from 0 to {_MAX_COUNT:,}"
        raise fault_at(span, cause)
    if count == 0 and behaves(version, "queue-zero-submits-one"):
        count = 1
    return (
        QueueStatement(span, count)
        if isinstance(count, int)
        else QueueStatement(span, 1, unmodelled="the unknown count of `queue`")
    )


def _enclosed(first: Traced, span: Span, following: Iterator[Traced]) -> Iterator[Traced]:
    is_closed = first.text.rstrip().endswith(")")
    first = (first.slice(0, first.text.rindex(")")) if is_closed else first).strip()
    if first:
        yield first
    if is_closed:
        return
    for line in following:
        if line.text.startswith(")"):
            return
        yield line
    raise fault_at(span, "the list of this `queue` statement has no closing `)`")
