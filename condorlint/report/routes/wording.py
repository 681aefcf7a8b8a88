"""The sentences of `routes` and `explain-route`, which every format shares."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from condorlint.catalog.attributes import attribute_values
from condorlint.catalog.version import Version
from condorlint.classad import tree
from condorlint.classad.ad import expression_of
from condorlint.classad.explain import Clause
from condorlint.classad.unparser import unparse, unparse_value
from condorlint.classad.values import Unknown, Value, truth
from condorlint.dry_runs.route_runs import RouteRun
from condorlint.pool.router.building import JobFate
from condorlint.pool.router.reach import ExampleJob, Reachability, RouteReach
from condorlint.pool.router.remarks import resource_remark, scope_remark
from condorlint.pool.router.routing import PollResult
from condorlint.pool.router.settling import PollEnding
from condorlint.pool.router.table import GRID, Route, RouteTable
from condorlint.source.characters import shorten
from condorlint.source.traced import Traced
from condorlint.transform.verdicts import RequirementsVerdict, Truth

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
    if in_place is not None and _is_true(in_place.node):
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
    """Empty for a route that is simply reached."""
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


def route_notes(route: Route, table: RouteTable) -> list[str]:
    """`MY.` is harmless while a route for every job lets them all through."""
    notes = [scope_remark(route, tree.Scope.TARGET)]
    if (remark := scope_remark(route, tree.Scope.MY)) and not any(map(_takes_every_job, table.routes)):
        notes.append(remark)
    if "EditJobInPlace" not in route.expressions:
        notes.append(resource_remark(route))
    return list(filter(None, notes))


def _takes_every_job(route: Route) -> bool:
    return route.condition is None or _is_true(route.condition)


def _is_true(node: tree.Node) -> bool:
    node = tree.without_parentheses(node)
    return isinstance(node, tree.Literal) and truth(node.value) is True


def witness_text(example: ExampleJob, version: Version) -> str:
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


def verdict_word(verdict: RequirementsVerdict) -> str:
    return "unknown" if isinstance(verdict, Unknown) else verdict.value


def verdict_phrase(verdict: RequirementsVerdict) -> str:
    """What can follow "is"."""
    return "an error" if verdict is Truth.ERROR else verdict_word(verdict)


def _value_text(value: Value, version: Version) -> str:
    return "unknown" if isinstance(value, Unknown) else shorten(unparse_value(value, version))


def clause_text(clause: Clause, condition: Traced | None, version: Version) -> str:
    """As the site wrote it, if it is in `condition` itself."""
    node = clause.node
    written = condition.text[node.start : node.end] if condition and not clause.via else ""
    return written or unparse(node, version)


def clause_message(clause: Clause, condition: Traced | None, version: Version) -> str:
    """Such as "`RequestGpus > 0`: RequestGpus is undefined"."""
    written = clause_text(clause, condition, version)
    value = "a circular reference" if clause.aborted else _value_text(clause.value, version)
    facts = [f"{name} is {_value_text(read, version)}" for name, read in clause.readings[:_MAX_READINGS]]
    if value not in ("false", "undefined") and all(name != written for name, _ in clause.readings):
        facts.append(f"so it is {value}" if facts else f"it is {value}")
    via = f" in {clause.via[-1]}" if clause.via else ""
    return f"`{shorten(written, _MAX_CLAUSE_CHARS)}`{via}: {', '.join(facts) or f'it is {value}'}"


def fate_phrase(fate: JobFate, route: Route | None) -> str:
    """What can follow "it is"."""
    if route is None:
        return "not routed"
    if fate is JobFate.FAILED:
        return f"given to {route.name}, where it fails"
    return f"{'routed' if fate is JobFate.ROUTED else 'edited in place'} by {route.name}"


def result_phrase(result: PollResult) -> str:
    """What can follow "the job is"."""
    return fate_phrase(result.fate, result.route) + (result.why and f": {result.why}")


ENDLESS = {
    PollEnding.EDITED_FOR_EVER: "edited for ever",
    PollEnding.STILL_EDITED: "edited anew at every poll, for as long as condorlint follows it",
}


def run_notes(run: RouteRun) -> list[str]:
    """What was assumed, as sentences."""
    filled = run.ads.filled
    return [
        f"Taken as full: {route_names(run.full)}." if run.full else "",
        f"A job without ClusterId is a sketch: filled in {listed(filled)}." if filled else "",
    ]
