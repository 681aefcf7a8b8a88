"""Jobs to compare with: one that the solver finds for each route, varied in what that route's edits read."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.routing import DELETED
from condorlint.classad import tree
from condorlint.classad.ad import Ad
from condorlint.classad.parser import ParseError, parse, plain_value
from condorlint.classad.references import references
from condorlint.classad.solver.questions import Condition, Impossible, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.classad.tree import Node
from condorlint.classad.version_differences import values_near_constants
from condorlint.migrate.site_text import is_sites_own
from condorlint.model.scripts.router import route_finder, route_table, router_config, router_evaluator
from condorlint.pool.router.reach import ExampleJob
from condorlint.pool.router.table import Route
from condorlint.pool.router.witnesses import budget_for
from condorlint.pool.sketches import complete_sketch
from condorlint.project.site import Site, per_site
from condorlint.transform.statements import EVALUATING, STORING, Command, Transform

_MAX_SINGLE_CHANGES = 16
_FIXED = frozenset(name.lower() for name in (*DELETED, "JobStatus", "JobUniverse", "MY", "CurrentTime"))
_MADE_BY_A_CE = ("orig_", "original", "default_", "remote_", "osg_", "jobcpus", "jobmemory", "cerequirements")
_OF_A_PILOT = {"RequestCpus": "1", "RequestMemory": "1", "Requirements": "true"}
# Each request that HTCondor-CE obeys, in jobs where no other hides it.
_PILOT_REQUESTS = (
    {
        "RequestCpus": "6",
        "RequestGpus": "2",
        "BatchRuntime": "7200",
        "queue": '"asked"',
        "environment": '"A=1"',
    },
    {
        "xcount": "3",
        "maxMemory": "3100",
        "maxWallTime": "90",
        "batch_queue": '"own"',
        "Requirements": "false",
    },
    {ce.WHOLE_NODE_REQUEST: "true", "RequestGpus": "1", "BatchQueue": '"new"', "OnExitHold": "true"},
)


class _Attribute(NamedTuple):
    name: str
    values: list[str]  # those worth trying


class Probe(NamedTuple):
    ad: Ad
    sketch: Ad  # what someone must type to get `ad`


class RouteProbes(NamedTuple):
    route: Route
    probes: list[Probe]  # none if the solver found no job
    full: list[Route]  # the earlier routes, if they take its jobs until they are full
    is_decided: bool = True


def route_probes(site: Site) -> Iterator[RouteProbes]:
    """Yield the jobs for each route of `site` that has room for any."""
    finder, table = route_finder(site), route_table(site)
    for index, route in enumerate(finder.routes):
        earlier = finder.routes[:index]
        job, full = finder.find([route], earlier), []
        if not isinstance(job, ExampleJob) and earlier:
            job, full = finder.find([route]), earlier
        if isinstance(job, ExampleJob):
            scripts = [route.transform, *table.pre, *table.post]
            variants = _variants(scripts, site, [each.node for each in route.expressions.values()])
            yield RouteProbes(route, _probes(job.ad, job.sketch, variants), full)
        else:
            yield RouteProbes(route, [], [], isinstance(job, Impossible))


def transform_probes(transform: Transform, site: Site) -> list[Probe]:
    """Return jobs that meet a job transform's requirements, and jobs that do not."""
    solver = Solver(router_evaluator(site), Ad(), budget_for(route_table(site)))
    sketches = [Ad()]
    for holds in (True, False) if transform.condition else ():
        assert transform.condition is not None
        answer = solver.solve([Condition(transform.condition, holds=holds)])
        sketches += [answer.ad] if isinstance(answer, Witness) else []
    found = []
    for sketch in sketches:
        ad = sketch.copy()
        complete_sketch(ad)
        found += _probes(ad, sketch, _variants([transform], site))
    return found


def _probes(ad: Ad, sketch: Ad, variants: Iterable[dict[str, str]]) -> list[Probe]:
    """Return the job with each variant. What its sketch holds stays, since the requirements rest on that."""
    distinct = {
        tuple(each for each in variant.items() if each[0] not in sketch): None for variant in variants
    }
    return [
        Probe(*(Ad.of({**dict(each.items()), **dict(added)}) for each in (ad, sketch))) for added in distinct
    ]


