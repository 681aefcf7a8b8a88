"""Parts of an expression's text, and where they come from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.tree import Node
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.source.files import NOWHERE
from condorlint.source.holes import has_hole, hole_ranges, reveal


class TextRange(NamedTuple):
    """Offsets into an expression's text."""

    start: int
    end: int


def are_written_together(one: Node | TextRange, other: Node | TextRange, expression: SiteExpression) -> bool:
    """Return whether both parts stand in the same definition, so that no macro brings in just one."""
    first, second = (expression.text.origin(each.start, each.end) for each in (one, other))
    return first is not None and second is not None and first.via == second.via


def job_macros(expression: SiteExpression) -> Iterator[tuple[TextRange, str]]:
    """Yield the range and the name of each `$(MY.name)` in a statement of a transform."""
    text = expression.text.text
    if not expression.script:
        return
    for start, end in hole_ranges(text):
        label = reveal(text[start:end])
        if label.upper().startswith("$(MY.") and (name := label[5:-1].partition(":")[0]).isidentifier():
            yield TextRange(start, end), name


def is_written_by_the_site(part: Node | TextRange, expression: SiteExpression) -> bool:
    """Return whether the site wrote that part, or the `$( )` that brings it in as unknown text."""
    origin = expression.text.origin(part.start, part.end)
    if origin is None:
        return False
    if origin.span.file.editable or origin.span == NOWHERE:
        return True
    reference = origin.via[-1].span if origin.via else NOWHERE
    is_unknown = has_hole(expression.text.text[part.start : part.end])
    return is_unknown and reference.file.editable and "$" in reference.text
