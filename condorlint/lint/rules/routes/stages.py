"""Conditions that the router reads differently when it looks for candidates and when it picks a route."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad.references import AttributeUse, references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.registry import rule
from condorlint.lint.script_findings import in_each_script, rewriting
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.scripts.script import Script
from condorlint.project.site import Site
from condorlint.source.traced import Traced

_CONSTRAINT = "JOB_ROUTER_SOURCE_JOB_CONSTRAINT"


@rule("wrong-route-scope", Severity.WARNING, supersedes=["wrong-scope"])
def wrong_route_scope(site: Site) -> Iterator[Finding]:
    """A route's REQUIREMENTS use `TARGET.` or `MY.`, or the router's source constraint uses `MY.`.

    The router first looks for candidates with the job as TARGET, then picks a route with the job as
    MY, and a route's REQUIREMENTS are evaluated both times. `TARGET.x`, which was right in the old
    bracketed syntax, is undefined the second time, so the route never matches. `MY.x` is undefined
    the first time, so it works only while another route makes the job a candidate; where that is so,
    the finding is information. Only bare names work in both.

    Bad:
        JOB_ROUTER_ROUTE_NAMES = Wide
        JOB_ROUTER_ROUTE_Wide @=end
          UNIVERSE vanilla
          REQUIREMENTS TARGET.RequestCpus > 8
        @end

    Good:
        JOB_ROUTER_ROUTE_NAMES = Wide
        JOB_ROUTER_ROUTE_Wide @=end
          UNIVERSE vanilla
          REQUIREMENTS RequestCpus > 8
        @end
    """
    yield from in_each_script(site, lambda script: _in_route(site, script))
    for text, node in source_constraints(site):
        if uses := _in_scope(node, Scope.MY):
            yield _finding(
                _CONSTRAINT, text, uses, "the router leaves out the jobs that this test should admit"
            )


def source_constraints(site: Site) -> Iterator[tuple[Traced, Node]]:
    for each in knob_expressions(site):
        if each.value.definition.knob == _CONSTRAINT and each.node is not None:
            yield each.text, each.node


def _in_scope(node: Node, scope: Scope) -> list[AttributeUse]:
    return [use for use in references(node) if use.scope is scope]


def _in_route(site: Site, script: Script) -> Iterator[Finding]:
    text, node = script.transform.requirements, script.transform.condition
    if not script.is_route or text is None or node is None or script.transform.is_bracketed:
        return
    place = f"the REQUIREMENTS of {script.title}"
    if uses := _in_scope(node, Scope.TARGET):
        yield _finding(place, text, uses, "when the router picks a route, the test is the same for every job")
    elif uses := _in_scope(node, Scope.MY):
        finding = _finding(
            place, text, uses, "the router misses the route's jobs when it looks for candidates"
        )
        if is_found_anyway(site, script):
            effect = "it works only because the router takes these jobs as candidates for another reason"
            finding = finding._replace(effect=effect, severity=Severity.INFO)
        yield finding


def _finding(place: str, text: Traced, uses: list[AttributeUse], effect: str) -> Finding:
    first, *rest = (use.node for use in uses)
    when = " when the router looks for candidates" if first.scope is Scope.MY else ""
    fixes = [rewriting(text, use.node.start, use.node.name_start, "") for use in uses]
    edits = [edit for fix in fixes if fix for edit in fix.edits]
    return Finding(
        f"`{first.prefix}.{first.name}` in {place} is undefined{when}",
        Label(text.span(first.start, first.end), f"{first.prefix} is not the job"),
        [Label(text.span(each.start, each.end), "nor here") for each in rest[:3]],
        effect=effect,
        help=f"write `{first.name}`, without a prefix",
        fix=fixes[0]._replace(edits=edits) if fixes[0] and all(fixes) else None,
    )


def is_found_anyway(site: Site, script: Script) -> bool:
    """Whether the query for candidates is proved to admit each job that meets the route's REQUIREMENTS."""
    from condorlint.model.scripts.route_questions import query_admits_all_of
    from condorlint.model.scripts.router import route_table

    route = route_table(site).route_named(script.name)
    return route is not None and query_admits_all_of(site, route)
