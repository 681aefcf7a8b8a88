"""Expressions that do not parse."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.classad.expression import try_to_parse
from condorlint.classad.parser import ParseError
from condorlint.config.expansion import MacroLookup
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Confidence, Finding, Severity
from condorlint.lint.labels import innermost_first, while_overridden
from condorlint.lint.part_findings import expanded_text
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import all_expressions, overridden_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site
from condorlint.source.files import Span


@rule("expression-syntax", Severity.ERROR, over=all_expressions)
def expression_syntax(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """A knob that HTCondor reads as a ClassAd expression does not parse once its macros are expanded.

    Nothing is checked at load. Depending on the knob, the daemon exits, or it runs on without the
    policy and logs at most a line. This covers every expression knob, and the knobs that
    `STARTD_ATTRS`, `SUBMIT_ATTRS` and the like publish. A macro that is not known stands for any operand.
    A value that another file replaces is checked too, as a warning.

    Bad:
        SYSTEM_PERIODIC_REMOVE = (JobStatus == 5 && NumHolds > 4

    Good:
        SYSTEM_PERIODIC_REMOVE = (JobStatus == 5 && NumHolds > 4)
    """
    yield from _syntax_error(expression)


@expression_syntax.also(over=overridden_expressions)
def _in_overridden_value(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    # The later file may have emptied a macro that only this value needs.
    if expression.error is not None and _gap_at_fault(expression, expression.error) is None:
        yield from (while_overridden(each, expression.value) for each in _syntax_error(expression))


def _syntax_error(expression: SiteExpression) -> Iterator[Finding]:
    error = expression.error
    if (
        error is None
        or expression.script
        or _is_meant_as_text(expression)
        or _lacks_another_hosts_value(expression)
    ):
        return
    gap = _gap_at_fault(expression, error)
    trail, label = expression.trail(error.start, error.end), ""
    cause, advice = error.message, _advice(expression, error)
    if gap is not None:
        cause = f"{gap.name} is empty, so an operand is missing"
        advice = f"give {gap.name} a value, or a default as in `$({gap.name}:True)`"
        if gap.span.file.editable:
            trail, label = [gap.span], "expands to nothing"
    elif len(trail) > 1 and _is_sound_alone(expression, trail[-2]):
        trail, label = trail[:-1], "sound by itself, but not after what comes before it"
    yield Finding(
        f"{expression.name} is not a valid expression: {cause}",
        *innermost_first(trail, label, expression.name),
        expands_to=expanded_text(expression),
        effect=expression.when_unparsable,
        help=advice,
        confidence=Confidence.MEDIUM if expression.falls_back_to_text else None,
    )


def _is_sound_alone(expression: SiteExpression, span: Span) -> bool:
    """Return whether the macro reference at `span` expands to a whole expression."""
    references = expression.expansion.all_references() if expression.expansion else ()
    macro = next((each.value for each in references if each.span == span), None)
    if macro is None:
        return False
    return try_to_parse(macro.value.text, expression.version, expression.syntax, False)[1] is None


def _extends_nothing(expression: SiteExpression) -> bool:
    definition = expression.definition
    return definition.previous is None and f"$({definition.knob})" in expression.written.text.upper()


def _lacks_another_hosts_value(expression: SiteExpression) -> bool:
    """Return whether the value builds on one that only a host which takes its branch has.

    An example is `X = $(X) || more` under `if defined X`.
    """
    definition = expression.definition
    return definition.taken is False and (
        definition.provider is Provider.TEMPLATE or _extends_nothing(expression)
    )


def _advice(expression: SiteExpression, error: ParseError) -> str:
    definition = expression.definition
    if not expression.text.text[: error.start].strip("( ") and _extends_nothing(expression):
        return f"{definition.name} has no earlier value; give a default, as in `$({definition.name}:False)`"
    return "correct the expression"


def _is_meant_as_text(expression: SiteExpression) -> bool:
    """Return whether HTCondor may rightly take the text as it stands."""
    starts_an_expression = re.match(r"\s*(?:\w*\(|[\w.]+\s*(?:\?|=[=?!]|!=))", expression.text.text)
    return expression.falls_back_to_text and not starts_an_expression


def _gap_at_fault(expression: SiteExpression, error: ParseError) -> MacroLookup | None:
    """Return the empty macro that stands where the parser misses an operand, if there is one."""
    fault = expression.text.origin(error.start, error.end)
    if not expression.expansion or not fault:
        return None
    for reference in expression.expansion.all_references():
        is_empty = reference.value.rope.size == 0 if reference.value else expression.value.config.is_complete
        if is_empty and reference.macro.default_start is None:
            first, second = sorted((reference.span, fault.span), key=lambda span: span.start)
            if first.file is second.file and not first.file.text[first.end : second.start].strip(" \t\r\n\\"):
                return reference
    return None
