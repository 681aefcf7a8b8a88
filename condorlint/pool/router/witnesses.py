"""Finding a job that the router would take up, and that meets some routes' requirements but not others'."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.classad import tree
from condorlint.classad.ad import Ad, Entry
from condorlint.classad.evaluator import Evaluator
from condorlint.classad.parser import parse, plain_value
from condorlint.classad.references import references
from condorlint.classad.solver.budget import Budget, OutOfBudget
from condorlint.classad.solver.questions import Condition, Impossible, Undecided, Viewpoint, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.pool.router.candidacy import QUERY_AD
from condorlint.pool.router.matching import RouteChoice, RouteMatcher
from condorlint.pool.router.reach import OUT_OF_BUDGET, ExampleJob
from condorlint.pool.router.table import Route, RouteSetting, RouteTable
from condorlint.pool.sketches import complete_sketch
from condorlint.source.errors import InputError
from condorlint.source.holes import has_hole
from condorlint.source.limits import MAX_SOLVER_STEPS

# Every job has these, and a sketch is given them, so no witness may rest on their absence.
_OF_EVERY_JOB = {
    "ClusterId": "isInteger(ClusterId) && ClusterId >= 1",
    "ProcId": "isInteger(ProcId)",
    "Owner": 'isString(Owner) && Owner != ""',
    "JobUniverse": "isInteger(JobUniverse) && JobUniverse >= 1",
}
_ALWAYS = tree.Literal(0, 0, True)
_YEAR = 365 * 24 * 3600
_STEPS_PER_ROUTE = 3  # what it costs to run a job through the router


def budget_for(table: RouteTable) -> Budget:
    """Return the solver's budget for a table.

    It is linear in the table's size, though the number of pairs of routes is quadratic.
    """
    size = sum(len(route.requirements or "") for route in table.routes)
    steps = min(200_000 + 4_000 * len(table.routes) + 10 * size, MAX_SOLVER_STEPS)
    return Budget(steps, per_question=steps // 4)


class JobFinder:
    """Finds example jobs for a router whose routes are all empty.

    `is_open` means that the configuration is a fragment.
    """

    def __init__(self, table: RouteTable, evaluator: Evaluator, budget: Budget, is_open: bool) -> None:
        self.table = table
        self.budget = budget
        takes_all = table.source_constraint is not None or not is_open
        self.unknown = {  # the routes whose real requirements may differ from those in these files
            route
            for route in table.routes
            if route.transform.is_partly_unknown or (route.requirements is None and not takes_all)
        }
        self.routes = [route for route in table.routes if route.capacity and route not in self.unknown]
        self._sees_all_routes = not (is_open or self.unknown or table.caveats)
        running = table._replace(
            routes=self.routes,
            order=self.routes,
            problems=[],
            max_jobs=RouteSetting(-1),
            is_round_robin=False,
        )
        self._matcher = RouteMatcher(running, evaluator)
        self._now = evaluator.evaluate(parse("time()", evaluator.version))
        self._usual = Ad()
        complete_sketch(self._usual)
        base, self._of_candidates = self._candidacy(evaluator)
        self._solver = Solver(evaluator, base, budget)
        queried = tuple(condition for _, condition in self._matcher.queried)
        self._query = tree.Chain(0, 0, (*queried, tree.Literal(0, 0, False)), ("||",) * len(queried))

    def find(
        self, meeting: Sequence[Route], missing: Sequence[Route] = ()
    ) -> ExampleJob | Impossible | Undecided:
        """Find a job that the router routes, and that matches all of `meeting` and none of `missing`."""
        conditions = self._conditions(meeting, missing)
        own_query = meeting[0].candidate_condition or _ALWAYS
        # The whole query grows with the table, so the two cheaper ones are tried first.
        for query in (_ALWAYS, own_query, self._query):
            answer = self._solver.solve([*conditions, _in_query(query)])
            if isinstance(answer, Witness):
                if found := self._routed(answer, meeting, missing):
                    return found
            elif query is _ALWAYS or (query is self._query and self._sees_all_routes):
                return answer
        return Undecided("no job that the router would take up was found", self.budget.exhausted)

    def is_impossible(self, meeting: Sequence[Route], missing: Sequence[Route] = ()) -> bool:
        """Return whether it is proved that no job matches all of `meeting` and none of `missing`.

        The proof does not rely on the query for candidates.
        """
        return isinstance(self._solver.solve(self._conditions(meeting, missing)), Impossible)

    def _conditions(self, meeting: Sequence[Route], missing: Sequence[Route]) -> list[Condition]:
        return [
            *(Condition(route.condition or _ALWAYS) for route in meeting),
            *(Condition(route.condition or _ALWAYS, holds=False) for route in missing),
            *self._of_candidates,
        ]

    def _routed(
        self, witness: Witness, meeting: Sequence[Route], missing: Sequence[Route]
    ) -> ExampleJob | Undecided | None:
        """Run the witness through the router; None if it gets no route.

        Its values are replaced by more usual ones wherever that changes no result.
        """
        try:
            job, choice = witness.ad, self._choice(witness.ad)
            for name, text in [*self._usual.items(), *self._postponed(witness.chosen)]:
                if job.text(name) != text:
                    better = job.copy()
                    better.set(name, text)
                    if self._agree(job, better, [*meeting, *missing]) and self._choice(better) == choice:
                        job = better
        except OutOfBudget:
            return OUT_OF_BUDGET
        except InputError as error:
            return Undecided(error.cause)
        if choice.route is None:
            return None
        is_sketch = job.text("ClusterId") == self._usual.text("ClusterId")
        typed = Ad.of({name: text for name, text in job.items() if text != self._usual.text(name)})
        return ExampleJob(job, typed if is_sketch else job, choice.route, witness.natural, choice.unknowns)

    def _postponed(self, chosen: Ad) -> list[Entry]:
        """Return the chosen attributes that look like times near now, each moved a year ahead.

        The solver meets `time() < Expiration` by one second, which is over before anyone can paste the
        job.
        """
        values = ((name, plain_value(text)) for name, text in chosen.items())
        return [
            (name, str(value + _YEAR))
            for name, value in values
            if type(value) is int and type(self._now) is int and self._now > _YEAR > abs(value - self._now)
        ]

    def _choice(self, job: Ad) -> RouteChoice:
        self.budget.spend(_STEPS_PER_ROUTE * len(self.routes))
        return self._matcher.next_poll().choose(job)

    def _agree(self, job: Ad, other: Ad, routes: Sequence[Route]) -> bool:
        verdict = self._matcher.second_stage
        return all(verdict(route, job) is verdict(route, other) for route in routes)

    def _candidacy(self, evaluator: Evaluator) -> tuple[Ad, list[Condition]]:
        """Return the attributes that are fixed for the solver, and the conditions on every candidate.

        The fixed ones are a sketch's usual attributes, without those that the site's expressions read.
        """
        constraint = self._matcher.constraint
        of_site = [constraint.node] if constraint and not has_hole(constraint.text.text) else []
        named = _names_in([*of_site, *(route.condition or _ALWAYS for route in self.routes)]) - {"jobstatus"}
        basics = [each.node for each in self._matcher.basics if _names_in([each.node]) & named]
        conditions = [_in_query(node) for node in (*of_site, *basics)]
        base = self._usual.copy()
        for name, condition in _OF_EVERY_JOB.items():
            if name.lower() in named:
                base.delete(name)
                conditions.append(Condition(parse(condition, evaluator.version)))
        return base, conditions


def _in_query(node: tree.Node) -> Condition:
    return Condition(node, seen=Viewpoint.AS_TARGET, my=QUERY_AD)


def _names_in(nodes: Iterable[tree.Node]) -> set[str]:
    return {use.name.lower() for node in nodes for use in references(node)}
