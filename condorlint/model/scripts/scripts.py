"""Finding a site's routes and transforms. What reads them is imported only for a site that has some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from condorlint.catalog.routing import ENTRY_DEFAULTS, ENTRY_SOURCES
from condorlint.config.knobs import Provider
from condorlint.model.knobs.values import KnobValue, knob_values, macros_used
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.statements import InvalidLine, Transform

if TYPE_CHECKING:
    from condorlint.model.scripts.script import Script
    from condorlint.pool.router.entries import Entries
    from condorlint.pool.router.table import Route

_ENTRY_KNOBS = (*ENTRY_SOURCES[:2], ENTRY_DEFAULTS)


@per_site
def defined_scripts(site: Site) -> list[Script]:
    """Return a script for every knob that is named like one, listed or not, in any branch."""
    values = [(kind, value) for value in knob_values(site) if (kind := script_kind(value.definition.knob))]
    if not values:
        return []
    from condorlint.model.scripts.script import Script
    from condorlint.pool.router.ce.stock import variables_of
    from condorlint.transform.loading import load_transform

    loaded = [(kind, value, load_transform(value.definition, value.config)) for kind, value in values]
    setters = Counter((kind, name) for kind, _, each in loaded for name in variables_of(each, site.version))
    listed, is_open = _listed(site), not site.config.is_complete
    return [
        Script(kind, value, each, setters, is_open or not listed[kind].isdisjoint((each.name.upper(), None)))
        for kind, value, each in loaded
    ]


@per_site
def all_scripts(site: Site) -> list[Script]:
    """Return every route and transform of the site, including those that `use` templates define.

    A macro that is only named like one is left out, and so is a syntax that this version does not read.
    """
    found = [
        each
        for each in defined_scripts(site)
        if not each.transform.has_removed_syntax
        and (each.name.upper() in _listed(site)[each.kind] or _is_meant_as_one(site, each))
    ]
    return [*found, *_entry_scripts(site)]


@per_site
def scripts(site: Site) -> list[Script]:
    """Return the routes and transforms that are written in the site's own files."""
    return [each for each in all_scripts(site) if each.definition.provider is Provider.FILE]


def routes(site: Site) -> list[Script]:
    return [each for each in scripts(site) if each.is_route]


@per_site
def variables_set(site: Site) -> set[str]:
    """Return the upper-case variables that any route or transform sets."""
    return {name for script in defined_scripts(site) for name in script.variables}


@per_site
def attributes_set(site: Site) -> dict[ScriptKind, set[str]]:
    """Return the upper-case attributes that the scripts of each kind set."""
    found: dict[ScriptKind, set[str]] = {kind: set() for kind in ScriptKind}
    for script in all_scripts(site):
        found[script.kind] |= script.attributes_set
    return found


def script_of(site: Site, loaded: Route | Transform) -> Script | None:
    """Return the script behind a route or transform of the router's table."""
    return _by_span(site).get(loaded.span)


@per_site
def _by_span(site: Site) -> dict[Span, Script]:
    return {each.transform.span: each for each in all_scripts(site)}


@per_site
def _listed(site: Site) -> dict[ScriptKind, set[str | None]]:
    """Return the upper-case names in the lists of each kind, with None for unknown text."""
    kinds = {knob: kind for kind in ScriptKind for knob in kind.lists}
    found: dict[ScriptKind, set[str | None]] = {kind: set() for kind in ScriptKind}
    for value in knob_values(site):
        if kind := kinds.get(value.definition.knob):
            found[kind].update(
                None if has_hole(word.text) else word.text.upper() for word in value.text.words()
            )
    return found


@per_site
def old_entries(site: Site) -> Entries | None:
    """Return what the knobs of the old route syntax give, if any is set."""
    if not any(map(site.config.definitions_of, _ENTRY_KNOBS)):
        return None
    from condorlint.pool.router.entries import Entries

    return Entries(site.config_as("JOB_ROUTER"))


def _entry_scripts(site: Site) -> Iterator[Script]:
    entries = old_entries(site)
    if entries is None or not entries.transforms:
        return
    from condorlint.model.scripts.script import Script

    config, listed = site.config_as("JOB_ROUTER"), _listed(site)[ScriptKind.ROUTE]
    value = KnobValue(next(filter(None, map(config.definition, _ENTRY_KNOBS))), config)
    for transform in entries.transforms:
        may_be_listed = not listed or None in listed or transform.name.upper() in listed
        yield Script(ScriptKind.ROUTE, value, transform, Counter(), may_be_listed, is_entry=True)


def _is_meant_as_one(site: Site, script: Script) -> bool:
    """Return whether an unlisted knob holds statements or an ad, and is not used as a macro."""
    is_an_ad = script.transform.is_bracketed or script.definition.raw.text.lstrip().startswith("[")
    has_statements = not all(isinstance(each, InvalidLine) for each in script.transform.statements)
    return (is_an_ad or has_statements) and script.definition.knob not in macros_used(site)
