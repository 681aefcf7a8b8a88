"""What the site adds to every job's Requirements and Rank."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span


class AddedPart(NamedTuple):
    """An expression that ends up in a job's Requirements or Rank, and the references that lead to it."""

    expression: SiteExpression
    node: Node
    way_in: tuple[Span, ...]

    def trail(self, node: Node) -> list[Span]:
        return [*self.way_in, *self.expression.trail(node.start, node.end)]


class JobAddition(NamedTuple):
    """A knob such as APPEND_REQUIREMENTS, with all that it reaches in the job."""

    expression: SiteExpression
    attribute: str  # Requirements or Rank
    parts: list[AddedPart]


@per_site
def additions_to_jobs(site: Site) -> list[JobAddition]:
    in_the_job = {
        each.definition.knob: each
        for each in knob_expressions(site)
        if any(listing.kind.ad == "job" for listing in each.listings)
    }
    return [
        JobAddition(
            each, "Rank" if "RANK" in each.knob.name else "Requirements", list(_parts(each, in_the_job))
        )
        for each in knob_expressions(site)
        if each.knob is not None and each.knob.name.startswith(("APPEND_", "DEFAULT_RANK"))
    ]


def _parts(start: SiteExpression, in_the_job: dict[str, SiteExpression]) -> Iterator[AddedPart]:
    seen: set[str] = set()
    pending: deque[tuple[SiteExpression, tuple[Span, ...]]] = deque([(start, ())])
    while pending:
        expression, way_in = pending.popleft()
        if expression.node is None:
            continue
        part = AddedPart(expression, expression.node, way_in)
        yield part
        for use in references(part.node):
            name = use.name.upper()
            if use.scope in (Scope.BARE, Scope.MY) and name in in_the_job and name not in seen:
                seen.add(name)
                pending.append((in_the_job[name], tuple(part.trail(use.node))))
