"""Loading one route: the trial run, and the settings that it fixes."""

from __future__ import annotations

from contextlib import suppress

from condorlint.catalog.jobs import GRID, UNIVERSES
from condorlint.catalog.routing import ENTRY_DEFAULTS, SOURCE_CONSTRAINT
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.classad.expression import Expression
from condorlint.classad.functions.c_numbers import leading_integer
from condorlint.classad.parser import ParseError
from condorlint.classad.tree import Literal, Node, Syntax
from condorlint.config.configuration import Config
from condorlint.config.numbers import read_integer
from condorlint.config.watching import watching
from condorlint.pool.router.ce.stock import certainty_of_origin
from condorlint.pool.router.table import Route, RouteSetting
from condorlint.source.certainty import CERTAIN, Certainty
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced
from condorlint.transform.expressions import parse_if_known
from condorlint.transform.problems import Consequence, TransformFault, TransformProblem, TransformStopped
from condorlint.transform.statements import Assignment, Transform
from condorlint.transform.trial import TrialRun

JOB_EXPRESSIONS = (
    "EditJobInPlace", "JobShouldBeSandboxed", "JobFailureTest", "SendIDTokens", "UseSharedX509UserProxy",
    "SharedX509UserProxy",
)  # fmt: skip
_INT_LIMIT = 2**31


def load_route(transform: Transform, config: Config, is_entry: bool = False) -> Route | TransformProblem:
    """The route, or the problem that drops it or makes the daemon exit."""
    return try_route(transform, config, is_entry)[0]


def try_route(
    transform: Transform, config: Config, is_entry: bool
) -> tuple[Route | TransformProblem, Certainty]:
    """Like `load_route`, but also return what a problem rests on. A route has its own certainty."""
    if transform.problem is not None:
        return transform.problem, CERTAIN
    with watching(config) as reads:
        loader = _Loader(transform, config, is_entry)
        try:
            route = loader.load()
        except TransformStopped as stop:
            problem = stop.problem
            if problem.outcome is not Consequence.ABORTS:
                problem = problem._replace(outcome=Consequence.ROUTE_DROPPED)
            return problem, reads.own | loader.certainty
    route.certainty |= reads.own | certainty_of_origin(transform, config)
    return route, CERTAIN


def universe_number(text: str) -> int:
    """What a UNIVERSE statement means; 0 if HTCondor ignores it."""
    if (number := leading_integer(text)) is not None:
        return number
    return UNIVERSES.index(text.lower()) + 1 if text.lower() in UNIVERSES else 0


def parse_pasted(text: Traced, version: Version, subject: str) -> Node:
    """Text as stage 1 reads it, inside parentheses. Raises `TransformStopped` if it does not parse there."""
    try:
        node = parse_if_known(text.text, version, Syntax.NEW)
    except ParseError as error:
        message, span = f"{subject} does not parse: {error.message}", text.span(error.start, error.end)
        raise TransformStopped(
            TransformProblem(TransformFault.INVALID_REQUIREMENTS, Consequence.ABORTS, message, span)
        ) from None
    if text.text[node.end :].strip():
        try:
            parse_if_known(f"({text.text})", version, Syntax.NEW)
        except ParseError:
            tail = text.slice(node.end).strip()
            message = f"`{shorten(tail.text)}` after {subject} breaks the query that it is pasted into"
            problem = TransformProblem(
                TransformFault.INVALID_REQUIREMENTS, Consequence.ABORTS, message, tail.span(), "remove it"
            )
            raise TransformStopped(problem) from None
    return node


def knob_setting(config: Config, knob: str, default: int) -> RouteSetting:
    return RouteSetting(config.integer(knob, default), config.value(knob) or None)