def _variants(
    scripts: Sequence[Transform], site: Site, settings: Sequence[Node] = ()
) -> list[dict[str, str]]:
    """Return attributes to add: none, numbers for all that is read, strings for all, and one at a time."""
    nodes, tried = list(settings), {}
    for command in _own_commands(scripts, site):
        if command.keyword in (*EVALUATING, *STORING):
            with suppress(ParseError):
                nodes.append(parse(command.value.text, site.version))
        elif command.flags is None:
            tried[command.target.text.lower()] = _Attribute(command.target.text, [])
    for node in nodes:
        for use in references(node):
            tried.setdefault(use.name.lower(), _Attribute(use.name, [])).values.extend(
                values_near_constants(node)
            )
    attributes = [each for key, each in tried.items() if key not in _FIXED and not _is_the_ces(key, site)]
    found = _combinations(attributes, {**_types_in(nodes), **_usual_types(site)}, site)
    if not site.is_ce:
        return found
    return [{**_OF_A_PILOT, **each} for each in (*found, *({**found[1], **own} for own in _PILOT_REQUESTS))]


def _combinations(
    attributes: list[_Attribute], types: Mapping[str, type], site: Site
) -> list[dict[str, str]]:
    def suits(name: str, text: str) -> bool:
        return types.get(name.lower(), type(plain_value(text))) is type(plain_value(text))

    # A CE's requests hide each other, so they have jobs of their own.
    reserved = {"owner", *(_pilot_values() if site.is_ce else ())}
    names = [each.name for each in attributes if each.name.lower() not in reserved]
    numbers = {name: str(7 + 4 * index) for index, name in enumerate(names)}
    strings = {name: f'"{name}"' for name in names}
    together = (
        {name: one[name] if suits(name, one[name]) else other[name] for name in names}
        for one, other in ((numbers, strings), (strings, numbers))
    )
    singles = (
        [
            {name: text}
            for text in dict.fromkeys(values)
            if suits(name, text) and (text != "0" or name in names)
        ]
        for name, values in attributes
    )
    in_turns = (each for turn in zip_longest(*singles) for each in turn if each)
    return [{}, *together, *islice(in_turns, _MAX_SINGLE_CHANGES)]


def _own_commands(scripts: Sequence[Transform], site: Site) -> Iterator[Command]:
    commands = (each for script in scripts for each in script.commands())
    return (each for each in commands if is_sites_own(each.line.span(), router_config(site)))


def _pilot_values() -> dict[str, str]:
    return {name.lower(): text for each in (_OF_A_PILOT, *_PILOT_REQUESTS) for name, text in each.items()}


@per_site
def _usual_types(site: Site) -> dict[str, type]:
    """Return the types that real jobs have, as far as the routes' requirements and a CE tell."""
    table = route_table(site)
    found = _types_in(each.condition for each in (*table.routes, *table.unlisted_entries) if each.condition)
    if site.is_ce:
        found.update((name, type(plain_value(text))) for name, text in _pilot_values().items())
    return {**found, "owner": str}


def _types_in(nodes: Iterable[Node]) -> dict[str, type]:
    """Return the type of each attribute that an operator puts beside a number or a string."""
    found: dict[str, type] = {}
    for node in (each for root in nodes for each in tree.walk(root)):
        if isinstance(node, tree.Chain) and node.operators[0] not in ("&&", "||"):
            operands = list(map(_without_fallback, node.operands))
            kinds = {type(each.value) for each in operands if isinstance(each, tree.Literal)}
            if str in kinds or int in kinds or node.operators[0] not in tree.EQUALITIES:
                names = (each.name.lower() for each in operands if isinstance(each, tree.Reference))
                found.update(dict.fromkeys(names, str if str in kinds else int))
    return found


def _without_fallback(node: Node) -> Node:
    node = tree.without_parentheses(node)
    return tree.without_parentheses(node.preferred) if isinstance(node, tree.Elvis) else node


def _is_the_ces(key: str, site: Site) -> bool:
    """Return whether a CE gives a job the attribute, so that no job brings it."""
    return site.is_ce and key.startswith(_MADE_BY_A_CE)
