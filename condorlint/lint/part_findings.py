"""Findings about a part of an expression, placed where that part is written."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.classad.tree import Node
from condorlint.lint.findings import Confidence, Finding, Severity, replacing
from condorlint.lint.labels import innermost_first
from condorlint.model.expressions.parts import TextRange, is_written_by_the_site
from condorlint.model.expressions.site_expression import SiteExpression


class PartFinding(NamedTuple):
    """A finding that is not yet placed. `replacement` is the likely repair of the text of `part`."""

    part: Node | TextRange
    message: str
    label: str
    effect: str
    help: str
    replacement: str | None = None
    severity: Severity | None = None
    confidence: Confidence | None = None
    habit: str = ""

    def placed_in(self, expression: SiteExpression) -> Finding | None:
        """Return the finding at the text to edit, or None if HTCondor itself supplies that part."""
        start, end = self.part.start, self.part.end
        if not (
            is_written_by_the_site(self.part, expression) and expression.text.span(start, end).file.editable
        ):
            return None
        at, related = innermost_first(expression.trail(start, end), self.label, expression.name)
        is_as_written = at.span.text == expression.text.text[start:end]
        return Finding(
            self.message,
            at,
            related,
            "" if is_as_written and not related else expanded_text(expression),
            self.effect,
            self.help,
            replacing(at.span, self.replacement) if self.replacement is not None and is_as_written else None,
            self.severity,
            self.confidence,
            self.habit,
        )


def expanded_text(expression: SiteExpression) -> str:
    """Return the expansion to show, which is empty if the text is as it was written."""
    return "" if expression.text.text == expression.written.text else expression.text.text


def when_undefined(expression: SiteExpression, value: str = "undefined") -> str:
    """Describe the effect of a part that is always `undefined`, or always `error`."""
    outcomes = {
        "boolean": f"so a test of it never makes {expression.name} true",
        "number": f"so {expression.name} gives no number where it depends on it",
        "string": f"so {expression.name} gives no text where it depends on it",
    }
    rest = outcomes.get(expression.result, "and so is what is computed from it")
    return f"it is always {value}, {rest}; HTCondor logs nothing"
