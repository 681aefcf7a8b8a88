"""Facts for judging routes and transforms: the variables that are read, and when attributes get values."""

from __future__ import annotations

from collections.abc import Mapping
from enum import Enum
from functools import cache
from typing import NamedTuple

from condorlint.catalog.tables import optional, read_table
from condorlint.catalog.version import NEWEST_VERSION

# What the router removes from its copy of a job before any transform runs.
DELETED = (
    "ClusterId", "ProcId", "QDate", "GlobalJobId", "User", "UserLog", "UserLogUseXML", "CoreSize",
    "BufferSize", "BufferBlockSize", "CondorVersion", "CondorPlatform", "RemoteWallClockTime",
    "LastRemoteWallClockTime", "ServerTime", "AutoClusterId", "AutoClusterAttrs", "TotalSubmitProcs",
    "StageInStart", "StageInFinish", "DAGManNodesLog", "DAGManNodesMask", "TimerRemove", "SUBMIT_Iwd",
)  # fmt: skip
# What the router sets on the routed job last, over anything that a transform did.
STAMPS = ("RoutedFromJobId", "RoutedBy", "RouteName")

ROUTE_NAMES = "JOB_ROUTER_ROUTE_NAMES"
SOURCE_CONSTRAINT = "JOB_ROUTER_SOURCE_JOB_CONSTRAINT"
ENTRY_SOURCES = ("JOB_ROUTER_ENTRIES", "JOB_ROUTER_ENTRIES_FILE", "JOB_ROUTER_ENTRIES_CMD")
ENTRY_DEFAULTS = "JOB_ROUTER_DEFAULTS"
ENTRIES_SWITCH = "JOB_ROUTER_USE_DEPRECATED_ROUTER_ENTRIES"
OLD_ROUTE_KNOBS = (*ENTRY_SOURCES, ENTRY_DEFAULTS)
HOOK_KEYWORD = "JOB_ROUTER_HOOK_KEYWORD"
TRANSLATE_SUFFIX = "_HOOK_TRANSLATE_JOB"


class RouteVariable(NamedTuple):
    name: str
    type: str  # "boolean", "integer", "number" or "text"; for one of HTCondor-CE's, its form
    is_setting: bool = True  # The router reads it, and not the transforms that HTCondor-CE installs.


class Timing(Enum):
    MATCH = "match"  # an expression that is evaluated against each slot
    POLICY = "policy"  # an expression that is evaluated while the job is queued
    RUN = "run"  # absent or 0 until the job has run or been held
    CHANGING = "changing"  # there from the start, and updated later


@cache
def route_variables() -> Mapping[str, RouteVariable]:
    """Return the variables of a route that the router or HTCondor-CE reads, by upper-case name."""
    from condorlint.catalog.ce import ce_settings

    of_ce = (each for each in ce_settings(NEWEST_VERSION).values() if each.is_variable)
    found = [RouteVariable(name, kind) for name, kind in read_table("route_variables.tsv")]
    found += [RouteVariable(each.name, each.form.value, is_setting=False) for each in of_ce]
    return {each.name.upper(): each for each in found}


def route_setting(name: str) -> RouteVariable | None:
    """The variable of that name that the router itself reads."""
    variable = route_variables().get(name.upper())
    return variable if variable is not None and variable.is_setting else None


def timing_of(attribute: str) -> Timing | None:
    return _timings().get(attribute.lower())


@cache
def _timings() -> Mapping[str, Timing]:
    later = {
        name: Timing.MATCH if each.target else Timing.POLICY for name, each in _job_expressions().items()
    }
    return later | {name.lower(): Timing(timing) for name, timing in read_table("job_attribute_times.tsv")}


class JobExpression(NamedTuple):
    """A row of `job_expressions.tsv`."""

    result: str
    target: str | None


def job_expression(attribute: str) -> JobExpression | None:
    """Return how HTCondor evaluates a job's Requirements, Rank or policy; None for any other attribute."""
    return _job_expressions().get(attribute.lower())


@cache
def _job_expressions() -> Mapping[str, JobExpression]:
    rows = read_table("job_expressions.tsv")
    return {name.lower(): JobExpression(result, optional(target)) for name, result, target in rows}


class GridUse(Enum):
    """What condor_submit makes of a grid type. A route may name any of them."""

    ACCEPTED = "accepted"
    CLOUD = "cloud"
    REFUSED = "refused"


@cache
def grid_types() -> Mapping[str, GridUse]:
    return {name: GridUse(use) for name, use in read_table("grid_types.tsv")}
