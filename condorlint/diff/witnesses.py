"""For each change of route, a job that shows it. Both routers confirm every one.

The search takes the routes as empty, runs no job transforms, and says if its budget or its limit on jobs
cut it short.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import product, zip_longest
from typing import NamedTuple, Optional

from condorlint.classad import tree
from condorlint.classad.expression import Expression
from condorlint.classad.solver.questions import Undecided
from condorlint.classad.tree import Node
from condorlint.config.layout_keys import key_of
from condorlint.diff.routes import requirements_key
from condorlint.dry_runs.route_listing import example_text
from condorlint.model.comparison.sides import SitePair
from condorlint.model.scripts.router import new_router
from condorlint.pool.router.matching import RouteChoice
from condorlint.pool.router.reach import ExampleJob
from condorlint.pool.router.table import Route, RouteTable
from condorlint.pool.router.witnesses import JobFinder, budget_for
from condorlint.source.errors import LimitError
from condorlint.source.traced import Traced

Move = tuple[Optional[Route], Optional[Route]]  # None for no route

_MAX_WITNESSES = 200
_TRUE = tree.Literal(0, 0, True)


class RoutingWitness(NamedTuple):
    """What each router does with `example`, as the first job of a poll."""

    example: ExampleJob
    old: RouteChoice
    new: RouteChoice
    text: str  # `example` as a one-line ad


class RoutingWitnesses(NamedTuple):
    found: list[RoutingWitness]
    is_exhaustive: bool  # False if the solver could not decide a question, or the search was cut short


def route_witnesses(pair: SitePair) -> RoutingWitnesses:
    search = _Search(pair)
    search.run()
    return RoutingWitnesses(list(search.found.values()), search.is_exhaustive)


class _Search:
    def __init__(self, pair: SitePair) -> None:
        self.found: dict[tuple[str, str], RoutingWitness] = {}
        self.is_exhaustive = True
        self._version = pair.new.version
        self._routers = pair.both(new_router)
        self._old_table, self._new_table = (router.table for router in self._routers)
        self._old, self._new = _usable(self._old_table), _usable(self._new_table)
        routes = [*self._old, *self._new]
        self._table = self._new_table._replace(routes=routes, order=routes)
        self._budget = budget_for(self._table)
        # The same text can parse to another tree in another version.
        self._tests = {
            route: tree.shape(route.condition or _TRUE) if pair.is_upgrade else requirements_key(route)
            for route in routes
        }

    def run(self) -> None:
        before, after = self._old_table.source_constraint, self._new_table.source_constraint
        questions = [(_joined(before, after), _in_turns(self._possible_moves()))]
        if _constraint_key(before) != _constraint_key(after):
            questions.append((_joined(before, _negated(after)), [(route, None) for route in self._old]))
            questions.append((_joined(_negated(before), after), [(None, route) for route in self._new]))
        for constraint, moves in questions:
            if moves:
                table = self._table._replace(source_constraint=constraint)
                finder = JobFinder(table, self._routers[1].evaluator, self._budget, is_open=False)
                for old, new in moves:
                    self._show(finder, old, new)
                    if self._budget.exhausted or len(self.found) >= _MAX_WITNESSES:
                        self.is_exhaustive = False
                        return

    def _possible_moves(self) -> Iterator[Move]:
        """Yield each pair of an old and a new route, except those that equal requirements rule out."""
        first_old, first_new = (self._first_places(routes) for routes in (self._old, self._new))
        olds, news = (list(enumerate([*routes, None])) for routes in (self._old, self._new))
        for (old_place, old), (new_place, new) in product(olds, news):
            is_kept_in_new = old is not None and first_new.get(self._tests[old], new_place) < new_place
            was_taken_in_old = new is not None and first_old.get(self._tests[new], old_place) < old_place
            if _name(old) != _name(new) and not is_kept_in_new and not was_taken_in_old:
                yield old, new

    def _first_places(self, routes: list[Route]) -> dict[object, int]:
        return {self._tests[route]: place for place, route in reversed(list(enumerate(routes)))}

    def _show(self, finder: JobFinder, old: Route | None, new: Route | None) -> None:
        """Search for a job that moves from `old` to `new`. If another route takes it, exclude that one."""
        meeting = [route for route in (old, new) if route is not None]
        missing: list[Route] = []
        while (_name(old), _name(new)) not in self.found:
            answer = finder.find(meeting, missing)
            if not isinstance(answer, ExampleJob) or not answer.natural:
                self.is_exhaustive &= not isinstance(answer, Undecided)
                return
            taken = self._confirm(answer)
            takers = [each for each in taken if each is not None and each not in (*meeting, *missing)]
            if not takers:
                return
            missing += takers

    def _confirm(self, example: ExampleJob) -> tuple[Route | None, ...]:
        """Return the route that each router gives the job. Keep the job as a witness if they differ."""
        try:
            old, new = (router.matcher.next_poll().choose(example.ad) for router in self._routers)
        except LimitError:
            self.is_exhaustive = False
            return ()
        move = (_name(old.route), _name(new.route))
        if old.unknowns or new.unknowns:
            self.is_exhaustive = False
        elif move[0] != move[1]:
            self.found.setdefault(
                move, RoutingWitness(example, old, new, example_text(example, self._version))
            )
        return old.route, new.route


def _in_turns(moves: Iterable[Move]) -> list[Move]:
    """Order the moves round robin by old route, so that a search that is cut short covers every route."""
    by_route: dict[Route | None, list[Move]] = {}
    for move in moves:
        by_route.setdefault(move[0], []).append(move)
    return [move for turn in zip_longest(*by_route.values()) for move in turn if move is not None]


def _usable(table: RouteTable) -> list[Route]:
    return [route for route in table.routes if route.capacity and table.enabled and table.max_jobs.value]


def _name(route: Route | None) -> str:
    return "" if route is None else route.name.lower()


def _constraint_key(constraint: Expression[Node] | None) -> object:
    return key_of("true" if constraint is None else constraint.text.text)


def _negated(constraint: Expression[Node] | None) -> Expression[Node]:
    text, node = (Traced(), _TRUE) if constraint is None else (constraint.text, constraint.node)
    return Expression(text, tree.Chain(0, 0, (tree.Parentheses(0, 0, node), _TRUE), ("=!=",)))


def _joined(first: Expression[Node] | None, second: Expression[Node] | None) -> Expression[Node] | None:
    if first is None or second is None:
        return first or second
    operands = tuple(tree.Parentheses(0, 0, each.node) for each in (first, second))
    return Expression(Traced.join([first.text, second.text]), tree.Chain(0, 0, operands, ("&&",)))
