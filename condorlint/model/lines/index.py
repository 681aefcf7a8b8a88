"""Finding the statement that a span lies in."""

from __future__ import annotations

import re
from bisect import bisect_right

from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.files import SourceFile, Span

_FIRST_WORD = re.compile(r"\s*([^\s=:]+)")


def statement_around(site: Site, span: Span) -> Span:
    """Return the whole statement around `span`, a block with its body, or its line if it is in none."""
    for place in span.outwards:
        starts, spans = _index(site).get(place.file, ([], []))
        index = bisect_right(starts, place.start) - 1
        if index >= 0 and place.start <= spans[index].end:
            return spans[index]
    return span.file.line_span(span.line)


def line_or_statement(site: Site, span: Span) -> Span:
    """Return the statement around `span`, or its line in a block, whose lines are statements themselves."""
    statement = statement_around(site, span)
    is_block = statement.file.line_span(statement.end_line).text.lstrip().startswith("@")
    return span.file.line_span(span.line) if is_block else statement


def subject_of(site: Site, span: Span) -> str:
    statement = statement_around(site, span)
    word = _FIRST_WORD.match(statement.file.text, statement.start, statement.end)
    return word[1] if word else ""


@per_site
def _index(site: Site) -> dict[SourceFile, tuple[list[int], list[Span]]]:
    found: dict[SourceFile, set[Span]] = {}
    for step in site.config.steps:
        span = step.statement.span
        found.setdefault(span.file, set()).add(span)
    ordered = {file: sorted(spans, key=lambda span: span.start) for file, spans in found.items()}
    return {file: ([span.start for span in spans], spans) for file, spans in ordered.items()}


def surely_runs_at(site: Site, span: Span) -> bool:
    """Return whether every conditional around the statement at `span` is known to be taken."""
    return statement_around(site, span) not in _in_doubt(site)


@per_site
def _in_doubt(site: Site) -> set[Span]:
    """Return the spans of the statements that may not run.

    A statement counts as run if it runs in one reading of its file, or for the daemon that uses it.
    """
    steps = site.config.steps
    doubtful = {step.statement.span for step in steps if not step.surely_runs}
    doubtful -= {step.statement.span for step in steps if step.surely_runs}
    return doubtful - {value.definition.span for value in knob_values(site) if value.surely_runs}
