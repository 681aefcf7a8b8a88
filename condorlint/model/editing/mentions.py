"""Where a site's files define and use each macro, route, transform and variable."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.knobs import split_prefix
from condorlint.catalog.named_lists import list_kind
from condorlint.config.conditions import defined_test
from condorlint.config.knobs import Provider
from condorlint.config.macros import name_ranges
from condorlint.config.statements import Statement, StatementKind
from condorlint.model.knobs.named_lists import ListItem
from condorlint.model.knobs.names import is_written, items_in
from condorlint.model.scripts.scripts import defined_scripts
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.statements import variable_names

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_NAME = re.compile(r"[\w./]+", re.ASCII)
_ATTRIBUTE_SCOPES = ("MY.", "TARGET.")


class NameMention(NamedTuple):
    """One place that names a knob, or a variable of a route or transform."""

    span: Span
    name: str  # with any prefix; for an item of a list, the knob that it stands for
    defines: bool = False
    script: Script | None = None  # for a variable, the one that sets it
    is_by_template: bool = False  # The span is a `use` line, whose template defines the knob.

    @property
    def subject(self) -> tuple[str, Script | None]:
        """The same for all mentions of one thing. `SCHEDD.X` is a mention of `X`."""
        return split_prefix(self.name.upper())[1], self.script


def mention_at(site: Site, real_path: str, offset: int) -> NameMention | None:
    """Return the innermost mention at that place, or one that ends there."""
    found = (
        each
        for each in mentions(site)
        if each.span.file.real_path == real_path
        and each.span.start <= offset <= each.span.end
        and not each.is_by_template
    )
    return min(found, key=lambda each: (each.span.end == offset, len(each.span.text)), default=None)


def mentions_like(site: Site, mention: NameMention) -> list[NameMention]:
    return [each for each in mentions(site) if each.subject == mention.subject]


def definitions_for(site: Site, mention: NameMention) -> list[Span]:
    """Return the places that define what is mentioned, the one that is in force first."""
    found = [each.span for each in mentions_like(site, mention) if each.defines]
    winner = None if mention.script else site.config.definition(mention.name)
    return sorted(found, key=lambda span: winner is None or not winner.span.contains(span))


@per_site
def mentions(site: Site) -> list[NameMention]:
    """Return the mentions in every branch. A `use` line counts as defining what its template sets."""
    scripts = defined_scripts(site)
    by_span = {script.definition.span: script for script in scripts}
    found = [*_definitions(site), *_list_items(site)]
    for script in scripts:
        names = variable_names(script.transform.statements)
        found += [NameMention(name.span(), name.text, True, script) for name in names if is_written(name)]
    for statement in (step.statement for step in site.config.steps):
        inside = by_span.get(statement.span)
        for name in filter(is_written, _names_used(statement)):
            found.append(
                NameMention(name.span(), name.text, script=inside and _setter(site, name.text, inside))
            )
    return [
        each
        for each in dict.fromkeys(found)
        if each.span.file.editable and not each.name.upper().startswith(_ATTRIBUTE_SCOPES)
    ]


def _definitions(site: Site) -> Iterator[NameMention]:
    for each in site.config.definitions:
        if each.provider in (Provider.FILE, Provider.TEMPLATE) and _NAME.fullmatch(each.name):
            yield NameMention(
                each.name_span, each.name, True, is_by_template=each.provider is Provider.TEMPLATE
            )


def _names_used(statement: Statement) -> Iterator[Traced]:
    for part in (statement.name, statement.between, statement.value):
        yield from (part.slice(*each) for each in name_ranges(part.text))
    is_condition = statement.kind in (StatementKind.IF, StatementKind.ELIF)
    if is_condition and (tested := defined_test(statement.value)):
        yield tested.name


def _setter(site: Site, name: str, inside: Script) -> Script | None:
    """Return the script whose variable `$(name)` reads in the script `inside`, or None for a knob."""
    if name.upper() in inside.variables:
        return inside
    if site.config.definitions_of(name):
        return None
    others = (each for each in defined_scripts(site) if not (each.is_route and inside.is_route))
    return next((each for each in others if name.upper() in each.variables), None)


def _list_items(site: Site) -> Iterator[NameMention]:
    """Yield the items of lists such as JOB_ROUTER_ROUTE_NAMES, including those that a macro brings in."""
    config = site.config
    for definition in config.definitions:
        kind = list_kind(definition.knob)
        if kind is None:
            continue
        for word in filter(is_written, items_in(config.expansion_of(definition).value)):
            name, span = ListItem(kind, word, definition).name, word.span()
            if _NAME.fullmatch(name) and span.text == word.text:
                bodies = kind.bodies_of(name)
                yield NameMention(span, next(filter(config.definitions_of, bodies), bodies[0]))
