"""Reading the job router's configuration into a `RouteTable`."""

from __future__ import annotations

from condorlint.catalog.routing import ROUTE_NAMES, SOURCE_CONSTRAINT
from condorlint.catalog.switches import behaves
from condorlint.classad.expression import Expression
from condorlint.classad.tree import Node
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition
from condorlint.config.numbers import read_boolean
from condorlint.pool.router.ce.stock import with_stock_condition
from condorlint.pool.router.entries import Entries, hash_order
from condorlint.pool.router.hooks import hooks_for
from condorlint.pool.router.routes import knob_setting, load_route, parse_pasted
from condorlint.pool.router.table import Caveat, OmittedRoute, Route, RouteOmission, RouteTable
from condorlint.source.files import NOWHERE
from condorlint.source.holes import has_hole, reveal
from condorlint.source.suggestions import closest
from condorlint.source.traced import Traced
from condorlint.transform.kinds import ScriptKind, script_kind
from condorlint.transform.loading import load_transform
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.statements import Transform

SUBSYSTEM = "JOB_ROUTER"
ROUTE_PREFIX = ScriptKind.ROUTE.value
TRANSFORM_PREFIX = ScriptKind.ROUTER_TRANSFORM.value


def load_table(config: Config) -> RouteTable:
    """`config` should be read for `SUBSYSTEM`.

    What unknown text or a fragment's missing files could put right is never reported as omitted or
    as a problem: a listed name is undefined, and a route unlisted, only when that is certain.
    """
    return _Loader(config).load()


def definitions_with(config: Config, prefix: str) -> dict[str, Definition]:
    """The winning, non-empty definitions of the knobs that start with `prefix`, by the rest of the name."""
    found = {}
    for key in config.keys():  # noqa: SIM118
        knob = key.rpartition(".")[2]
        definition = config.definition(knob) if knob.startswith(prefix) and knob != f"{prefix}NAMES" else None
        if definition is not None and definition.raw.text.strip():
            found[definition.name[len(definition.name) - len(knob) + len(prefix) :]] = definition
    return found


