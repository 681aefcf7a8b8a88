"""A job's request that is compared with a slot's resource the wrong way round."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.classad import tree
from condorlint.classad.tree import MIRRORED, Node, Scope
from condorlint.lint.findings import Confidence, Severity
from condorlint.lint.part_findings import PartFinding
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import sound_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import comparison_of
from condorlint.project.site import Site
from condorlint.source.holes import has_hole

_MEASURED = ("memory", "disk")  # No job asks for exactly what a slot has of these.


@rule("reversed-request", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def reversed_request(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """A match demands that the job asks for more than the slot has.

    A job fits when `RequestMemory <= TARGET.Memory`. Written the other way round, in `START` or in a job's
    requirements, the test keeps the job from every slot with room to spare. For cores and GPUs, `>=` can be
    meant to demand an exact fit, so it is only `info` unless it replaces all of a job's requirements.

    Bad:
        APPEND_REQUIREMENTS = RequestMemory >= TARGET.Memory

    Good:
        APPEND_REQUIREMENTS = RequestMemory <= TARGET.Memory
    """
    is_for_jobs = expression.my == "job" and expression.target == "slot" and expression.result == "boolean"
    if expression.node is None or not (is_for_jobs or expression.definition.knob == "START"):
        return
    tests = [test for each in tree.flattened(expression.node, "&&") if (test := _test_of(each, expression))]
    for node, resource, operator in tests:
        has_twin = any(other.lower() == resource.lower() and sign[0] == "<" for _, other, sign in tests)
        if operator[0] == "<" or has_twin:
            continue
        if site.is_ce and (resource.lower(), operator) == ("gpus", ">="):
            continue  # The package's own Requirements keep jobs off slots with GPUs to spare in this way.
        is_sure = operator == ">" or resource.lower() in _MEASURED or _replaces_requirements(expression)
        yield PartFinding(
            node,
            f"in {expression.name}, `{expression.source(node)}` has the request on the larger side",
            "the wrong way round",
            f"a job does not match any slot that has more {resource} than it asks for",
            f"a job fits when Request{resource} is at most the slot's {resource}; turn the operator round",
            confidence=None if is_sure else Confidence.LOW,
        )


def _test_of(node: Node, expression: SiteExpression) -> tuple[Node, str, str] | None:
    """Return a comparison of a request with its resource, the resource, and the operator from the request."""
    comparison = comparison_of(tree.without_parentheses(node))
    if comparison is None or comparison.operator not in MIRRORED:
        return None
    operators = (comparison.operator, MIRRORED[comparison.operator])
    for (one, other), operator in zip(comparison.both_ways(), operators):
        request, resource = _name_in(one, "job", expression), _name_in(other, "slot", expression)
        if request and resource and request.lower() == f"request{resource.lower()}":
            return comparison.node, resource, operator
    return None


def _name_in(node: Node, ad: str, expression: SiteExpression) -> str | None:
    """Return the attribute of `ad` that a node reads, with or without a fallback."""
    if isinstance(node, tree.Elvis):
        node = tree.without_parentheses(node.preferred)
    scope = Scope.MY if expression.my == ad else Scope.TARGET
    return node.name if isinstance(node, tree.Reference) and node.scope in (Scope.BARE, scope) else None


def _replaces_requirements(expression: SiteExpression) -> bool:
    """Return whether every job that a script handles loses its own test of whether it fits."""
    if expression.script is None or has_hole(expression.text.text) or len(expression.references) > 2:
        return False
    return any(
        each.command.value is expression.written and not each.arms for each in expression.script.commands
    )
