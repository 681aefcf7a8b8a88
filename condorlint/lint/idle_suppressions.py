"""The suppression comments that suppress nothing."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, partial

from condorlint.lint.driver import judge
from condorlint.lint.registry import all_rules
from condorlint.lint.suppressions import Suppression, written_suppressions
from condorlint.project.site import Site
from condorlint.source.files import SourceFile, Span
from condorlint.source.traced import Traced


def idle_suppressions(site: Site) -> Iterator[tuple[Suppression, Traced]]:
    """Yield each name in a suppression comment whose rules find nothing there."""
    starts_of = cache(partial(_starts_of_findings, site.as_written))
    for suppression in written_suppressions(site):
        for name in suppression.names:
            starts = starts_of(name.text)
            if starts is not None and not _holds_one(suppression.scope, starts):
                yield suppression, name


def _starts_of_findings(site: Site, name: str) -> dict[SourceFile, list[int]] | None:
    """Return the sorted offsets at which a rule or family fires in each file; None if it cannot be asked."""
    named = [each for each in all_rules().values() if name in (each.name, each.family)]
    others = [each for each in named if each.checks[0].subjects is not idle_suppressions]
    marked = (judgement.finding.at.span for each in others for judgement in judge(each, site))
    found: dict[SourceFile, list[int]] = {}
    for span in sorted((each for one in marked for each in one.outwards), key=lambda each: each.start):
        found.setdefault(span.file, []).append(span.start)
    return found if others else None


def _holds_one(scope: Span | None, starts: dict[SourceFile, list[int]]) -> bool:
    if scope is None:
        return False
    own = starts.get(scope.file, [])
    return bisect_left(own, scope.start) < bisect_right(own, scope.end)
