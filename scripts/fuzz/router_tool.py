"""What condor_job_router_info and condorlint each make of one configuration and queue, in one form."""

from __future__ import annotations

import os
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from condorlint.catalog.version import Version
from condorlint.classad.adfiles.reader import ads_in_text
from condorlint.classad.adfiles.writer import AdWriter
from condorlint.config.loading import FileToLoad, load
from condorlint.config.options import Options, Purpose
from condorlint.config.sources import FileCache, Sources
from condorlint.pool.ad_values import job_id
from condorlint.pool.evaluation import evaluator_for
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.loading import SUBSYSTEM, load_table
from condorlint.pool.router.routing import Router
from condorlint.source.local_disk import LocalDisk
from condorlint.transform.problems import Consequence, TransformFault
from scripts.fuzz.real import CONFIG_NAME, run, write_files

_ROUTE = re.compile(
    r'^Route \d+\nName +: "(.*)"\n(?:Source .*\n)?Universe +: (.*)\nMaxJobs +: (.*)\nMaxIdleJobs +: (.*)\n'
    r"GridResource : (.*)$",
    re.MULTILINE,
)
_CANDIDATE = re.compile(r"Found candidate job src=(\d+\.\d+),route=(.*)")
_EDITED = re.compile(r"\(src=(\d+\.\d+),route=.*\): Done editing job")
_AD = re.compile(r"^\S+ = (?:.+\n)+", re.MULTILINE)
# The tool shows these on the routed job. The daemon sets them on the source job only.
_TOOL_ONLY = ("managed", "managedmanager")


class Placed(NamedTuple):
    """A job that got a route. Only a new job has `attributes`, by lower-case name."""

    route: str
    fate: str
    attributes: dict[str, str]


class Routing(NamedTuple):
    """Empty where the router is disabled."""

    routes: list[tuple[str, ...]]  # name, universe, the two limits and GridResource
    jobs: dict[str, Placed]


def real_routing(
    folder: Path, files: Mapping[str, str], jobs: str, *options: str, seconds: float = 2
) -> Routing | None:
    """None if the tool in `folder` aborts, crashes or hangs."""
    seconds += len(jobs) / 100_000
    command = [folder / "condor_job_router_info", "-diagnostic", "-config", "-jobads", "-", *options]
    identity = {"CONDOR_IDS": f"{os.getuid()}.{os.getgid()}"}
    status, output, _ = run([*command, "-route-jobs", "-"], files, jobs, identity, seconds)
    if status != 0:
        return None
    ads = {ad.get("routedfromjobid", "").strip('"'): ad for ad in map(_attributes, _AD.findall(output))}
    edited = set(_EDITED.findall(output))
    placed = {}
    for identifier, route in _CANDIDATE.findall(output):
        fate = (
            JobFate.ROUTED
            if identifier in ads
            else JobFate.EDITED
            if identifier in edited
            else JobFate.FAILED
        )
        placed[identifier] = Placed(route, fate.value, ads.get(identifier, {}))
    return Routing(_ROUTE.findall(output), placed)


def own_routing(
    version: Version, files: Mapping[str, str], jobs: str, ignore_prior_routing: bool = False
) -> Routing | None:
    """None if condorlint says that the router would abort, crash or hang."""
    with tempfile.TemporaryDirectory() as folder:
        write_files(folder, files)
        sources = Sources(FileCache(LocalDisk(folder)), folder, folder)
        root = FileToLoad(sources.cache.file(os.path.join(folder, CONFIG_NAME)), True)
        config = load([root], sources, Options(version, Purpose.DRY_RUN, SUBSYSTEM))
        if any(problem.is_fatal for problem in config.problems):
            return None
        table = load_table(config)
        if not table.enabled:
            # A disabled router never builds the query that broken requirements would make it exit on.
            aborts = [each.cause for each in table.problems if each.outcome is Consequence.ABORTS]
            exits = len(aborts) == len(table.problems) or set(aborts) - {TransformFault.INVALID_REQUIREMENTS}
            return None if exits else Routing([], {})
        return route_all(
            Router(table, config, evaluator_for(config), ignore_prior_routing=ignore_prior_routing), jobs
        )


def route_all(router: Router, jobs: str) -> Routing | None:
    version = router.config.version
    writer, placed = AdWriter(version), {}
    for record in ads_in_text(jobs, "jobs", version):
        result = router.route(record.ad)
        if result.failure and result.failure.outcome is Consequence.ABORTS:
            return None
        if result.route:
            attributes = _attributes(writer.format(result.ad)) if result.fate is JobFate.ROUTED else {}
            placed[job_id(record.ad, router.evaluator)] = Placed(
                result.route.name, result.fate.value, attributes
            )
    routes = [
        (
            route.name,
            *(str(setting.value) for setting in (route.universe, route.max_jobs, route.max_idle_jobs)),
            route.grid_resource.text if route.grid_resource else "",
        )
        for route in router.table.order
    ]
    return Routing(routes, placed)


def _attributes(text: str) -> dict[str, str]:
    pairs = (line.partition(" = ") for line in text.split("\n") if line)
    return {name.lower(): value for name, _, value in pairs if name.lower() not in _TOOL_ONLY}


def differences(own: Routing | None, real: Routing | None) -> list[str]:
    if own is None or real is None:
        return [] if own is real else [f"only {'condorlint' if own is None else 'HTCondor'} aborts"]
    if own.routes != real.routes:
        return [f"routes: HTCondor {real.routes}, condorlint {own.routes}"]
    found = []
    for identifier in {**real.jobs, **own.jobs}:
        ours, theirs = (each.jobs.get(identifier, Placed("", "unrouted", {})) for each in (own, real))
        if ours[:2] != theirs[:2]:
            found.append(f"job {identifier}: HTCondor {theirs[:2]}, condorlint {ours[:2]}")
            continue
        for name in {**theirs.attributes, **ours.attributes}:
            wanted, got = theirs.attributes.get(name), ours.attributes.get(name)
            if wanted != got:
                found.append(f"job {identifier}, {name}: HTCondor {wanted!r}, condorlint {got!r}")
    return found
