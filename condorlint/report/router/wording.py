"""The sentences about routes and routed jobs, which several commands and formats share."""

from __future__ import annotations

from collections.abc import Iterable

from condorlint.catalog.attributes import attribute_values
from condorlint.catalog.jobs import GRID
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.aborts import abort_cause
from condorlint.classad.explain import Clause
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import UNDEFINED, Unknown, Value
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.reach import Reachability, RouteReach
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollEnding
from condorlint.pool.router.table import Route, RouteTable
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced
from condorlint.source.wording import listed
from condorlint.transform.verdicts import RequirementsVerdict, Truth

_MAX_READINGS = 5
_MAX_CLAUSE_CHARS = 300

UNKNOWN_PART = "not known: some of the route's text is unknown"


def route_names(routes: Iterable[Route]) -> str:
    return listed(route.name for route in routes)


def router_state(table: RouteTable) -> str:
    """Say why the router routes nothing. Return an empty string if it is enabled."""
    return "; ".join(f"{problem.outcome.value}: {problem.message}" for problem in table.problems)


def _universe_name(route: Route) -> str:
    number = route.universe.value
    meaning = attribute_values("JobUniverse").get(number)
    return f"the {meaning} universe" if meaning else f"universe {number}"


def copy_destination(route: Route) -> str:
    if route.universe.value != GRID:
        return _universe_name(route)
    resource = f"`{route.grid_resource.text}`" if route.grid_resource else "with no GridResource"
    return f"{_universe_name(route)}, {resource}"


def destination(route: Route) -> str:
    in_place = route.expressions.get("EditJobInPlace")
    if in_place is not None and tree.is_true_literal(in_place.node):
        return "nowhere: it edits the job in place, for a later poll"
    if in_place is None or isinstance(in_place.node, tree.Literal):
        return copy_destination(route)
    return f"{copy_destination(route)}; but it edits the job in place if `{shorten(in_place.text.text)}`"


def limits(route: Route) -> str:
    jobs, idle = route.max_jobs, route.max_idle_jobs
    text = f"{jobs.value:,} in all, " + ("any number idle" if idle.value < 0 else f"{idle.value:,} idle")
    is_default = not any(each.source and each.source.span().file.editable for each in (jobs, idle))
    return f"{text} (the defaults)" if is_default else text


def reach_message(reach: RouteReach) -> str:
    """Say why jobs may not reach the route. Return an empty string if they do."""
    names, is_one = route_names(reach.cover), len(reach.cover) == 1
    covering = f"{names} comes first and matches" if is_one else f"{names} come first and together match"
    when_full = f"it is reached only when {names + ' is' if is_one else 'they are'} full"
    messages = {
        Reachability.SHADOWED: f"shadowed: {covering} every job that this route does, so {when_full}",
        Reachability.NEARLY_SHADOWED: f"as good as shadowed: {covering} all its jobs, except very odd ones",
        Reachability.SHARED: f"{covering} every job that this route does; round robin still gives it turns",
        Reachability.NEVER_MATCHES: (
            "never matches: no job that the router takes up can meet these requirements"
        ),
        Reachability.NEVER_FOUND: (
            "never matches: the search for candidates misses each job that it would take"
        ),
        Reachability.ALWAYS_FULL: "always full: its limits leave no room for a job",
        Reachability.UNDECIDED: (
            f"could not decide whether a job reaches it: {reach.doubt and reach.doubt.reason}"
        ),
    }
    return messages.get(reach.access, "")


def verdict_word(verdict: RequirementsVerdict) -> str:
    return "unknown" if isinstance(verdict, Unknown) else verdict.value


def verdict_phrase(verdict: RequirementsVerdict) -> str:
    """Return the verdict as words that can follow "is"."""
    return "an error" if verdict is Truth.ERROR else verdict_word(verdict)


def _value_text(value: Value, version: Version) -> str:
    return "unknown" if isinstance(value, Unknown) else shorten(unparse_value(value, version))


def clause_text(clause: Clause, condition: Traced | None) -> str:
    """Return the clause as the site wrote it in `condition`, or print it if it comes from elsewhere."""
    node = clause.node
    written = condition.text[node.start : node.end] if condition and not clause.via else ""
    return written or unparse(node)


def clause_message(clause: Clause, condition: Traced | None, version: Version) -> str:
    """Describe a clause and what it read, such as "`RequestGpus > 0`: RequestGpus is undefined"."""
    written = clause_text(clause, condition)
    value = abort_cause(version) if clause.aborted else _value_text(clause.value, version)
    facts = [f"{name} is {_value_text(read, version)}" for name, read in clause.readings[:_MAX_READINGS]]
    is_evident = not clause.aborted and (clause.value is False or clause.value is UNDEFINED)
    if not is_evident and all(name != written for name, _ in clause.readings):
        facts.append(f"so it is {value}" if facts else f"it is {value}")
    via = f" in {clause.via[-1]}" if clause.via else ""
    return f"`{shorten(written, _MAX_CLAUSE_CHARS)}`{via}: {', '.join(facts) or f'it is {value}'}"


def fate_phrase(fate: JobFate, route: Route | None) -> str:
    """Return the fate as words that can follow "the job is"."""
    if route is None:
        return "not routed"
    if fate is JobFate.FAILED:
        return f"given to {route.name}, where it fails"
    return f"{'routed' if fate is JobFate.ROUTED else 'edited in place'} by {route.name}"


def result_phrase(result: PollResult) -> str:
    """Like `fate_phrase`, with the reason added."""
    return fate_phrase(result.fate, result.route) + (result.why and f": {result.why}")


ENDLESS = {
    PollEnding.EDITED_FOR_EVER: "edited for ever",
    PollEnding.STILL_EDITED: "edited anew at every poll, for as long as condorlint follows it",
    PollEnding.UP_TO_A_HOOK: "edited again, unless the translate hook changes what the route tests",
}
