"""Expressions that do not parse."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.classad.parser import ParseError
from condorlint.config.expansion import MacroLookup
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Finding, Severity
from condorlint.lint.labels import innermost_first
from condorlint.lint.registry import rule
from condorlint.lint.rules.expressions.quotes import is_misquoted
from condorlint.lint.rules.expressions.reporting import expanded_text
from condorlint.model.expressions.finding import all_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.lines.statements import is_placeholder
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
    for expression in all_expressions(site):
        error = expression.error
        if error is None or error.beside_hole or expression.script is not None or _is_other_text(expression):
            continue
        if _lacks_another_hosts_value(expression):
            continue
        gap = _gap_at_fault(expression, error)
        is_at_gap = gap is not None and gap.span.file.editable
        trail = [gap.span] if gap and is_at_gap else expression.trail(error.start, error.end)
        if is_misquoted(expression):
            trail = trail[:1]  # The macro that holds the text is right in itself.
        if trail[-1] in seen:
            continue
        seen.add(trail[-1])
        at, related = innermost_first(trail, "expands to nothing" if is_at_gap else "", expression.name)
        is_certain = expression.definition.taken is not False and not expression.falls_back_to_text
        yield Finding(
            f"{expression.name} is not a valid expression: "
            + (f"{gap.name} is empty, so an operand is missing" if gap else error.message),
            at,
            related,
            expands_to=expanded_text(expression),
            effect=expression.when_unparsable,
            help=f"give {gap.name} a value, or a default as in `$({gap.name}:True)`"
            if gap
            else _advice(expression, error),
            severity=None if is_certain else Severity.WARNING,
        )


def _extends_nothing(expression: SiteExpression) -> bool:
    definition = expression.definition
    return definition.previous is None and f"$({definition.knob})" in expression.written.text.upper()


def _lacks_another_hosts_value(expression: SiteExpression) -> bool:
    """As in `if defined X`, then `X = $(X) || more`: a host that takes the branch has an earlier value."""
    definition = expression.definition
    return definition.taken is False and (
        definition.provider is Provider.TEMPLATE or _extends_nothing(expression)
    )


def _advice(expression: SiteExpression, error: ParseError) -> str:
    definition = expression.definition
    if not expression.text.text[: error.start].strip("( ") and _extends_nothing(expression):
        return f"{definition.name} has no earlier value; give a default, as in `$({definition.name}:False)`"
    return "correct the expression"


def _is_other_text(expression: SiteExpression) -> bool:
    """Text that an installer replaces, or that HTCondor may rightly take as it stands."""
    text = expression.text.text
    if expression.falls_back_to_text:
        return re.match(r"\s*(?:\w*\(|[\w.]+\s*(?:\?|=[=?!]|!=))", text) is None
    return is_placeholder(re.sub(r'"[^"]*"|\$\{', "", text))


def _gap_at_fault(expression: SiteExpression, error: ParseError) -> MacroLookup | None:
    """The empty macro that stands where the parser misses an operand."""
    fault = expression.text.origin(error.start, error.end)
    for reference in expression.expansion.all_references() if expression.expansion and fault else ():
        is_empty = reference.value.rope.size == 0 if reference.value else expression.value.config.is_complete
        if is_empty and reference.macro.default_start is None and fault:
            first, second = sorted((reference.span, fault.span), key=lambda span: span.start)
            if first.file is second.file and not first.file.text[first.end : second.start].strip(" \t\r\n\\"):
                return reference
    return None
