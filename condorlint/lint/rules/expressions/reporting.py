"""Findings about a part of an expression, placed where that part is written."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from condorlint.classad.tree import Node
from condorlint.lint.findings import Finding, Severity, replacing
from condorlint.lint.labels import innermost_first
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site
from condorlint.source.files import NOWHERE, Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Origin


class TextRange(NamedTuple):
    """Offsets into an expression's text."""

    start: int
    end: int


class PartFinding(NamedTuple):
    """A finding that is not yet placed. `replacement` is the likely repair of the text of `part`."""

    part: Node | TextRange
    message: str
    label: str
    effect: str
    help: str
    replacement: str | None = None
    severity: Severity | None = None


Inspection = Callable[[SiteExpression, Site], Iterable[PartFinding]]


def findings(expressions: Iterable[SiteExpression], inspect: Inspection, site: Site) -> Iterator[Finding]:
    """Text that several expressions share is reported once, and text that HTCondor ships not at all."""
    seen: set[Span] = set()
    for expression in expressions:
        for fault in inspect(expression, site):
            start, end = fault.part.start, fault.part.end
            origin = expression.text.origin(start, end)
            is_the_sites = origin is not None and (
                origin.span.file.editable or _is_pasted_by_the_site(origin, expression.text.text[start:end])
            )
            if is_the_sites and (span := expression.text.span(start, end)).file.editable and span not in seen:
                seen.add(span)
                yield _placed(fault, expression)


def _is_pasted_by_the_site(origin: Origin, text: str) -> bool:
    """Unknown text, such as the host's name, is judged at the reference that brings it in."""
    reference = origin.via[-1].span if origin.via else None
    is_own_reference = reference is not None and reference.file.editable and "$" in reference.text
    return origin.span == NOWHERE or (has_hole(text) and is_own_reference)


def are_written_together(one: Node | TextRange, other: Node | TextRange, expression: SiteExpression) -> bool:
    """Whether both parts stand in the same definition, so that no macro brings in just one of them."""
    first, second = (expression.text.origin(each.start, each.end) for each in (one, other))
    return first is not None and second is not None and first.via == second.via


def expanded_text(expression: SiteExpression) -> str:
    """What to show as the expansion: nothing, if the text is as it was written."""
    return "" if expression.text.text == expression.written.text else expression.text.text


def _placed(fault: PartFinding, expression: SiteExpression) -> Finding:
    start, end = fault.part.start, fault.part.end
    at, related = innermost_first(expression.trail(start, end), fault.label, expression.name)
    is_as_written = at.span.text == expression.text.text[start:end]
    return Finding(
        fault.message,
        at,
        related,
        "" if is_as_written and not related else expanded_text(expression),
        fault.effect,
        fault.help,
        replacing(at.span, fault.replacement) if fault.replacement is not None and is_as_written else None,
        fault.severity,
    )


def when_undefined(expression: SiteExpression, value: str = "undefined") -> str:
    """The effect of a part that is always `undefined`, or always `error`."""
    outcomes = {
        "boolean": f"so a test of it never makes {expression.name} true",
        "number": f"so {expression.name} gives no number where it depends on it",
        "string": f"so {expression.name} gives no text where it depends on it",
    }
    rest = outcomes.get(expression.result, "and so is what is computed from it")
    return f"it is always {value}, {rest}; HTCondor logs nothing"
