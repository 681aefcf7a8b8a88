"""Conditions that the router reads differently when it looks for candidates and when it picks a route."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.routing import SOURCE_CONSTRAINT
from condorlint.classad.references import AttributeUse, references
from condorlint.classad.tree import Node, Scope
from condorlint.lint.findings import Finding, Label, Severity
from condorlint.lint.fixes import rewriting
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import source_constraints
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.scripts.script import Script
from condorlint.model.scripts.scripts import routes
from condorlint.project.site import Site
from condorlint.source.traced import Traced


@rule("wrong-route-scope", Severity.WARNING, over=routes, supersedes=["wrong-scope"])
def wrong_route_scope(script: Script, site: Site) -> Iterator[Finding]:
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
    text, node = script.transform.requirements, script.transform.condition
    if text is None or node is None or script.transform.is_bracketed:
        return
    place = f"the REQUIREMENTS of {script.title}"
    if uses := _in_scope(node, Scope.TARGET):
        yield _finding(place, text, uses, "when the router picks a route, the test is the same for every job")
    elif uses := _in_scope(node, Scope.MY):
        finding = _finding(
            place, text, uses, "the router misses the route's jobs when it looks for candidates"
        )
        from condorlint.model.scripts.route_questions import is_found_anyway

        if is_found_anyway(site, script):
            effect = "it works only because the router takes these jobs as candidates for another reason"
            finding = finding._replace(effect=effect, severity=Severity.INFO)
        yield finding


@wrong_route_scope.also(over=source_constraints)
def _in_constraint(constraint: SiteExpression, site: Site) -> Iterator[Finding]:
    assert constraint.node is not None
    if uses := _in_scope(constraint.node, Scope.MY):
        yield _finding(
            SOURCE_CONSTRAINT,
            constraint.text,
            uses,
            "the router leaves out the jobs that this test should admit",
        )


def _in_scope(node: Node, scope: Scope) -> list[AttributeUse]:
    return [use for use in references(node) if use.scope is scope]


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
