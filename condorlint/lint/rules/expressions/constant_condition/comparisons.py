"""Comparisons whose result does not depend on the attribute's value."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import attribute_values, name_form
from condorlint.catalog.jobs import HELD
from condorlint.classad import tree
from condorlint.classad.operators import BINARY
from condorlint.classad.tree import EQUALITIES, Node, flattened, string_of
from condorlint.lint.findings import Confidence
from condorlint.lint.part_findings import PartFinding, when_undefined
from condorlint.model.expressions.site_attributes import own_attribute, site_attributes
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import (
    BOOLEAN,
    NUMBER,
    STRING,
    Comparison,
    comparison_of,
    comparisons,
    noun_for,
    number_of,
    types_of,
)
from condorlint.project.site import Site
from condorlint.source.suggestions import closest

_NEGATIVE = ("!=", "=!=")
_IDENTITIES = ("=?=", "=!=")


def bad_comparisons(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    for comparison in comparisons(expression):
        if isinstance(comparison.left, tree.Literal) and isinstance(comparison.right, tree.Literal):
            continue
        for check in (_mismatch, _impossible_value, _impossible_name, _with_itself):
            if fault := check(comparison, expression, site):
                yield fault
                break


def _outcome(comparison: Comparison) -> str:
    if comparison.operator not in EQUALITIES:
        return "the comparison has one result, whatever the value"
    return f"the comparison is {'always' if comparison.operator in _NEGATIVE else 'never'} true"


def _mismatch(comparison: Comparison, expression: SiteExpression, site: Site) -> PartFinding | None:
    for one, other in comparison.both_ways():
        mine, theirs = types_of(one, expression, site), types_of(other, expression, site)
        if isinstance(one, tree.Literal) or not noun_for(mine) or not noun_for(theirs) or mine & theirs:
            continue
        is_identity = comparison.operator in _IDENTITIES
        is_no_truth = mine == BOOLEAN and number_of(other, expression) not in (None, 0, 1)
        if mine | theirs <= BOOLEAN | NUMBER and not is_identity and not is_no_truth:
            continue
        nouns = [noun_for(mine), noun_for(theirs)]
        if mine | theirs <= NUMBER:
            nouns = ["an integer" if int in each else "a real" for each in (mine, theirs)]
        meant = _value_meant(one, other, mine == STRING, expression)
        return PartFinding(
            other,
            f"{expression.name} compares {expression.source(one)}, which is {nouns[0]}, with {nouns[1]}",
            str(nouns[1]),
            _outcome(comparison) if is_identity or is_no_truth else when_undefined(expression, "an error"),
            f"write `{meant}`" if meant else f"compare it with {nouns[0]}",
            meant,
        )
    return None


def _value_meant(attribute: Node, value: Node, wants_string: bool, expression: SiteExpression) -> str | None:
    text = string_of(value)
    if text is None:
        return f'"{expression.source(value)}"' if wants_string and isinstance(value, tree.Literal) else None
    numbered = attribute_values(attribute.name) if isinstance(attribute, tree.Reference) else {}
    number = next(
        (str(number) for number, meaning in numbered.items() if meaning.lower() == text.lower()), None
    )
    return number or (text if text.isdecimal() or text.lower() in ("true", "false") else None)


def _impossible_value(comparison: Comparison, expression: SiteExpression, site: Site) -> PartFinding | None:
    for one, other in comparison.both_ways():
        if not isinstance(one, tree.Reference) or not isinstance(other, tree.Literal):
            continue
        values = attribute_values(one.name)
        if not values or not types_of(one, expression, site) & types_of(other, expression, site):
            continue
        test = BINARY[{"!=": "==", "=!=": "=?="}.get(comparison.operator, comparison.operator)]
        pairs = ((value, other.value) if one is comparison.left else (other.value, value) for value in values)
        if any(test(*pair) is True for pair in pairs) or site_attributes(site).added_to(one.name) & {
            "any",
            "slot",
        }:
            continue
        guess = closest(str(other.value), map(str, values)) if isinstance(other.value, str) else None
        listing = ", ".join(
            f"{value} ({meaning})" if meaning else f'"{value}"' for value, meaning in values.items()
        )
        return PartFinding(
            other,
            f"{expression.name} tests `{expression.source(comparison.node)}`, "
            f"but {one.name} has no such value",
            "`=?=` minds letter case" if guess and guess.lower() == str(other.value).lower() else "",
            _outcome(comparison),
            f'write `"{guess}"`' if guess else f"{one.name} is one of {listing}",
            f'"{guess}"' if guess else None,
        )
    return None


def _impossible_name(comparison: Comparison, expression: SiteExpression, site: Site) -> PartFinding | None:
    if comparison.operator not in EQUALITIES:
        return None
    for one, other in comparison.both_ways():
        text = string_of(other)
        if not text or not isinstance(one, tree.Reference) or not (form := name_form(one.name)):
            continue
        if "*" in text or text.lower() == "undefined" or types_of(one, expression, site) != STRING:
            continue  # These have findings of their own.
        has_at, advice = form
        is_list = "," in text or "|" in text
        if is_list:
            cause, advice = "is one name, not a list", f'write `stringListMember({one.name}, "a, b")`'
        elif has_at != ("@" in text):
            cause = f"{'always' if has_at else 'never'} has an `@`"
        else:
            continue
        message = f"{expression.name} tests `{expression.source(comparison.node)}`, but {one.name} {cause}"
        confidence = Confidence.LOW if has_at and not is_list else None
        return PartFinding(other, message, "", _outcome(comparison), advice, confidence=confidence)
    return None


def _with_itself(comparison: Comparison, expression: SiteExpression, site: Site) -> PartFinding | None:
    left, right = comparison.left, comparison.right
    if not isinstance(left, tree.Reference) or not isinstance(right, tree.Reference):
        return None
    if left.name.lower() != right.name.lower() or tree.Scope.OTHER in (left.scope, right.scope):
        return None
    if _side(left, expression, site) is not _side(right, expression, site):
        return None
    return PartFinding(
        comparison.node,
        f"{expression.name} compares {left.name} with itself",
        "both sides are found in the same ad",
        "the comparison has one result, whatever the value",
        f"to compare the two ads, write `MY.{left.name}` and `TARGET.{left.name}`",
    )


def _side(reference: tree.Reference, expression: SiteExpression, site: Site) -> tree.Scope:
    """Return the scope of a reference, with a bare name resolved if it is always found in the same ad."""
    name, attributes = reference.name, site_attributes(site)
    if reference.scope is not tree.Scope.BARE or name.lower() in attributes.from_running_job:
        return reference.scope
    if attributes.has(expression.my, name):
        return tree.Scope.MY
    is_in_view = (
        site.config.is_complete and site.runs("STARTD") and expression.my not in attributes.unlisted_in
    )
    return tree.Scope.TARGET if is_in_view and own_attribute(name) else reference.scope


def wrong_status(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a test of JobStatus that no job under the policy can pass.

    The schedd tries to release only held jobs, and to hold only the others.
    """
    policy = "" if expression.knob is None else expression.knob.name.removesuffix("_<NAME>")
    if expression.node is None or policy not in ("SYSTEM_PERIODIC_HOLD", "SYSTEM_PERIODIC_RELEASE"):
        return
    is_release = policy.endswith("RELEASE")
    for test in filter(None, map(comparison_of, flattened(expression.node, "&&"))):
        is_status = isinstance(test.left, tree.Reference) and test.left.name.lower() == "jobstatus"
        status = number_of(test.right, expression) if is_status and test.operator in ("==", "=?=") else None
        if status is not None and (status == HELD) != is_release:
            jobs = "held jobs" if is_release else "jobs that are not held"
            yield PartFinding(
                test.node,
                f"{expression.name} requires `{expression.source(test.node)}`, but applies only to {jobs}",
                "never true there",
                "the policy never fires",
                "correct the status (1 is idle, 2 running, 5 held), or remove the test",
            )
