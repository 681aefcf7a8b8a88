"""The `routes` dry-run: the router's table, which routes a job can reach, and which of them overlap."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from condorlint.catalog.jobs import IDLE
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import expression_of
from condorlint.classad.unparser import unparse
from condorlint.config.configuration import Config
from condorlint.dry_runs.basis import ConfigBasis, config_basis
from condorlint.dry_runs.deliveries import destination_of
from condorlint.model.scripts.router import route_overlaps, route_reaches, route_table, router_config
from condorlint.pool.delivery import Destination
from condorlint.pool.evaluation import is_unknown_call
from condorlint.pool.router.overlaps import Overlap, UndecidedPair
from condorlint.pool.router.reach import ExampleJob, RouteReach
from condorlint.pool.router.remarks import resource_remark, scope_remark
from condorlint.pool.router.table import Route, RouteTable
from condorlint.project.site import Site
from condorlint.source.certainty import Certainty
from condorlint.source.holes import HoleKind, hole_label, hole_labels


class ListedRoute(NamedTuple):
    reach: RouteReach
    example: str  # `reach.example` as text, or empty
    notes: list[str]  # advice on likely mistakes in the route


class ListedOverlap(NamedTuple):
    overlap: Overlap
    example: str  # `overlap.witness` as text


class RoutesResult(NamedTuple):
    basis: ConfigBasis
    certainty: Certainty
    table: RouteTable
    routes: list[ListedRoute]  # in the order they are tried
    destination: Destination
    # The rest is empty unless overlaps were asked for.
    overlaps: Sequence[ListedOverlap] = ()
    undecided_pairs: Sequence[UndecidedPair] = ()
    unexamined_pairs: int = 0  # left over when the solver's budget ran out


def list_routes(site: Site, *, finds_overlaps: bool) -> RoutesResult:
    """Finding the overlaps asks the solver about every pair of routes, which is most of the work."""
    table, version = route_table(site), site.version
    routes = [
        ListedRoute(
            each, example_text(each.example, version) if each.example else "", _notes(each.route, table)
        )
        for each in route_reaches(site)
    ]
    config = router_config(site)
    certainty = table.whole_certainty | _of_conditions(table, config) | _of_examples(routes, config)
    result = RoutesResult(config_basis(config), certainty, table, routes, destination_of(site))
    if not finds_overlaps:
        return result
    found, undecided, unexamined = route_overlaps(site)
    overlaps = [ListedOverlap(each, example_text(each.witness, version)) for each in found]
    return result._replace(overlaps=overlaps, undecided_pairs=undecided, unexamined_pairs=unexamined)


def _of_conditions(table: RouteTable, config: Config) -> Certainty:
    """Return the doubts about the unknown text and functions that decide which jobs reach a route."""
    conditions = [route.condition for route in table.routes]
    if table.source_constraint is not None:
        conditions.append(table.source_constraint.node)
    labels = []
    for node in (node for root in conditions if root is not None for node in tree.walk(root)):
        if isinstance(node, tree.Hole):
            labels += hole_labels(node.text)
        elif isinstance(node, tree.Call) and is_unknown_call(node, config):
            labels.append(hole_label(node.name, HoleKind.FUNCTION))
    return config.unknowns.about(labels)


def _of_examples(routes: Sequence[ListedRoute], config: Config) -> Certainty:
    return config.unknowns.about(label for each in routes for label in each.reach.unknowns)


def example_text(example: ExampleJob, version: Version) -> str:
    return sketch_text(example.sketch, version)


def sketch_text(sketch: Ad, version: Version) -> str:
    """Return the job as a one-line ad that can be pasted into `explain-route`."""
    entries = list(sketch.items()) or [("JobStatus", str(IDLE))]
    parts = (
        " = ".join(
            unparse(node, tree.Syntax.NEW)
            for node in (tree.Reference(0, 0, name), expression_of(text, version))
        )
        for name, text in entries
    )
    return f"[ {'; '.join(parts)} ]"


def _notes(route: Route, table: RouteTable) -> list[str]:
    notes = [scope_remark(route, tree.Scope.TARGET)]
    # `MY.` does no harm if some route matches every job, because that route makes every job a candidate.
    if (remark := scope_remark(route, tree.Scope.MY)) and not any(map(_takes_every_job, table.routes)):
        notes.append(remark)
    if "EditJobInPlace" not in route.expressions:
        notes.append(resource_remark(route))
    return list(filter(None, notes))


def _takes_every_job(route: Route) -> bool:
    return route.condition is None or tree.is_true_literal(route.condition)