class _Loader:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._is_open = config.expander.open_world
        self._entries = Entries(config)
        self._omitted = list(self._entries.ignored)
        self._problems = list(self._entries.problems)
        self._caveats = [Caveat(f"the unread `{each.name}`", each.span) for each in config.unread]
        self._caveats += self._entries.caveats
        self._routes: dict[str, Route] = {}  # by lower-case name

    def load(self) -> RouteTable:
        config = self._config
        for transform in self._entries.transforms:
            self._add(transform, is_entry=True)
        listed = self._names_in(ROUTE_NAMES)
        order = self._in_listed_order(listed) if config.value(ROUTE_NAMES) else self._in_hash_order()
        self._find_unlisted({name.text.lower() for name in listed})
        pre, post = self._transforms("PRE"), self._transforms("POST")
        constraint, name = self._source_constraint(), self._name()
        routes = list(dict.fromkeys(order))
        self._note_unknowns(routes)
        keyword = config.value("JOB_ROUTER_HOOK_KEYWORD")
        return RouteTable(
            pre=pre,
            routes=routes,
            post=post,
            order=order,
            omitted=self._omitted,
            problems=self._problems,
            name=name,
            source_constraint=constraint,
            max_jobs=knob_setting(config, "JOB_ROUTER_MAX_JOBS", -1),
            is_round_robin=config.boolean("JOB_ROUTER_ROUND_ROBIN_SELECTION", False),
            is_hash_ordered=bool(order) and not listed,
            hooks=hooks_for(config, keyword.text),
            caveats=list(dict.fromkeys(self._caveats)),
        )

    def _names_in(self, knob: str) -> list[Traced]:
        names = self._config.words(knob)
        unknown = [name for name in names if has_hole(name.text)]
        self._caveats += [Caveat(f"{reveal(name.text)} in {knob}", name.span()) for name in unknown]
        return [name for name in names if name not in unknown]

    def _add(self, transform: Transform, is_entry: bool) -> None:
        route = load_route(transform, self._config, is_entry)
        if isinstance(route, TransformProblem):
            self._omitted.append(
                OmittedRoute(
                    transform.name, RouteOmission.DROPPED, route.message, route.span, transform, route
                )
            )
            if route.outcome is Consequence.ABORTS:
                self._problems.append(route._replace(message=f"in route {transform.name}, {route.message}"))
            return
        key = route.name.lower()
        if earlier := self._routes.get(key):
            if is_entry and not _overrides(route, self._config):
                self._omit(
                    route, RouteOmission.REPLACED, "an earlier entry has its name, and it does not override"
                )
                return
            self._omit(earlier, RouteOmission.REPLACED, f"the route at {route.span.place} has the same name")
            del self._routes[key]
        self._routes[key] = route

    def _omit(self, route: Route, kind: RouteOmission, reason: str) -> None:
        self._omitted.append(OmittedRoute(route.name, kind, reason, route.span, route.transform, route=route))

    def _in_listed_order(self, listed: list[Traced]) -> list[Route]:
        for key, name in {name.text.lower(): name for name in listed}.items():
            definition = self._config.definition(ROUTE_PREFIX + name.text) if key != "names" else None
            if definition is not None and definition.raw.text.strip() and script_kind(definition.knob):
                self._add(load_transform(definition, self._config, name.text), is_entry=False)
            elif self._is_certainly_absent(key):
                state = "is not defined" if definition is None else "is empty"
                reason = f"{ROUTE_PREFIX}{name.text} {state}"
                self._omitted.append(OmittedRoute(name.text, RouteOmission.UNDEFINED, reason, name.span()))
        return [route for name in listed if (route := self._routes.get(name.text.lower()))]

    def _is_certainly_absent(self, key: str) -> bool:
        entries = self._entries
        is_entry = any(transform.name.lower() == key for transform in entries.transforms)
        return not is_entry and entries.is_complete and not self._is_open

    def _in_hash_order(self) -> list[Route]:
        if not self._entries.are_used and not self._is_open:
            empty = self._config.definition(ROUTE_NAMES)
            span = empty.span if empty else self._omitted[0].span if self._omitted else NOWHERE
            message = f"{ROUTE_NAMES} is {'empty' if empty else 'not set'}"
            advice = "list the routes in it, in the order to try them"
            self._problems.append(
                TransformProblem(TransformFault.NO_ROUTES, Consequence.ROUTER_DISABLED, message, span, advice)
            )
        return [
            self._routes[name.lower()] for name in hash_order([each.name for each in self._routes.values()])
        ]

    def _find_unlisted(self, listed: set[str]) -> None:
        config, reason = self._config, f"it is not in {ROUTE_NAMES}"
        if self._is_open or config.is_unknown(ROUTE_NAMES):
            return
        for key, route in self._routes.items():
            if listed and key not in listed:
                self._omit(route, RouteOmission.UNLISTED, reason)
        for name, definition in definitions_with(config, ROUTE_PREFIX).items():
            if name.lower() not in listed:
                transform = load_transform(definition, config)
                loaded = load_route(transform, config)
                unlisted = OmittedRoute(name, RouteOmission.UNLISTED, reason, transform.span, transform)
                if isinstance(loaded, Route):
                    self._omitted.append(unlisted._replace(route=loaded))
                else:
                    self._omitted.append(unlisted._replace(problem=loaded))

    def _transforms(self, side: str) -> list[Transform]:
        knob = f"JOB_ROUTER_{side}_ROUTE_TRANSFORM_NAMES"
        names: dict[str, Traced] = {}
        for name in self._names_in(knob):
            names.setdefault(name.text.lower(), name)
        found = [transform for name in names.values() if (transform := self._transform(name, knob))]
        if behaves(self._config.version, "first-router-transform-runs-last"):
            return found[1:] + found[:1]
        return found

    def _transform(self, name: Traced, listing: str) -> Transform | None:
        config, knob = self._config, TRANSFORM_PREFIX + name.text
        definition = config.definition(knob)
        if definition is not None and definition.raw and script_kind(definition.knob):
            transform = with_stock_condition(load_transform(definition, config, name.text), config.version)
            if problem := transform.problem:
                message = f"in transform {name.text}, {problem.message}"
                self._problems.append(problem._replace(outcome=Consequence.ROUTER_DISABLED, message=message))
            return transform
        if not self._is_open:
            message = f"{listing} lists {name.text}, but {knob} is {'empty' if definition else 'not defined'}"
            advice = self._advice_for_transform(name.text)
            self._problems.append(
                TransformProblem(
                    TransformFault.MISSING_TRANSFORM,
                    Consequence.ROUTER_DISABLED,
                    message,
                    name.span(),
                    advice,
                )
            )
        return None

    def _advice_for_transform(self, name: str) -> str:
        for knob in (ROUTE_PREFIX + name, name):
            if self._config.is_set(knob):
                return f"{knob} is defined; a transform must be called {TRANSFORM_PREFIX}{name}"
        guess = closest(name, definitions_with(self._config, TRANSFORM_PREFIX))
        return f"did you mean `{guess}`?" if guess else "define it, or take it out of the list"

    def _source_constraint(self) -> Expression[Node] | None:
        text = self._config.value(SOURCE_CONSTRAINT)
        try:
            return (
                Expression(text, parse_pasted(text, self._config.version, SOURCE_CONSTRAINT))
                if text
                else None
            )
        except TransformStopped as stop:
            self._problems.append(stop.problem)
            return None

    def _name(self) -> str:
        name, definition = self._config.value("JOB_ROUTER_NAME"), self._config.definition("JOB_ROUTER_NAME")
        if not name and definition is not None:
            problem = TransformProblem(
                TransformFault.INVALID_SETTING,
                Consequence.ABORTS,
                "JOB_ROUTER_NAME is empty",
                definition.span,
            )
            self._problems.append(problem)
        return name.text

    def _note_unknowns(self, routes: list[Route]) -> None:
        for route in routes:
            self._caveats += [
                Caveat(f"{label} in route {route.name}", route.span) for label in route.unknowns
            ]
        if libraries := self._config.value("CLASSAD_USER_LIBS"):
            self._caveats.append(Caveat("any function that CLASSAD_USER_LIBS supplies", libraries.span()))


def _overrides(entry: Route, config: Config) -> bool:
    setting = entry.variables.get("OVERRIDEROUTINGENTRY")
    return setting is None or read_boolean(setting.text, config.version) is not False
