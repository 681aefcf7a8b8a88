"""What the job router has loaded, and what it left out. `loading.load_table` makes it."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

from condorlint.classad.expression import Expression
from condorlint.classad.stand_ins import HookStandIn
from condorlint.classad.tree import Node
from condorlint.source.certainty import Certainty, Doubt
from condorlint.source.files import Span
from condorlint.source.traced import Traced
from condorlint.transform.problems import TransformProblem
from condorlint.transform.statements import Transform


class RouteSetting(NamedTuple):
    """A value, with the expanded text that gives it; that is None for a built-in default."""

    value: int
    source: Traced | None = None


class Route:
    """A route that loads. Routes compare by identity."""

    def __init__(
        self,
        transform: Transform,
        *,
        universe: RouteSetting,
        grid_resource: Traced | None,
        max_jobs: RouteSetting,
        max_idle_jobs: RouteSetting,
        expressions: dict[str, Expression[Node]],
        variables: dict[str, Traced],
        candidate_condition: Node | None,
        is_entry: bool,
        certainty: Certainty,
    ) -> None:
        self.transform = transform
        self.name = transform.name
        self.span = transform.span
        self.requirements = transform.requirements  # None matches every job
        self.condition = transform.condition  # as stage 2 reads them
        self.candidate_condition = candidate_condition  # as stage 1 reads them, with backslashes as escapes
        self.universe = universe
        self.grid_resource = grid_resource  # without its quotes; None unless a grid route has one
        self.max_jobs = max_jobs
        self.max_idle_jobs = max_idle_jobs
        self.expressions = expressions  # the per-job settings that it has, such as "EditJobInPlace"
        self.variables = variables  # unexpanded and by upper-case name, after the trial run
        self.is_entry = is_entry  # from JOB_ROUTER_ENTRIES, so no pre- or post-route transform applies
        self.certainty = certainty  # of its settings

    def __repr__(self) -> str:
        return f"Route({self.name!r})"

    @property
    def capacity(self) -> int:
        """How many idle jobs fill it. With 0 it is always full."""
        jobs, idle = self.max_jobs.value, self.max_idle_jobs.value
        return max(0, jobs if idle < 0 else min(jobs, idle))


class RouteOmission(Enum):
    DROPPED = "dropped"  # It does not load.
    UNDEFINED = "undefined"  # listed, but missing or empty
    UNLISTED = "unlisted"
    REPLACED = "replaced"  # by another with its name
    IGNORED = "ignored"  # JOB_ROUTER_ENTRIES or a relative, in a version that does not read it


class OmittedRoute(NamedTuple):
    """A route that the router does not use."""

    name: str
    kind: RouteOmission
    reason: str
    span: Span  # the fault, else the name in the list, else the definition
    transform: Transform | None = None
    problem: TransformProblem | None = None  # why it is dropped, or would be if it were listed
    route: Route | None = None  # what it would be, if it loads


class Hook(NamedTuple):
    """A program that the daemon would run. condorlint never does."""

    event: str  # TRANSLATE_JOB, UPDATE_JOB_INFO, JOB_FINALIZE or JOB_CLEANUP
    knob: str
    program: Traced
    stand_ins: tuple[HookStandIn, ...] = ()


class UnsettledRoute(NamedTuple):
    """A listed route that may, on the host, take other jobs than it does here. It may be missing here."""

    name: str  # empty if even that is unknown
    position: int  # how many of the table's routes are tried before it
    certainty: Certainty


class RouteTable(NamedTuple):
    """When the router is disabled, the rest still says what it would hold but for `problems`."""

    pre: list[Transform]  # in running order
    routes: list[Route]  # in the order they are tried, each once
    post: list[Transform]
    order: list[Route]  # with a name that is listed twice twice, as round robin counts them
    omitted: list[OmittedRoute]
    problems: list[TransformProblem]  # why the router is disabled or exits
    name: str  # JOB_ROUTER_NAME
    source_constraint: Expression[Node] | None  # evaluated with the job as TARGET, and no MY
    max_jobs: RouteSetting  # over all routes; negative for no limit
    is_round_robin: bool
    is_hash_ordered: bool  # There are entries, and no JOB_ROUTER_ROUTE_NAMES to order them.
    hooks: list[Hook]
    certainty: Certainty  # what the answer for any job rests on
    unsettled: list[UnsettledRoute]
    of_transforms: Certainty  # what the lists of pre- and post-route transforms rest on
    library: Doubt | None  # It supplies functions, so only an expression that calls one is in doubt.

    @property
    def whole_certainty(self) -> Certainty:
        """What the table itself rests on."""
        return Certainty.joined((*self._shared_parts(), *(route.certainty for route in self.routes)))

    @property
    def caveats(self) -> list[Doubt]:
        """All that some job's answer may rest on. A doubt about a route's settings names the route."""
        found = list(Certainty.joined(self._shared_parts()).doubts)
        for route in self.routes:
            doubts = route.certainty.as_marks().marks
            found += [
                each._replace(text=f"{each.text} in route {route.name}", span=route.span) for each in doubts
            ]
        return found if self.library is None else [*found, self.library]

    def _shared_parts(self) -> list[Certainty]:
        return [self.certainty, *(each.certainty for each in self.unsettled), self.of_transforms]

    @property
    def unlisted_entries(self) -> list[Route]:
        """These get no job, but are loaded, so their requirements are in the query for candidates."""
        unlisted = (each.route for each in self.omitted if each.kind is RouteOmission.UNLISTED)
        return [route for route in unlisted if route is not None and route.is_entry]

    @property
    def enabled(self) -> bool:
        return not self.problems

    def route_named(self, name: str) -> Route | None:
        return next((route for route in self.routes if route.name.lower() == name.lower()), None)
