"""The attributes that a site gives to jobs and slots, and those that jobs have without it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from condorlint.catalog.attribute_sources import BuiltInAttribute, submitted_attributes
from condorlint.catalog.submit_commands import SubmitCommand
from condorlint.model.expressions.listings import listings
from condorlint.model.expressions.site_attributes import own_attribute
from condorlint.model.expressions.unknown_attributes import times_named
from condorlint.model.scripts.scripts import all_scripts, scripts
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.transform.statements import Keyword

if TYPE_CHECKING:
    from condorlint.model.scripts.script import ExpandedCommand


class GivenAttribute(NamedTuple):
    """An attribute that a list such as SUBMIT_ATTRS publishes, or that a route or transform sets."""

    name: str
    span: Span
    ad: str
    giver: str  # as messages name it: "SUBMIT_ATTRS", "SET in route Local"
    command: ExpandedCommand | None  # None for the item of a list


@per_site
def given_attributes(site: Site) -> list[GivenAttribute]:
    return list(_given(site))


def _given(site: Site) -> Iterator[GivenAttribute]:
    for name, found in listings(site).items():
        for item, holder, kind in found:
            if kind.source == "config" and kind.published_as == "<NAME>":
                spelt = item.slice(len(item) - len(name))
                yield GivenAttribute(spelt.text, spelt.span(), kind.ad, holder.name, None)
    for script in scripts(site):
        for each in script.commands:
            if each.attribute.isidentifier():
                giver = f"{each.command.keyword.value} in {script.title}"
                yield GivenAttribute(each.attribute, each.command.target.span(), "job", giver, each)


def is_read_by_the_site(site: Site, attribute: str) -> bool:
    """Return whether an expression, a script or a file around the site may read an attribute."""
    return (
        times_named(site)[attribute.lower()] > 0
        or any(f"MY.{attribute.upper()}" in each.names_read for each in all_scripts(site))
        or site.neighbours.mentions(attribute)
        or site.settings.knows_attribute(attribute)
    )


def always_submitted(site: Site, attribute: str) -> BuiltInAttribute | None:
    """Return the attribute if condor_submit gives it to every job, and the site does not take it away."""
    found = submitted_attributes().get(attribute.lower())
    if found is None or attribute.upper() in _removed(site):
        return None
    if found.knob is None or not found.name.startswith("Request"):
        return found
    definitions = site.config.definitions_of(found.knob)
    defaults = [*(each.raw.text for each in definitions), *site.neighbours.values(found.knob)]
    return None if any(text.strip().lower() in ("", "undefined") for text in defaults) else found


@per_site
def _removed(site: Site) -> set[str]:
    commands = (each.command for script in all_scripts(site) for each in script.commands)
    return {each.target.text.upper() for each in commands if each.keyword in (Keyword.DELETE, Keyword.RENAME)}


def attribute_of(command: SubmitCommand) -> str | None:
    """Return the job attribute that a submit command sets, if that is known."""
    names = (*command.other_names, command.name.replace("_", ""))
    return next((own.name for own in map(own_attribute, names) if own and "job" in own.ads), None)


def how_to_configure(command: SubmitCommand) -> str:
    """Return advice on how to get the effect of a submit command for all jobs."""
    attribute = attribute_of(command)
    default = submitted_attributes().get((attribute or "").lower())
    if default is not None and default.knob is not None:
        return f"for a default, set {default.knob}"
    return f"have a job transform set {attribute or 'the attribute behind it'}"
