"""The items of the lists, such as STARTD_ATTRS, that put knobs into ads."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.scopes import AttributeList, attribute_list, listed_name
from condorlint.config.knobs import Definition
from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced


class Listing(NamedTuple):
    """One item of a list such as STARTD_ATTRS."""

    item: Traced
    holder: Definition  # of the list
    kind: AttributeList


@per_site
def listings(site: Site) -> dict[str, list[Listing]]:
    """Return the items of every `*_ATTRS` and `*_EXPRS` list, by upper-case name.

    `+Name` and `MY.Name` count as `Name`.
    """
    daemons = [word.text for word in site.config.words("DAEMON_LIST")]
    found: dict[str, list[Listing]] = {}
    for value in knob_values(site):
        knob = value.definition.knob
        if knob.endswith(("ATTRS", "EXPRS")) and (kind := attribute_list(knob, daemons)):
            for item in value.text.words():
                name = listed_name(item.text).upper()
                found.setdefault(name, []).append(Listing(item, value.definition, kind))
    return found
