"""Jobs to compare with: one that the solver finds for each route, varied in what that route's edits read."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.catalog.routing import DELETED
from condorlint.classad.ad import Ad
from condorlint.classad.expression import Expression
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.references import references
from condorlint.classad.solver.questions import Condition, Impossible, Witness
from condorlint.classad.solver.solver import Solver
from condorlint.classad.tree import Node
from condorlint.classad.version_differences import values_to_try
from condorlint.migrate.site_text import is_sites_own
from condorlint.model.scripts.router import route_finder, route_table, router_config, router_evaluator
from condorlint.pool.router.reach import ExampleJob
from condorlint.pool.router.table import Route
from condorlint.pool.router.witnesses import budget_for
from condorlint.pool.sketches import complete_sketch
from condorlint.project.site import Site
from condorlint.transform.statements import EVALUATING, STORING, Keyword, Transform

_MAX_SINGLE_CHANGES = 16
_FIXED = frozenset(name.lower() for name in (*DELETED, "JobStatus", "JobUniverse", "MY", "CurrentTime"))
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
            variants = _variants(scripts, site, list(route.expressions.values()))
            yield RouteProbes(route, [_probe(job.ad, job.sketch, each) for each in variants], full)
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
        found += [_probe(ad, sketch, each) for each in _variants([transform], site, [])]
    return found


def _probe(ad: Ad, sketch: Ad, changes: dict[str, str]) -> Probe:
    probe = Probe(ad.copy(), sketch.copy())
    for name, text in changes.items():
        if name not in sketch:  # The requirements rest on the others.
            probe.ad.set(name, text)
            probe.sketch.set(name, text)
    return probe


def _variants(
    scripts: Sequence[Transform], site: Site, settings: list[Expression[Node]]
) -> list[dict[str, str]]:
    """Return attributes to add: none, numbers for all that is read, strings for all, and one at a time."""
    tried: dict[str, tuple[str, list[str]]] = {}
    for name, values in _reads(scripts, site, [each.node for each in settings]):
        if name.lower() not in _FIXED and not _is_the_ces(name, site):
            tried.setdefault(name.lower(), (name, []))[1].extend(values)
    names = [name for name, _ in tried.values() if name.lower() != "owner"]
    # A CE's requests are numbers, and each has its own jobs.
    others = [name for name in names if not site.is_ce or name.lower() not in _pilot_names()]
    together = [
        {name: str(7 + 4 * i) for i, name in enumerate(others)},
        {name: f'"{name}"' for name in others},
    ]
    singles = (
        [{name: value} for value in dict.fromkeys(values) if _suits(name, value, site)]
        for name, values in tried.values()
    )
    in_turns = (each for turn in zip_longest(*singles) for each in turn if each)
    found = [{}, *filter(None, together), *islice(in_turns, _MAX_SINGLE_CHANGES)]
    if not site.is_ce:
        return found
    return [
        {**_OF_A_PILOT, **each} for each in (*found, *({**together[0], **own} for own in _PILOT_REQUESTS))
    ]


def _pilot_names() -> dict[str, str]:
    return {name.lower(): text for each in (_OF_A_PILOT, *_PILOT_REQUESTS) for name, text in each.items()}


def _suits(name: str, value: str, site: Site) -> bool:
    """Return whether a real job could have this value."""
    usual = '""' if name.lower() == "owner" else _pilot_names().get(name.lower()) if site.is_ce else None
    if usual is None:
        return True
    return (
        value.isdigit() and value != "0" if usual.isdigit() else usual[0] == value[0] == '"' and value != '""'
    )


def _is_the_ces(name: str, site: Site) -> bool:
    """Return whether a CE gives a job the attribute, so that no job brings it."""
    starts = (
        "orig_",
        "original",
        "default_",
        "remote_",
        "osg_",
        "jobcpus",
        "jobmemory",
        "jobgpus",
        "cerequirements",
    )
    return site.is_ce and name.lower().startswith(starts)


def _reads(scripts: Sequence[Transform], site: Site, nodes: list[Node]) -> Iterator[tuple[str, list[str]]]:
    """Yield each attribute that the site's own statements read or remove, with values worth trying."""
    config = router_config(site)
    for command in (each for script in scripts for each in script.commands()):
        if not is_sites_own(command.line.span(), config):
            continue
        if command.keyword in (*EVALUATING, *STORING):
            with suppress(ParseError):
                nodes.append(parse(command.value.text, site.version))
        elif command.keyword in (Keyword.COPY, Keyword.DELETE, Keyword.RENAME) and command.flags is None:
            yield command.target.text, []
    for node in nodes:
        yield from ((use.name, values_to_try(node)) for use in references(node))