class _Loader:
    def __init__(self, transform: Transform, config: Config, is_entry: bool) -> None:
        self._is_entry = is_entry
        self._transform = transform
        self._config = config
        self._trial = TrialRun(config)

    @property
    def certainty(self) -> Certainty:
        return self._trial.certainty

    def load(self) -> Route:
        transform, trial = self._transform, self._trial
        trial.run(transform)
        expressions = {name: found for name in JOB_EXPRESSIONS if (found := self._expression(name))}
        max_jobs = self._limit("MaxJobs", "JOB_ROUTER_DEFAULT_MAX_JOBS_PER_ROUTE", 100)
        max_idle_jobs = self._limit("MaxIdleJobs", "JOB_ROUTER_DEFAULT_MAX_IDLE_JOBS_PER_ROUTE", 50)
        universe = self._universe()
        return Route(
            transform,
            universe=universe,
            grid_resource=self._grid_resource(universe) if universe.value == GRID else None,
            max_jobs=max_jobs,
            max_idle_jobs=max_idle_jobs,
            expressions=expressions,
            variables=trial.variables.values,
            candidate_condition=self._candidate_condition(),
            is_entry=self._is_entry,
            certainty=trial.certainty,
        )

    def _setting(self, name: str) -> Traced | None:
        value = self._trial.setting(name)
        if value is not None:
            self._note(value)
        return value

    def _note(self, text: Traced) -> None:
        self._trial.note(text.text)

    def _expression(self, name: str) -> Expression[Node] | None:
        text = self._setting(name)
        if text is not None and not text.text and name == "SendIDTokens":
            return Expression(text, Literal(0, 0, ""))
        with suppress(ParseError):  # HTCondor takes one that does not parse as not set.
            return Expression(text, parse_if_known(text.text, self._config.version)) if text else None
        return None

    def _integer(self, name: str) -> RouteSetting | None:
        text = self._setting(name)
        number = read_integer(text.text, self._config.version) if text else None
        return (
            RouteSetting(max(-_INT_LIMIT, min(number, _INT_LIMIT - 1)), text)
            if isinstance(number, int)
            else None
        )

    def _limit(self, name: str, knob: str, default: int) -> RouteSetting:
        return self._integer(name) or knob_setting(self._config, knob, default)

    def _universe(self) -> RouteSetting:
        written = self._transform.universe
        if written is not None:
            self._note(written)
            if number := universe_number(written.text):
                return RouteSetting(number, written)
        return self._integer("TargetUniverse") or RouteSetting(GRID)

    def _grid_resource(self, universe: RouteSetting) -> Traced | None:
        value = self._trial.setting("GridResource")
        if value is not None:
            self._trial.mark(value.text)
            value = value.strip()
            is_quoted = value.text.startswith('"') and value.text.endswith('"')
            return value.slice(1, max(1, len(value) - 1)) if is_quoted else value
        could_have_defaults = self._is_entry and self._config.expander.open_world
        is_certain = not (self._trial.certainty.unknowns or could_have_defaults)
        if is_certain and behaves(self._config.version, "grid-route-needs-resource"):
            if self._is_entry:
                self._lacks(ENTRY_DEFAULTS)
            reason = "it is a grid route" if universe.source else "with no universe it is a grid route"
            advice = "set GridResource, or add a line such as `UNIVERSE vanilla`"
            raise self._dropping(
                TransformFault.MISSING_GRID_RESOURCE, f"{reason}, and it has no GridResource", advice
            )
        return None

    def _candidate_condition(self) -> Node | None:
        requirements, config = self._transform.requirements, self._config
        if requirements is not None:
            return parse_pasted(requirements, config.version, "REQUIREMENTS")
        could_have_some = config.expander.open_world or self._transform.is_partly_unknown
        if could_have_some or config.value(SOURCE_CONSTRAINT):
            return None
        self._lacks(SOURCE_CONSTRAINT)
        advice = "add `REQUIREMENTS true` to take every job"
        for statement, _ in self._transform.walk():
            if isinstance(statement, Assignment) and statement.name.text.lower() == "requirements":
                advice = "`REQUIREMENTS = ...` sets a variable; remove the `=`"
        message = "it has no REQUIREMENTS, and JOB_ROUTER_SOURCE_JOB_CONSTRAINT is not set"
        raise self._dropping(TransformFault.MISSING_REQUIREMENTS, message, advice)

    def _lacks(self, knob: str) -> None:
        """Note that the route would load if a file that was not given set `knob`."""
        if not self._config.is_set(knob):
            self._trial.rest_on(self._config.doubts.undefined(knob, self._transform.span))

    def _dropping(self, cause: TransformFault, message: str, advice: str) -> TransformStopped:
        return TransformStopped(
            TransformProblem(cause, Consequence.ROUTE_DROPPED, message, self._transform.span, advice)
        )
