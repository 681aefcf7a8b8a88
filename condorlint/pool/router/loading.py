"""Reading the job router's configuration into a `RouteTable`."""

from __future__ import annotations

from condorlint.catalog.routing import HOOK_KEYWORD, ROUTE_NAMES, SOURCE_CONSTRAINT
from condorlint.catalog.switches import behaves
from condorlint.classad.expression import Expression
from condorlint.classad.tree import Node
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.numbers import read_boolean
from condorlint.config.unknowns import LOAD_THE_LIBRARY
from condorlint.config.watching import watching
from condorlint.pool.router.ce.stock import with_stock_condition
from condorlint.pool.router.entries import Entries, hash_order
from condorlint.pool.router.hooks import hooks_for
from condorlint.pool.router.routes import knob_setting, load_route, parse_pasted, try_route
from condorlint.pool.router.table import OmittedRoute, Route, RouteOmission, RouteTable, UnsettledRoute
from condorlint.source.certainty import CERTAIN, Certainty, Doubt, DoubtKind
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
_TRANSFORM_LISTS = ScriptKind.ROUTER_TRANSFORM.lists
_DEFINE_THE_TRANSFORM = "add the file that defines it with -c; if there is none, no job is routed at all"


def load_table(config: Config) -> RouteTable:
    """`config` should be read for `SUBSYSTEM`.

    What unknown text or a fragment's missing files could put right is never reported as omitted or
    as a problem: a listed name is undefined, and a route unlisted, only when that is certain.
    """
    with watching(config) as reads:
        table = _Loader(config).load()
    return table._replace(certainty=reads.certainty | table.certainty)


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
        self._certainty = Certainty.of(self._entries.doubts)
        self._unsettled: list[UnsettledRoute] = []
        self._routes: dict[str, Route] = {}  # by lower-case name

    def load(self) -> RouteTable:
        config = self._config
        for transform in self._entries.transforms:
            self._certainty |= self._add(transform, is_entry=True)
        names = config.value(ROUTE_NAMES)
        order = self._in_listed_order(names.words()) if names else self._in_hash_order()
        listed = {name.text.lower() for name in names.words() if not has_hole(name.text)}
        with watching(config):  # What the router does not run casts no doubt, and a hook casts its own.
            self._find_unlisted(listed)
            hooks = hooks_for(config, config.value(HOOK_KEYWORD).text)
        (pre, of_pre), (post, of_post) = map(self._transforms, _TRANSFORM_LISTS)
        constraint, name = self._source_constraint(), self._name()
        return RouteTable(
            pre=pre,
            routes=list(dict.fromkeys(order)),
            post=post,
            order=order,
            omitted=self._omitted,
            problems=self._problems,
            name=name,
            source_constraint=constraint,
            max_jobs=knob_setting(config, "JOB_ROUTER_MAX_JOBS", -1),
            is_round_robin=config.boolean("JOB_ROUTER_ROUND_ROBIN_SELECTION", False),
            is_hash_ordered=bool(order) and not listed,
            hooks=hooks,
            certainty=self._certainty,
            unsettled=self._unsettled,
            of_transforms=of_pre | of_post,
            library=_library(config),
        )

    def _of_unknown_name(self, name: Traced, knob: str) -> Certainty:
        first = self._config.unknowns.within(name.text).doubts[0]
        return Certainty.of([first._replace(text=f"{reveal(name.text)} in {knob}", span=name.span())])

    def _add(self, transform: Transform, is_entry: bool) -> Certainty:
        """Load a route. If it is dropped, return what that rests on."""
        route, certainty = try_route(transform, self._config, is_entry)
        if isinstance(route, TransformProblem):
            self._omitted.append(
                OmittedRoute(
                    transform.name, RouteOmission.DROPPED, route.message, route.span, transform, route
                )
            )
            if route.outcome is Consequence.ABORTS:
                self._problems.append(route._replace(message=f"in route {transform.name}, {route.message}"))
            return certainty
        key = route.name.lower()
        if earlier := self._routes.get(key):
            if is_entry and not _overrides(route, self._config):
                self._omit(
                    route, RouteOmission.REPLACED, "an earlier entry has its name, and it does not override"
                )
                return CERTAIN
            self._omit(earlier, RouteOmission.REPLACED, f"the route at {route.span.place} has the same name")
            del self._routes[key]
        self._routes[key] = route
        return CERTAIN

    def _omit(self, route: Route, kind: RouteOmission, reason: str) -> None:
        self._omitted.append(OmittedRoute(route.name, kind, reason, route.span, route.transform, route=route))

    def _in_listed_order(self, listed: list[Traced]) -> list[Route]:
        position = 0
        for key, name in {name.text.lower(): name for name in listed}.items():
            with watching(self._config) as reads:
                certainty = self._add_listed(key, name) | reads.own
            if not certainty.is_certain:
                self._unsettled.append(
                    UnsettledRoute("" if has_hole(key) else name.text, position, certainty)
                )
            position += key in self._routes
        return [route for name in listed if (route := self._routes.get(name.text.lower()))]

    def _add_listed(self, key: str, name: Traced) -> Certainty:
        """Load the route with a listed name, and return the doubts about which jobs it takes."""
        config, knob = self._config, ROUTE_PREFIX + name.text
        if has_hole(key):
            return self._of_unknown_name(name, ROUTE_NAMES)
        definition = config.definition(knob) if key != "names" else None
        if definition is not None and definition.raw.text.strip() and script_kind(definition.knob):
            return self._add(load_transform(definition, config, name.text), is_entry=False)
        if not self._is_certainly_absent(key):
            return CERTAIN
        reason = f"{knob} {'is not defined' if definition is None else 'is empty'}"
        self._omitted.append(OmittedRoute(name.text, RouteOmission.UNDEFINED, reason, name.span()))
        return config.doubts.undefined(knob, name.span()) if definition is None else CERTAIN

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
            if empty is None or empty.provider is Provider.DEFAULT:
                self._certainty |= self._config.doubts.undefined(ROUTE_NAMES, None)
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

    def _transforms(self, knob: str) -> tuple[list[Transform], Certainty]:
        names: dict[str, Traced] = {}
        with watching(self._config) as reads:
            for name in self._config.value(knob).words():
                names.setdefault(name.text.lower(), name)
            found = [self._transform(name, knob) for name in names.values()]
        certainty = Certainty.joined(each for each in found if isinstance(each, Certainty))
        if behaves(self._config.version, "first-router-transform-runs-last"):
            found = found[1:] + found[:1]
        return [each for each in found if isinstance(each, Transform)], reads.own | certainty

    def _transform(self, name: Traced, listing: str) -> Transform | Certainty:
        """Return a listed transform, or else the doubt about it."""
        config, knob = self._config, TRANSFORM_PREFIX + name.text
        if has_hole(name.text):
            return self._of_unknown_name(name, listing)
        definition = config.definition(knob)
        if definition is not None and definition.raw and script_kind(definition.knob):
            transform = with_stock_condition(load_transform(definition, config, name.text), config.version)
            if problem := transform.problem:
                message = f"in transform {name.text}, {problem.message}"
                self._problems.append(problem._replace(outcome=Consequence.ROUTER_DISABLED, message=message))
            return transform
        if definition is None and config.doubts.may_lack_names:  # Packages such as HTCondor-CE define some.
            [doubt] = config.doubts.undefined(knob, name.span()).doubts
            if not self._has_it_by_another_name(name.text):
                return Certainty.of([doubt._replace(remedy=_DEFINE_THE_TRANSFORM)])
            self._certainty |= Certainty.of([doubt])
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
        return CERTAIN

    def _has_it_by_another_name(self, name: str) -> bool:
        """Return whether the files seem to hold a missing transform, misspelt or under the wrong prefix."""
        config = self._config
        lists = (ROUTE_NAMES, *_TRANSFORM_LISTS)
        with watching(config):
            listed = {word.text.lower() for knob in lists for word in config.value(knob).words()}
            unused = [
                each for each in definitions_with(config, TRANSFORM_PREFIX) if each.lower() not in listed
            ]
            is_misplaced = config.is_set(ROUTE_PREFIX + name) and name.lower() not in self._routes
            return is_misplaced or len(config.raw(name).text.split()) > 1 or closest(name, unused) is not None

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


def _library(config: Config) -> Doubt | None:
    library = config.unknowns.library
    if library is None:
        return None
    return Doubt(
        DoubtKind.FUNCTION,
        f"any function that {library.knob} supplies",
        library.span,
        LOAD_THE_LIBRARY.format("name"),
    )


def _overrides(entry: Route, config: Config) -> bool:
    setting = entry.variables.get("OVERRIDEROUTINGENTRY")
    return setting is None or read_boolean(setting.text, config.version) is not False
