"""What follows from a macro that expands to nothing, proved by trying it with a value."""

from __future__ import annotations

from condorlint.classad.parser import ParseError
from condorlint.config.expansion import MacroLookup
from condorlint.model.expressions.finding import all_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import NOWHERE, Span
from condorlint.source.holes import hole
from condorlint.source.traced import Traced

_MAX_TRIALS = 400  # for one site, since each expands an expression or a whole transform again


class _Trials:
    """Tries each expression that does not parse with unknown text in place of its empty macros."""

    def __init__(self, site: Site) -> None:
        self.broken_by: dict[Span, SiteExpression] = {}
        self.no_operands: set[Span] = set()  # unknown text there would only hide another syntax error
        self.in_broken: set[Span] = set()  # in an expression that has another syntax error as well
        self._left = _MAX_TRIALS
        for expression in all_expressions(site):
            if (
                expression.error
                and expression.expansion
                and not (expression.has_unknown_text or expression.is_plain_text)
            ):
                lookups = [each for each in expression.expansion.all_references() if is_empty(each)]
                if lookups and self._left > 0:
                    self._try(expression, lookups)

    def _try(self, expression: SiteExpression, lookups: list[MacroLookup]) -> None:
        names = {each.name.upper() for each in lookups}
        error = self._error_with(names, expression)
        if error is None:
            needed = {
                name for name in names if self._left > 0 and self._error_with(names - {name}, expression)
            }
            self.broken_by.update((each.span, expression) for each in lookups if each.name.upper() in needed)
        elif error.beside_hole:
            self.no_operands.update(each.span for each in lookups)
        else:
            self.in_broken.update(each.span for each in lookups)

    def _error_with(self, names: set[str], expression: SiteExpression) -> ParseError | None:
        self._left -= 1
        values = {name: Traced.at(NOWHERE, hole(f"$({name})")) for name in names}
        return expression.parse_error_under(expression.value.config.supposing(values))


_trials = per_site(_Trials)


def is_empty(lookup: MacroLookup) -> bool:
    """Return whether it is a plain `$(NAME)` whose name nothing defines."""
    macro = lookup.macro
    return lookup.value is None and not macro.function and macro.default_start is None


def expression_broken_by(site: Site, lookup: MacroLookup) -> SiteExpression | None:
    """Return an expression that would parse if its empty macros had values, but not without this one."""
    return _trials(site).broken_by.get(lookup.span)


def is_among_syntax_errors(site: Site, lookup: MacroLookup) -> bool:
    """Return whether it could be an operand of an expression that would not parse even then."""
    return lookup.span in _trials(site).in_broken


def given_a_value(site: Site, lookup: MacroLookup) -> list[Edit]:
    """Return the repair for an empty macro. The reference stays, so that its name still counts as used."""
    span, unknown = lookup.span, hole(f"$({lookup.name})")
    if span in _trials(site).no_operands or not span.text.startswith("$"):
        return []
    return [Edit(span, f"$({lookup.name}:{unknown})" if span.text == f"$({lookup.name})" else unknown)]
