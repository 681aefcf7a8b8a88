"""Stage 1 of a poll: the query by which the router finds its candidates in the queue."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from condorlint.catalog.jobs import IDLE
from condorlint.catalog.version import Version
from condorlint.classad.ad import Ad, text_of_value
from condorlint.classad.parser import plain_value
from condorlint.classad.tree import Node
from condorlint.pool.router.table import Route, RouteTable
from condorlint.source.traced import Traced
from condorlint.transform.expressions import parse_if_known

# The query sits in an ad of its own, as its Requirements, and has the job as TARGET. So a bare name
# reaches the job, except that `Requirements` is the query itself.
QUERY_AD = Ad.of({"Requirements": "Requirements"})
_BASIC_KEYS = ("jobstatus", "procid", "stageinstart", "stageinfinish", "managed", "routedby", "owner")


class CandidateCondition(NamedTuple):
    """One thing that a candidate must satisfy. Evaluate `node` in `QUERY_AD`, with the job as TARGET."""

    failure: str  # a clause about a job that fails it, such as "it is not idle"
    text: Traced  # has no spans when it is built into the router
    node: Node


def conditions_of(
    table: RouteTable, version: Version
) -> tuple[list[CandidateCondition], CandidateCondition | None]:
    """The conditions that are built into the router, and the site's source constraint."""
    built_in = {
        "it has no ProcId of 0 or more": "ProcId >= 0",
        "it is not idle": "JobStatus == 1",
        "its input is still being spooled": "StageInStart is undefined || StageInFinish isnt undefined",
        "a router has finished with it": 'Managed isnt "ScheddDone"',
        "a router or the grid manager has claimed it": 'Managed isnt "External"',
        "it has no Owner": "Owner isnt undefined",
        "this router made it": f"RoutedBy isnt {text_of_value(table.name, version)}",
    }
    basics = [
        CandidateCondition(failure, Traced(text), parse_if_known(text, version))
        for failure, text in built_in.items()
    ]
    constraint = table.source_constraint
    if constraint is None:
        return basics, None
    return basics, CandidateCondition(
        "it fails JOB_ROUTER_SOURCE_JOB_CONSTRAINT", constraint.text, constraint.node
    )


def is_obvious_candidate(job: Ad) -> bool:
    """Return True if the job's text alone shows that it meets the router's built-in conditions.

    This is the fast path for most jobs, whose times and ids differ too much for a cache to help.
    """
    status, proc, started, finished, managed, router, owner = job.texts(_BASIC_KEYS)
    return (
        status == "1"
        and (proc or "").isdigit()
        and (started is None or (finished or "").isdigit())
        and managed is None
        and router is None
        and _is_a_string(owner)
    )


@lru_cache(maxsize=1024)
def _is_a_string(text: str | None) -> bool:
    return type(plain_value(text or "")) is str


def in_query_order(routes: Iterable[Route]) -> list[Route]:
    """Sort routes by name, as the query joins their requirements with `||`.

    An error in one hides the rest.
    """
    return sorted(routes, key=lambda route: route.name.lower())


def without_prior_routing(job: Ad) -> Ad:
    """An idle copy with no trace of routing or spooling, as `-ignore-prior-routing` makes it."""
    fresh = job.copy()
    for name in ("Managed", "RoutedBy", "StageInStart", "StageInFinish"):
        fresh.delete(name)
    fresh.set("JobStatus", str(IDLE))
    return fresh
