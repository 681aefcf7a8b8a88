"""What the routes are called in the new syntax, and JOB_ROUTER_ROUTE_NAMES in the order that was in force."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from condorlint.catalog.routing import ROUTE_NAMES
from condorlint.config.configuration import Config
from condorlint.config.self_references import self_references
from condorlint.migrate.site_text import is_sites_own, own_definitions, reworded
from condorlint.pool.router.entries import hash_order
from condorlint.source.edits import Edit


def new_names(old_names: Iterable[str], taken: Iterable[str]) -> dict[str, str]:
    """Return a name that can end a knob's for each route, by its lower-case old name."""
    found: dict[str, str] = {}
    used = {"names", *map(str.lower, taken)}
    for old in sorted(old_names, key=lambda each: _plain(each) != each):  # A usable name stays.
        if old.lower() not in found:
            name = _plain(old)
            while name.lower() in used:
                name += "_"
            used.add(name.lower())
            found[old.lower()] = name
    return found


def _plain(name: str) -> str:
    return "_".join(re.findall(r"[A-Za-z0-9_]+", name)) or "Route"


def with_doubtful(order: Sequence[str], written: Sequence[str]) -> list[str]:
    """Return `order` with the other `written` routes, which only some hosts have, where those tried them."""
    whole = hash_order(written)
    known = [name.lower() for name in order]
    if [name.lower() for name in whole if name.lower() in known] == known:
        return whole
    return [*order, *(name for name in whole if name.lower() not in known)]


def list_edits(config: Config, renamed: Mapping[str, str], dropped: Collection[str]) -> Iterator[Edit]:
    """Yield the edits to a list that the site has: its routes' new names, and none that did not work."""
    for word in config.value(ROUTE_NAMES).words():
        key, span = word.text.lower(), word.span()
        name = "" if key in dropped else renamed.get(key, word.text)
        if name.lower() != key and span.text == word.text and is_sites_own(span, config):
            yield reworded(span, name)
    first = next((each for each in own_definitions(config, [ROUTE_NAMES]) if each.taken), None)
    if config.options.ce is not None and first is not None and not (first.previous and first.previous.raw):
        # The list had no earlier value. A newer package starts it with a route that takes every job.
        for macro in self_references(first.written.text, [ROUTE_NAMES]):
            yield reworded(first.written.span(macro.start, macro.end), "")
