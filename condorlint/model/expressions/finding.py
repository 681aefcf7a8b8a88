"""Finding the expressions in a site's knobs, routes and transforms."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.knob_kinds import KnobKind
from condorlint.catalog.knobs import find_knob, without_slot
from condorlint.catalog.routing import SOURCE_CONSTRAINT, job_expression
from condorlint.catalog.scopes import ExpressionKnob, expression_knob
from condorlint.classad.tree import Syntax
from condorlint.model.expressions.listings import Listing, listings
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used, overridden_values
from condorlint.model.scripts.scripts import scripts
from condorlint.project.site import Site, per_site
from condorlint.source.characters import shorten
from condorlint.source.holes import has_hole
from condorlint.transform.problems import Consequence
from condorlint.transform.statements import EVALUATING, STORING, Command, Keyword

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script

_SIZE = r"(?i)\s*[0-9]+(\.[0-9]*)?\s*([KMGT]i?B?|B)\s*"
_MATCHED_WITH = {"slot": "job", "job": "slot"}


@per_site
def all_expressions(site: Site) -> list[SiteExpression]:
    """Return every text that HTCondor tries to read as an expression, whether or not it parses."""
    return [*_in_knobs(site), *(each for script in scripts(site) for each in _in_script(script))]


@per_site
def knob_expressions(site: Site) -> list[SiteExpression]:
    """Return the values of knobs that are expressions: by their names, or because a list publishes them."""
    return [each for each in _in_knobs(site) if not each.is_plain_text]


@per_site
def sound_expressions(site: Site) -> list[SiteExpression]:
    """Return the expressions that parse as a whole, except a lone word in a knob that also takes text."""
    return [
        each
        for each in all_expressions(site)
        if each.is_read_whole and not (each.may_be_plain_text and "(" not in each.text.text)
    ]


def source_constraints(site: Site) -> list[SiteExpression]:
    """Return the values of the router's source constraint that parse."""
    return [
        each for each in knob_expressions(site) if each.definition.knob == SOURCE_CONSTRAINT and each.node
    ]


@per_site
def number_expressions(site: Site) -> list[SiteExpression]:
    """Return the values of knobs that take a number, where they are more than digits."""
    found = []
    for value in knob_values(site):
        definition = value.definition
        knob = None if expression_knob(definition.knob) else find_knob(definition.knob)
        if knob is not None and knob.is_number and not value.text.text.isdigit():
            found.append(SiteExpression(definition.name, value, definition.written, value.text))
    return found


def overridden_expressions(site: Site) -> list[SiteExpression]:
    """Return the expressions in the values that another file replaces."""
    return _in_values(site, overridden_values(site))


@per_site
def _in_knobs(site: Site) -> list[SiteExpression]:
    return _in_values(site, knob_values(site))


def _in_values(site: Site, values: list[KnobValue]) -> list[SiteExpression]:
    lists: dict[str, set[str]] = {}
    for value in knob_values(site):
        if value.kind is KnobKind.GATHERED_LIST:
            items = lists.setdefault(value.definition.knob, set())
            items.update(word.text.upper() for word in value.text.words())
    found = []
    for value in values:
        knob = expression_knob(value.definition.knob)
        if knob is not None and knob.listed_in and not _may_be_listed(site, value, knob, lists):
            knob = None
        published = _publishing(site, value.definition.knob)
        is_a_size = knob is not None and knob.accepts_units and re.fullmatch(_SIZE, value.text.text)
        if (knob or published) and value.text.text.strip() and not is_a_size:
            found.append(_of_knob(value, knob, published))
    return found


def _publishing(site: Site, knob: str) -> tuple[Listing, ...]:
    """Return the list items that publish this knob as an attribute.

    `SLOT1_Name` and `SLOT_TYPE_1_Name` give some slots their own value of a listed `Name`.
    """
    found = listings(site).get(knob, [])
    if not found:
        found = [each for each in listings(site).get(without_slot(knob), ()) if each.kind.ad == "slot"]
    return tuple(each for each in found if each.kind.source == "config")


def _may_be_listed(site: Site, value: KnobValue, knob: ExpressionKnob, lists: dict[str, set[str]]) -> bool:
    """Return whether a named policy's list names it, or may do so out of view.

    Until then the policy is only a macro.
    """
    items = lists.get(knob.listed_in or "", set())
    if (knob.item or "").upper() in items:
        return True
    is_open = not site.config.is_complete or any(map(has_hole, items))
    return is_open and value.definition.knob not in macros_used(site)


def _of_knob(value: KnobValue, knob: ExpressionKnob | None, published: tuple[Listing, ...]) -> SiteExpression:
    name, written = value.definition.name, value.definition.written
    if knob is not None:
        return SiteExpression(
            name,
            value,
            written,
            value.text,
            Syntax.NEW if knob.has_escapes else Syntax.OLD,
            knob.ignores_trailing_text,
            knob=knob,
            listings=published,
            my=knob.my,
            target=knob.target,
            result=knob.result,
            when_unparsable=knob.when_unparsable(value.config.version),
        )
    ads = {listing.kind.ad for listing in published}
    my = ads.pop() if len(ads) == 1 else "any"
    return SiteExpression(
        name,
        value,
        written,
        value.text,
        listings=published,
        attribute=without_slot(name.rpartition(".")[2]),
        my=my,
        target=_MATCHED_WITH.get(my, "any"),
        when_unparsable=f"the attribute is left out of the {published[0].kind.ad} ad",
    )


def _in_script(script: Script) -> Iterator[SiteExpression]:
    text = script.transform.requirements
    if text is not None:
        name, keyword = f"REQUIREMENTS of {script.title}", Keyword.REQUIREMENTS
        yield SiteExpression(name, script.value, text, text, script=script, keyword=keyword, result="boolean")
    for command, arms in script.lines:
        if isinstance(command, Command) and command.keyword in STORING + EVALUATING and not command.problem:
            yield _of_command(script, command, script.is_dormant(arms))


def _of_command(script: Script, command: Command, is_dormant: bool) -> SiteExpression:
    is_stored = command.keyword in STORING
    known = job_expression(command.target.text) if is_stored else None
    is_matched = is_stored and not script.leaves_htcondor
    result, target = known or ("any", "slot" if is_matched else None)
    return SiteExpression(
        f"{command.keyword.value} {shorten(command.target.text)} in {script.title}",
        script.value,
        command.value,
        script.expanded(command.value),
        Syntax.OLD if is_stored else Syntax.NEW,
        prefix=not is_stored,
        script=script,
        keyword=command.keyword,
        attribute=None if command.keyword is Keyword.EVALMACRO else command.target.text,
        target=target,
        result=result,
        when_unparsable=Consequence.LINE_SKIPPED.value,
        may_be_skipped=is_dormant,
    )
