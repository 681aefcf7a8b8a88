"""References to macros that only older versions of HTCondor had built in."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.version import OLDEST_VERSION
from condorlint.config.expansion import MacroLookup
from condorlint.model.knobs.names import is_defined_elsewhere
from condorlint.model.knobs.retirements import is_under_version_test
from condorlint.model.knobs.values import knob_values
from condorlint.model.lines.index import statement_around
from condorlint.model.macros.empty import given_a_value
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span


class RemovedMacros(NamedTuple):
    """Those of one statement."""

    lookups: list[MacroLookup]  # the first of each name
    repairs: list[Edit]


@per_site
def removed_macros(site: Site) -> list[RemovedMacros]:
    found: dict[Span, RemovedMacros] = {}
    for value in knob_values(site):
        if is_under_version_test(value.definition):
            continue
        for lookup in value.expansion.references:
            name = lookup.name.upper()
            if lookup.macro.default_start is None and _was_built_in(site, name) and lookup.span.file.editable:
                uses = found.setdefault(statement_around(site, lookup.span), RemovedMacros([], []))
                if all(each.name.upper() != name for each in uses.lookups):
                    uses.lookups.append(lookup)
                if site.config.is_complete:  # Otherwise it is unknown already.
                    uses.repairs.extend(given_a_value(site, lookup))
    return list(found.values())


def _was_built_in(site: Site, name: str) -> bool:
    if (
        site.config.definitions_of(name)
        or name in defaults(site.version)
        or name in detected_names(site.version)
    ):
        return False
    if not defaults(OLDEST_VERSION).get(name):
        return False
    return not is_defined_elsewhere(site, name)
