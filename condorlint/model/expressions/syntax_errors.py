"""Which expression a piece of text keeps from parsing."""

from __future__ import annotations

from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site, per_site
from condorlint.source.files import SourceFile, Span


def unparsable_at(site: Site, span: Span) -> SiteExpression | None:
    """Return the expression whose syntax error starts where `span` does, if there is one."""
    return _by_place(site).get((span.file, span.start))


@per_site
def _by_place(site: Site) -> dict[tuple[SourceFile, int], SiteExpression]:
    places = (
        (each.text.span(each.error.start, each.error.end), each)
        for each in knob_expressions(site)
        if each.error
    )
    return {(span.file, span.start): each for span, each in places}
