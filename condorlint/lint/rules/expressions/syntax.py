"""Expressions that do not parse."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.config.expansion import Reference
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.labels import innermost_first
from condorlint.lint.registry import rule
from condorlint.project.expressions import Expression, expressions
from condorlint.project.site import Site
from condorlint.source.files import Span


@rule("expression-syntax", Severity.ERROR)
def expression_syntax(site: Site) -> Iterator[Finding]:
    """A knob that HTCondor reads as a ClassAd expression does not parse once its macros are expanded.

    Nothing is checked at load. Depending on the knob, the daemon exits, or it runs on without the
    policy and logs at most a line. This covers every expression knob, and the knobs that
    `STARTD_ATTRS`, `SUBMIT_ATTRS` and the like publish. A macro that is not known stands for any operand.

    Bad:
        SYSTEM_PERIODIC_REMOVE = (JobStatus == 5 && NumHolds > 4

    Good:
        SYSTEM_PERIODIC_REMOVE = (JobStatus == 5 && NumHolds > 4)
    """
    seen: set[Span] = set()
    for expression in expressions(site):
        error = expression.error
        if error is None or error.beside_hole:
            continue
        trail = expression.trail(error.start, error.end)
        if trail[-1] in seen:
            continue
        seen.add(trail[-1])
        at, related = innermost_first(trail, "", expression.name)
        empty = _empty_macros(expression)
        yield Finding(
            f"{expression.name} is not a valid expression: {error.message}",
            at,
            [*related, *(Label(each.span, "expands to nothing") for each in empty[:3])],
            expands_to=""
            if expression.text.text == expression.value.definition.written.text
            else expression.text.text,
            effect=expression.when_unparsable(),
            help=f"give {empty[0].name} a value, or remove the reference"
            if empty
            else "correct the expression",
            severity=None if expression.value.definition.taken is not False else Severity.WARNING,
        )


def _empty_macros(expression: Expression) -> list[Reference]:
    return [
        reference
        for reference in expression.value.expansion.all_references()
        if reference.span.file.editable
        and reference.macro.default_start is None
        and (reference.value.rope.size == 0 if reference.value else expression.value.config.is_complete)
    ]
