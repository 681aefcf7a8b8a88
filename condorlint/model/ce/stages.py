"""The order in which a CE's transforms and the site's own run on a job."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.config.knobs import Definition, Provider
from condorlint.model.knobs.settled import is_order_known
from condorlint.model.scripts.router import route_table, router_config
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import script_of, scripts
from condorlint.project.site import Site, per_site
from condorlint.transform.kinds import ScriptKind


class RouterStage(NamedTuple):
    """A pre- or post-route transform."""

    script: Script
    stock: ce.StockTransform | None  # set if it does what the catalog says, as the model or as a copy


class ScriptPlace(NamedTuple):
    """One of the site's routes or router transforms, and the transforms that run around it."""

    script: Script
    before: list[RouterStage]
    after: list[RouterStage]
    precedes_routes: bool

    def later(self, name: str) -> RouterStage | None:
        """Return the stock transform of that name, if it runs afterwards."""
        return stage_named(self.after, name)

    def earlier(self, name: str) -> RouterStage | None:
        return stage_named(self.before, name)


def stage_named(stages: list[RouterStage], name: str) -> RouterStage | None:
    return next((each for each in stages if each.stock is not None and each.stock.name == name), None)


@per_site
def router_stages(site: Site) -> tuple[list[RouterStage], list[RouterStage]]:
    """Return the transforms before the route and those after it. A list that is in doubt gives none."""
    table = route_table(site)
    pre, post = (
        [
            RouterStage(script, _stock_of(site, script))
            for transform in (transforms if is_final(site, knob) else ())
            if (script := script_of(site, transform))
        ]
        for transforms, knob in zip((table.pre, table.post), ScriptKind.ROUTER_TRANSFORM.lists)
    )
    return pre, post


@per_site
def script_places(site: Site) -> list[ScriptPlace]:
    """Return the site's own routes and listed transforms. Old entries, which skip the transforms, are not."""
    if not site.is_ce:
        return []
    pre, post = router_stages(site)
    stages = [*pre, *post]
    places = [
        ScriptPlace(each.script, stages[:index], stages[index + 1 :], index < len(pre))
        for index, each in enumerate(stages)
        if each.stock is None and each.script.definition.provider is Provider.FILE
    ]
    routes = (each for each in scripts(site) if each.is_route and not each.is_entry)
    return [*places, *(ScriptPlace(each, pre, post, False) for each in routes)]


@per_site
def own_scripts(site: Site) -> list[Script]:
    """Return the site's routes and transforms, without copies of the package's."""
    stock = {each.script for stages in router_stages(site) for each in stages if each.stock}
    return [each for each in scripts(site) if each not in stock and not each.is_entry]


def entries_with_defaults(site: Site) -> list[Script]:
    """Return the old entries of a CE, into which its generated defaults are merged."""
    return [each for each in scripts(site) if each.is_entry] if site.is_ce else []


def is_final(site: Site, knob: str) -> bool:
    """Return whether no file beside a fragment, and no other order of its files, could replace a knob."""
    config = site.config
    if not config.is_complete and any(knob not in text.upper() for text in site.neighbours.values(knob)):
        return False
    own = [each for each in config.definitions_of(knob) if each.provider is Provider.FILE]
    is_in_order = is_order_known(site, *(each.span for each in own))
    return all(each.taken is not None for each in own) and (is_in_order or all(each.extends for each in own))


def is_packaged(site: Site, definition: Definition) -> bool:
    """Return whether a definition is the package's: from the catalog, or in a copy of one of its files."""
    file = definition.span.file
    if definition.provider is Provider.PACKAGE or file in site.config.base_files:
        return True
    is_dump = any(each.is_dump and each.file is file for each in site.documents)
    return is_dump or ce.GENERATOR_NAME in file.path or ce.is_packaged_file(os.path.basename(file.path))


def _stock_of(site: Site, script: Script) -> ce.StockTransform | None:
    stock = ce.stock_transforms(site.version).get(script.name.lower())
    if stock is None or not is_final(site, stock.knob.upper()):
        return None
    if script.stock is not None:
        return stock
    # A copy may be of another version, or changed.
    words = set(re.findall(r"\w+", router_config(site).raw(stock.knob).text.upper()))
    expected = (*stock.variables[:1], *stock.replaces, *stock.reads[:1])
    return (
        stock if is_packaged(site, script.definition) and words.issuperset(map(str.upper, expected)) else None
    )
