"""The sentences of `routes` and `explain-route`, which every format shares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.catalog.attributes import attribute_values
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import expression_of
from condorlint.classad.explain import Clause
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import Unknown, Value
from condorlint.pool.router.building import Fate
from condorlint.pool.router.explanation import Ending
from condorlint.pool.router.reach import Access, Example, Reach
from condorlint.pool.router.remarks import scope_remark
from condorlint.pool.router.routing import Result
from condorlint.pool.router.table import GRID, Route, RouteTable
from condorlint.project.route_runs import RouteRun
from condorlint.source.characters import shorten
from condorlint.transform.verdicts import Verdict

_MAX_NAMES = 8
_MAX_READINGS = 5
_MAX_CLAUSE_CHARS = 300


def listed(names: Iterable[str]) -> str:
    """`A`, `A and B`, `A, B and C`; a long list is cut short."""
    names = list(names)
    if len(names) > _MAX_NAMES:
        names[_MAX_NAMES - 1 :] = [f"{len(names) - _MAX_NAMES + 1:,} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), *names[-1:])))


def route_names(routes: Iterable[Route]) -> str:
    return listed(route.name for route in routes)


def router_state(table: RouteTable) -> str:
    """Why it routes nothing; empty if it is enabled."""
    return "; ".join(f"{problem.outcome.value}: {problem.message}" for problem in table.problems)


def universe_name(route: Route) -> str:
    number = route.universe.value
    meaning = attribute_values("JobUniverse").get(number)
    return f"the {meaning} universe" if meaning else f"universe {number}"


def destination(route: Route) -> str:
    place = universe_name(route)
    if route.universe.value == GRID:
        place += f", `{route.grid_resource.text}`" if route.grid_resource else ", with no GridResource"
    in_place = route.expressions.get("EditJobInPlace")
    if in_place is None or (isinstance(in_place.node, tree.Literal) and not in_place.node.value):
        return place
    if isinstance(in_place.node, tree.Literal) and isinstance(in_place.node.value, (int, float)):
        return "nowhere: it edits the job in place, and a later poll matches it again"
    return f"{place}; but it edits the job in place if `{shorten(in_place.text.text)}`"


def limits(route: Route) -> str:
    jobs, idle = route.max_jobs, route.max_idle_jobs
    text = f"{jobs.value:,} in all, " + ("any number idle" if idle.value < 0 else f"{idle.value:,} idle")
    is_default = not any(each.source and each.source.span().file.editable for each in (jobs, idle))
    return f"{text} (the defaults)" if is_default else text


def reach_message(reach: Reach) -> str:
    """Empty for a route that is simply reached."""
    names, is_one = route_names(reach.cover), len(reach.cover) == 1
    covering = f"{names} comes first and matches" if is_one else f"{names} come first and together match"
    when_full = f"it is reached only when {names + ' is' if is_one else 'they are'} full"
    messages = {
        Access.SHADOWED: f"shadowed: {covering} every job that this route does, so {when_full}",
        Access.NEARLY_SHADOWED: f"as good as shadowed: {covering} all its jobs, except very odd ones",
        Access.SHARED: f"{covering} every job that this route does; round robin still gives it turns",
        Access.NEVER_MATCHES: "never matches: no job that the router takes up can meet these requirements",
        Access.NEVER_FOUND: "never matches: the search for candidates misses each job that it would take",
        Access.ALWAYS_FULL: "always full: its limits leave no room for a job",
        Access.UNDECIDED: f"could not decide whether a job reaches it: {reach.doubt and reach.doubt.reason}",
    }
    return messages.get(reach.access, "")


def scope_remarks(reach: Reach) -> list[str]:
    """`TARGET.` is always a mistake; `MY.` works while another route lets the job through."""
    scopes = [tree.Scope.TARGET, *[tree.Scope.MY] * (reach.access is Access.NEVER_FOUND)]
    return [remark for scope in scopes if (remark := scope_remark(reach.route, scope))]


def witness_text(example: Example, version: Version) -> str:
    """An ad on one line, which `explain-route` reads."""
    entries: Sequence[tuple[str, str]] = list(example.sketch.items()) or [("JobStatus", "1")]
    parts = (
        " = ".join(
            unparse(node, version, tree.Syntax.NEW)
            for node in (tree.Reference(0, 0, name), expression_of(text, version))
        )
        for name, text in entries
    )
    return f"[ {'; '.join(parts)} ]"


def verdict_word(verdict: Verdict) -> str:
    return "unknown" if isinstance(verdict, Unknown) else verdict.value


def _value_text(value: Value, version: Version) -> str:
    return "unknown" if isinstance(value, Unknown) else shorten(unparse_value(value, version))


def clause_message(clause: Clause, version: Version) -> str:
    """Such as "`RequestGpus > 0`: RequestGpus is undefined"."""
    written = unparse(clause.node, version)
    value = "a circular reference" if clause.aborted else _value_text(clause.value, version)
    facts = [f"{name} is {_value_text(read, version)}" for name, read in clause.readings[:_MAX_READINGS]]
    if value not in ("false", "undefined") and all(name != written for name, _ in clause.readings):
        facts.append(f"so it is {value}" if facts else f"it is {value}")
    via = f" in {clause.via[-1]}" if clause.via else ""
    return f"`{shorten(written, _MAX_CLAUSE_CHARS)}`{via}: {', '.join(facts) or f'it is {value}'}"


def fate_phrase(fate: Fate, route: Route | None) -> str:
    """What can follow "is" or "are"."""
    if route is None:
        return "not routed"
    verbs = {Fate.ROUTED: "routed by", Fate.EDITED: "edited in place by", Fate.FAILED: "failed by"}
    return f"{verbs[fate]} {route.name}"


def result_phrase(result: Result) -> str:
    """What can follow "the job is"."""
    why = result.reason.text if result.reason else result.failure.message if result.failure else ""
    return fate_phrase(result.fate, result.route) + (why and f": {why}")


ENDLESS = {
    Ending.EDITED_FOR_EVER: "edited for ever",
    Ending.STILL_EDITED: "still being changed at every poll when condorlint stops following",
}


def run_notes(run: RouteRun) -> list[str]:
    """What was assumed, as sentences."""
    filled = run.ads.filled
    return [
        f"Taken as full: {route_names(run.full)}." if run.full else "",
        f"A job without ClusterId is a sketch: filled in {listed(filled)}." if filled else "",
    ]
