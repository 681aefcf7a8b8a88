"""Random site files for an HTCondor-CE, with jobs for each of their routes.

One file holds many routes, so that one run of the real router tries them all.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from scripts.fuzz.real import block

ROUTES_PER_SITE = 20
JOBS_PER_ROUTE = 4

_Choices = Mapping[str, Sequence[str]]

_JOB: _Choices = {
    "RequestCpus": ("1", "1", "2", "8", "0", "1.5", "2 + 2", "Wide", '"4"', "undefined"),
    "RequestMemory": ("1024", "4096", "ifThenElse(MemoryUsage =!= undefined, MemoryUsage, 1)"),
    "RequestGPUs": ("0", "1", "2", "undefined"),
    "xcount": ("1", "4", "16", "2 * 4", '"8"', '""', "undefined"),
    "maxMemory": ("512", "16000", "2000 * RequestCpus", '"4GB"', "undefined"),
    "maxWallTime": ("10", "2880", "60 + 1", "0.5", '"60"', "undefined"),
    "BatchRuntime": ("600", "86400", "60 * 60", "undefined"),
    "queue": ('"short"', '""', "5", 'strcat("q", Owner)', "undefined"),
    "batch_queue": ('"old"', '""', "undefined"),
    "BatchQueue": ('"own"', '""', "undefined"),
    "WantWholeNode": ("true", "true", "false", "1", "Wide > 2", '"true"', "undefined"),
    "Environment": ('"A=1 B=2"', '""', "\"SITE=job P='a b'\"", '"broken"', "5"),
    "Requirements": ("true", "TRUE", "(true)", 'TARGET.Arch == "X86_64"', "false"),
    "AuthTokenSubject": ('"prod-1"', '"user"'),
    "AuthTokenIssuer": ('"https://issuer.example.org"',),
    "authtokenProject": ('"p"',),
    "OnExitHold": ("false", "ExitCode =!= 0", "undefined"),
    "OnExitHoldSubCode": ("7",),
    "minWalltime": ("5", "90"),
    "default_CERequirements": ('"Project"', '""'),
    "PeriodicRemove": ("false",),
    "CondorCE": ("0",),
    "Wide": ("3", "1"),
}
_VARIABLES: _Choices = {
    "default_xcount": ("1", "4", "8", "2 * 2", "Wide", '"8"', "8 cores", "4.0", "$(CORES)", "", "$(EMPTY)"),
    "default_maxMemory": ("3000", "2500 * RequestCpus", "1000 + 1", "4GB", "4 GB", '"4000"', "", "$(EMPTY)"),
    "default_maxWallTime": ("30", "24 * 60", "60 + 60", "(60 + 60)", "24:00:00", "2h", '"90"', "Wide", ""),
    "default_queue": ("long", "gpu,big", '"gpu"', "q_$(MY.Owner)", "a b", 'a"b', "a\\tb", "", "$(EMPTY)"),
    "default_pilot_job_env": ('"R=1"', '"A=2 SITE=r"', 'strcat("U=", Owner)', "A=1", "NAME", "5", '"x"', ""),
    "default_CERequirements": ('"Ignored"',),
    "minWalltime": ("10",),
}
_ATTRIBUTES: _Choices = {
    "RequestCpus": ("1", "4", "RequestCpus"),
    "RequestMemory": ("6000",),
    "RequestGPUs": ("1",),
    "xcount": ("2", "8"),
    "maxMemory": ("700", "1000 * xcount"),
    "maxWallTime": ("15",),
    "BatchRuntime": ("120",),
    "queue": ('"express"',),
    "BatchQueue": ('"debug"',),
    "remote_queue": ('"remote"',),
    "environment": ('"LOST=1"',),
    "CERequirements": ('"Lost"',),
    "WantWholeNode": ("true", "false"),
    "Requirements": ("true", "RequestCpus <= 8"),
    "minWalltime": ("20",),
    "default_CERequirements": ('"Project,Walltime"', '"A"', "Owner", 'strcat("a", "b")'),
    "default_xcount": ("8", "Wide"),
    "default_maxMemory": ("4000", "1000 * Wide"),
    "default_maxWallTime": ("45", "30 + 30"),
    "default_queue": ('"attribute"', 'strcat("q", Owner)'),
    "default_pilot_job_env": ('"E=1"',),
    "Pilot": ("AuthTokenSubject", "orig_AuthTokenSubject", "orig_authtokenProject"),
    "Seen": ("OriginalCpus", "OriginalMemory", "orig_RequestGPUs", "JobMemory", "orig_BatchRuntime"),
}
_OTHER_LINES = (
    "DELETE xcount",
    "DELETE queue",
    "DELETE BatchRuntime",
    "COPY orig_AuthTokenIssuer Issuer",
    'EVALMACRO default_queue ifThenElse(RequestCpus > 1, "wide", "narrow")',
    "EVALMACRO default_xcount Wide",
    "EVALMACRO default_maxMemory 1500 * (xcount ?: 1)",
    "MaxIdleJobs = 2",
)
_OWN_FIELDS = (
    "default_xcount = 6",
    'default_queue = "field"',
    "default_maxMemory = 100 * 3",
    "delete_xcount = true",
)
_KNOBS = (
    "ROUTED_JOB_MAX_TIME = 1440",
    "ROUTED_JOB_MAX_TIME = 24 * 60 + 1",
    "CONDORCE_MAX_JOBS = 3",
    'CONDORCE_PILOT_JOB_ENV = "SITE=example A=0"',
    "CONDORCE_PILOT_JOB_ENV = SITE=example",
    "DISABLE_PILOT_ADS = True",
    "USE_CE_HOME_DIR = True",
    "default_xcount = 3",
    "default_queue = everywhere",
    "JOB_ROUTER_SOURCE_JOB_CONSTRAINT = $(JOB_ROUTER_SOURCE_JOB_CONSTRAINT) && TARGET.xcount =!= 16",
)
_KNOBS_FOR_ROUTES = (
    "ROUTED_JOB_MAX_TIME =",
    "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES) Site",
    "JOB_ROUTER_PRE_ROUTE_TRANSFORM_NAMES = Site",
    "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = $(JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES) Site",
    "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Site $(JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES)",
    "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Site",
    "JOB_ROUTER_POST_ROUTE_TRANSFORM_NAMES = Site WholeNode memory Gpus Cpus",
    "JOB_ROUTER_TRANSFORM_Memory = DEFAULT RequestMemory 123",
    "JOB_ROUTER_TRANSFORM_Env = SET Overridden true",
    "JOB_ROUTER_TRANSFORM_Queue @=end\n$(JOB_ROUTER_TRANSFORM_Queue)\nCOPY BatchQueue Partition\n@end",
)
_KNOBS_FOR_ENTRIES = (
    "JOB_ROUTER_DEFAULTS = $(JOB_ROUTER_DEFAULTS) [ set_default_maxMemory = 3100; set_Site = 1 ]",
    'JOB_ROUTER_DEFAULTS = $(JOB_ROUTER_DEFAULTS_GENERATED) [ eval_set_remote_queue = "all" ]',
    "JOB_ROUTER_DEFAULTS = [ set_Site = 2 ]",
    "MERGE_JOB_ROUTER_DEFAULT_ADS = false",
)


class CeCase(NamedTuple):
    knobs: list[str]
    routes: dict[str, list[str]]  # the lines or fields of each
    are_entries: bool
    jobs: list[str]

    @property
    def site(self) -> str:
        lines = ["COLLECTOR_HOST = ce.example.org:9619", "CORES = 12", "EMPTY =", *self.knobs]
        if self.are_entries:
            ads = (f'[ Name = "{name}"; {"; ".join(fields)} ]' for name, fields in self.routes.items())
            lines += [
                "JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES = true",
                block("JOB_ROUTER_ENTRIES", *ads),
            ]
        else:
            lines += [block(f"JOB_ROUTER_ROUTE_{name}", *body) for name, body in self.routes.items()]
        lines.append(f"JOB_ROUTER_ROUTE_NAMES = {' '.join(self.routes)} $(JOB_ROUTER_ROUTE_NAMES)")
        return "".join(f"{line}\n" for line in lines)

    @property
    def queue(self) -> str:
        return "".join(f"{job}\n\n" for job in self.jobs)


class CeGenerator:
    def __init__(self, seed: int, version: Version) -> None:
        self._random = Random(seed)
        self._pick = self._random.choice
        self._entries_chance = 0.5 if behaves(version, "bracketed-routes") else 0

    def case(self) -> CeCase:
        are_entries = self._random.random() < self._entries_chance
        knobs = [*_KNOBS, *(_KNOBS_FOR_ENTRIES if are_entries else _KNOBS_FOR_ROUTES)]
        chosen = [block("JOB_ROUTER_TRANSFORM_Site", *self._statements()), *self._some(knobs, 0, 0, 1, 2, 3)]
        route = self._entry if are_entries else self._route
        routes = {f"R{kind}": route(kind) for kind in range(ROUTES_PER_SITE)}
        # The jobs of one more kind are left to the package's own route.
        kinds = [*range(ROUTES_PER_SITE + 1)] * JOBS_PER_ROUTE
        return CeCase(chosen, routes, are_entries, [self._job(*each) for each in enumerate(kinds, 1)])

    def _some(self, choices: Sequence[str], *counts: int) -> list[str]:
        return self._random.sample(choices, self._pick(counts))

    def _pairs(self, choices: _Choices, *counts: int) -> list[tuple[str, str]]:
        return [(name, self._pick(choices[name])) for name in self._some(list(choices), *counts)]

    def _statements(self) -> list[str]:
        lines = [f"{name} = {text}" for name, text in self._pairs(_VARIABLES, 0, 1, 2, 3, 4)]
        lines += [
            f"{self._pick(['SET', 'SET', 'EVALSET', 'DEFAULT'])} {name} {text}"
            for name, text in self._pairs(_ATTRIBUTES, 1, 1, 2, 3)
        ]
        return [*lines, *self._some(_OTHER_LINES, 0, 0, 1)]

    def _route(self, kind: int) -> list[str]:
        destinations = ['GridResource = "batch slurm"', "TargetUniverse = 5", "UNIVERSE vanilla"]
        return [f"REQUIREMENTS Kind == {kind}", self._pick(destinations), *self._statements()]

    def _entry(self, kind: int) -> list[str]:
        destination = self._pick(['GridResource = "batch slurm"', "TargetUniverse = 5"])
        edits = [
            f"{self._pick(['set', 'set', 'eval_set'])}_{name} = {text}"
            for name, text in self._pairs(_ATTRIBUTES, 0, 1, 2, 4, 6)
        ]
        return [
            f"Requirements = TARGET.Kind == {kind}",
            destination,
            *edits,
            *self._some(_OWN_FIELDS, 0, 0, 1),
        ]

    def _job(self, number: int, kind: int) -> str:
        universe = self._pick([5] * 30 + [1, 12])
        own = {"ClusterId": number, "ProcId": 0, "Owner": '"pilot7"', "JobStatus": 1, "JobUniverse": universe}
        attributes = [*own.items(), ("Kind", kind), *self._pairs(_JOB, 0, 2, 4, 6, 10)]
        return "\n".join(f"{name} = {text}" for name, text in attributes)
