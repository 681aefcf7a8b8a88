"""The site's definitions of knobs that some version of HTCondor has dropped."""

from __future__ import annotations

from typing import NamedTuple

from condorlint.catalog.retirements import Retirement, retirement
from condorlint.catalog.switches import behaves
from condorlint.config.knobs import Definition
from condorlint.model.knobs.names import named_definitions
from condorlint.project.site import Site, per_site

_KEEPS_OLD_ROUTES = "JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES"


class RetiredDefinition(NamedTuple):
    definition: Definition
    retirement: Retirement
    is_gone: bool  # in the site's version


@per_site
def retired_definitions(site: Site) -> list[RetiredDefinition]:
    found = ((each, retirement(each.knob)) for each in named_definitions(site))
    return [RetiredDefinition(each, fate, _is_gone(site, fate)) for each, fate in found if fate is not None]


def _is_gone(site: Site, fate: Retirement) -> bool:
    if fate.family == "the old route language" and behaves(site.version, "bracketed-routes"):
        is_kept = site.config.boolean(_KEEPS_OLD_ROUTES, False) or site.neighbours.defines(_KEEPS_OLD_ROUTES)
        return site.version.within(fate.gone) and not is_kept
    return site.version.within(fate.gone)


def is_under_version_test(definition: Definition) -> bool:
    """Whoever wrote the test has thought about versions."""
    return definition.branch is not None and definition.branch.tests_version
