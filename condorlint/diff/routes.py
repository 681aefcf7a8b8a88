"""How the job router's table differs."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.config.configuration import Config
from condorlint.config.layout_keys import Key, key_of
from condorlint.model.comparison.bodies import BodyReader, ComparableLine, keys_of
from condorlint.model.comparison.sides import SitePair
from condorlint.model.scripts.router import route_table, router_config
from condorlint.pool.router.table import Route, RouteTable
from condorlint.project.site import Site
from condorlint.source.files import Span
from condorlint.transform.statements import Transform


class Order(NamedTuple):
    subject: str
    old: list[str]
    new: list[str]

    @property
    def differs(self) -> bool:
        return [name.lower() for name in self.old] != [name.lower() for name in self.new]

    @property
    def is_reordered(self) -> bool:
        """Whether names that both sides have change places."""
        old, new = ([name.lower() for name in names] for names in (self.old, self.new))
        return [name for name in old if name in new] != [name for name in new if name in old]


class RouteAspect(Enum):
    REQUIREMENTS = "requirements"
    DESTINATION = "destination"
    LIMITS = "limits"
    EDITS = "edits"


class RouteChange(NamedTuple):
    old: Route | None
    new: Route | None
    span: Span  # the definition; for a route that no longer loads, the fault
    aspects: tuple[RouteAspect, ...] = ()  # what differs, of a route that both sides have
    reason: str = ""  # why a route that is still defined or listed is no longer used

    @property
    def name(self) -> str:
        route = self.new or self.old
        assert route is not None
        return route.name


class RouterChange(NamedTuple):
    old: RouteTable
    new: RouteTable
    orders: list[Order]  # of the routes, the pre-route and the post-route transforms
    routes: list[RouteChange]

    @property
    def is_switched(self) -> bool:
        """Whether the router is enabled on one side only."""
        return self.old.enabled != self.new.enabled

    @property
    def differs(self) -> bool:
        has_routes = bool(self.old.routes or self.new.routes)
        return (
            bool(self.routes)
            or any(each.differs for each in self.orders)
            or (has_routes and self.is_switched)
        )


def router_change(pair: SitePair) -> RouterChange:
    (old, old_config), (new, new_config) = pair.both(_loaded)
    orders = [
        Order("order", _names(old.order), _names(new.order)),
        Order("pre-route transforms", _names(old.pre), _names(new.pre)),
        Order("post-route transforms", _names(old.post), _names(new.post)),
    ]
    changes = []
    for route in new.routes:
        before = old.route_named(route.name)
        aspects = () if before is None else tuple(_aspects(before, old_config, route, new_config))
        if before is None or aspects:
            changes.append(RouteChange(before, route, route.span, aspects))
    changes += [_lost(route, new) for route in old.routes if new.route_named(route.name) is None]
    return RouterChange(old, new, orders, changes)


def requirements_key(route: Route) -> Key:
    return key_of("true" if route.requirements is None else route.requirements.text)


def _loaded(site: Site) -> tuple[RouteTable, Config]:
    config = router_config(site)
    config.require_loadable()
    return route_table(site), config


def _names(items: list[Route] | list[Transform]) -> list[str]:
    return [each.name for each in items]


def _lost(route: Route, table: RouteTable) -> RouteChange:
    omitted = next((each for each in table.omitted if each.name.lower() == route.name.lower()), None)
    if omitted is None:
        return RouteChange(route, None, route.span)
    return RouteChange(route, None, omitted.span, reason=omitted.reason)


def _aspects(old: Route, old_config: Config, new: Route, new_config: Config) -> Iterator[RouteAspect]:
    before, after = _facts(old, old_config), _facts(new, new_config)
    return (aspect for aspect in after if before[aspect] != after[aspect])


def _facts(route: Route, config: Config) -> dict[RouteAspect, object]:
    edits = [row for row in BodyReader(config).rows(route.transform) if not _is_setting(row)]
    return {
        RouteAspect.REQUIREMENTS: requirements_key(route),
        RouteAspect.DESTINATION: (
            route.universe.value,
            route.grid_resource and route.grid_resource.text.split(),
        ),
        RouteAspect.LIMITS: (route.max_jobs.value, route.max_idle_jobs.value),
        RouteAspect.EDITS: (
            keys_of(edits),
            {name: key_of(each.text.text) for name, each in route.expressions.items()},
        ),
    }


def _is_setting(row: ComparableLine) -> bool:
    """Whether the line sets the route's name, requirements, destination or limits, and so is no edit."""
    words = ("NAME", "REQUIREMENTS", "UNIVERSE", "TARGETUNIVERSE", "GRIDRESOURCE", "MAXJOBS", "MAXIDLEJOBS")
    return bool(row.key) and row.key[0] in words
