"""Operators that group otherwise than they seem to."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from condorlint.catalog.routing import Timing, timing_of
from condorlint.classad import tree
from condorlint.classad.parser import ParseError, parse
from condorlint.classad.tree import EQUALITIES, ORDERINGS, Node
from condorlint.classad.values import UNDEFINED
from condorlint.lint.findings import Confidence, Finding, Label, Severity, replacing
from condorlint.lint.part_findings import PartFinding, expanded_text
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import number_expressions, sound_expressions
from condorlint.model.expressions.parts import TextRange, job_macros
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.expressions.types import BOOLEAN, UNKNOWN, types_of
from condorlint.project.site import Site
from condorlint.source.traced import Traced, Via, shared_depth

_MOST_PER_EXPRESSION = 20  # Each takes a search of the tree.
_ASSOCIATIVE = ("&&", "||", "+", "*", "&", "|", "^")


class _Paste(NamedTuple):
    """The stretch of an expanded text that one reference brought in."""

    start: int
    end: int
    via: tuple[Via, ...]  # the last one is the reference


def _policies_and_numbers(site: Site) -> list[SiteExpression]:
    return [*sound_expressions(site), *number_expressions(site)]


@rule(
    "precedence-after-expansion",
    Severity.WARNING,
    over=_policies_and_numbers,
    confidence=Confidence.MEDIUM,
    supersedes=["constant-condition", "wrong-operator"],
)
def precedence_after_expansion(expression: SiteExpression, site: Site) -> Iterator[Finding]:
    """A macro's value has a looser operator than the one that it is pasted beside.

    Macros are pasted as text, without parentheses. `$(TRUSTED) && $(SMALL)`, where TRUSTED is `a || b`,
    means `a || (b && small)`: the second test no longer applies to `a`. The same happens when a knob
    extends itself, and when `60 * 60` follows a `/`, in a plain number as in a policy.

    Bad:
        START = TARGET.Owner == "ana" || TARGET.Owner == "ben"
        START = $(START) && TARGET.RequestCpus <= 2

    Good:
        START = TARGET.Owner == "ana" || TARGET.Owner == "ben"
        START = ($(START)) && TARGET.RequestCpus <= 2
    """
    if expression.text.text != expression.written.text and len(expression.nodes) >= 3:
        regrouped = islice(_regrouped(expression), _MOST_PER_EXPRESSION)
        yield from filter(None, (_finding(expression, *each) for each in regrouped))


@precedence_after_expansion.also(over=sound_expressions)
def _pasted_policies(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """Report a job's own policy that is pasted under `&&` or `!` without parentheses.

    The policy is as its user wrote it, often with `||`. The job's Requirements come in parentheses already.
    """
    policies = {part: name for part, name in job_macros(expression) if timing_of(name) is Timing.POLICY}
    if not policies:
        return
    for node in expression.nodes:
        operator = _operator_of(node)
        if operator not in ("&&", "!"):
            continue
        for operand in tree.children(node):
            if name := policies.get(TextRange(operand.start, operand.end)):
                yield PartFinding(
                    operand,
                    f"in {expression.name}, `{operator}` may apply to only part of the job's {name}",
                    "pasted as text",
                    f"where the job's own has `||`, `{operator}` takes only the nearest piece",
                    "put parentheses round the reference",
                    confidence=Confidence.LOW,
                )


def _pastes(text: Traced) -> list[_Paste]:
    """Return the stretches that macros bring in, outermost first, without the white space at their ends."""
    found: list[_Paste] = []
    entered: list[int] = []
    previous: tuple[Via, ...] = ()
    for start, via in (*((each.start, each.via) for each in text.segments), (len(text), ())):
        depth = shared_depth(previous, via)
        while len(entered) > depth:
            found.append(_Paste(entered[-1], start, previous[: len(entered)]))
            entered.pop()
        entered += [start] * (len(via) - depth)
        previous = via
    return sorted(
        (_trimmed(each, text.text) for each in found),
        key=lambda each: (each.start, -each.end, -len(each.via)),
    )


def _trimmed(paste: _Paste, text: str) -> _Paste:
    start, end, via = paste
    while start < end and text[start].isspace():
        start += 1
    while start < end and text[end - 1].isspace():
        end -= 1
    return _Paste(start, end, via)


def _regrouped(expression: SiteExpression) -> Iterator[tuple[_Paste, str, str]]:
    """Yield each paste that is not one part of the tree, with its operator and the one that splits it."""
    wholes = {(node.start, node.end) for node in expression.nodes}
    starts, ends = {start for start, _ in wholes}, {end for _, end in wholes}
    runs_from: dict[int, list[tree.Chain]] = {}
    runs_to: set[tuple[int, tree.Chain]] = set()
    for chain in expression.chains:
        for operator, operand in zip(("+", *chain.operators), chain.operands):
            runs_to.add((operand.end, chain))
            if operator in _ASSOCIATIVE:
                runs_from.setdefault(operand.start, []).append(chain)
    settled = 0
    for paste in _pastes(expression.text):
        start, end, _ = paste
        if start < settled or (start, end) in wholes or start not in starts or end not in ends:
            continue
        if any((end, chain) in runs_to for chain in runs_from.get(start, ())):
            continue
        inner = _loosest_operator(expression, paste)
        outer = None if inner is None else _splitting_operator(expression, paste, inner)
        if inner is not None and outer is not None:
            settled = end
            yield paste, inner, outer


def _loosest_operator(expression: SiteExpression, paste: _Paste) -> str | None:
    try:
        return _operator_of(
            parse(expression.text.text[paste.start : paste.end], expression.version, syntax=expression.syntax)
        )
    except ParseError:
        return None


def _operator_of(node: Node) -> str | None:
    if isinstance(node, tree.Chain):
        return node.operators[0]
    if isinstance(node, tree.Unary):
        return node.operator
    return "? :" if isinstance(node, tree.Conditional) else "?:" if isinstance(node, tree.Elvis) else None


def _splitting_operator(expression: SiteExpression, paste: _Paste, inner: str) -> str | None:
    """Return the operator beside the paste that takes a piece of it as its operand."""
    text = expression.text.text
    for node in reversed(expression.nodes):
        takes_head = node.start < paste.start < node.end < paste.end
        takes_tail = paste.start < node.start < paste.end < node.end
        if (takes_head or takes_tail) and isinstance(node, tree.Chain):
            edge = paste.start if takes_head else paste.end
            return next(op for op, right in zip(node.operators, node.operands[1:]) if right.end > edge)
        if takes_head or takes_tail:
            negates_a_product = isinstance(node, tree.Unary) and node.operator == "-" and inner in ("*", "/")
            return None if negates_a_product else _operator_of(node)
    before = text[: paste.start].rstrip()[-1:]
    return before if before in ("-", "/", "%") else None


def _finding(expression: SiteExpression, paste: _Paste, inner: str, outer: str) -> Finding | None:
    name, reference = paste.via[-1]
    value = expression.text.origin(paste.start, paste.end)
    is_own_reference = reference.file.editable and "$" in reference.text  # and not a `use` line
    if value is None or not (is_own_reference or value.span.file.editable):
        return None
    at = reference if is_own_reference else value.span
    if name.upper() == expression.definition.key:
        name = "its earlier value"
    has_source = is_own_reference and value.span.file.editable and not reference.contains(value.span)
    return Finding(
        f"in {expression.name}, `{outer}` applies to only part of {name}, whose `{inner}` binds later",
        Label(at, "pasted as text"),
        [Label(value.span, f"`{inner}` is its outermost operator")] if has_source else [],
        expanded_text(expression),
        f"`{outer}` takes the nearest piece of {name} as its operand, not the whole value",
        f"write `({at.text})`" if at is reference else "put the value in parentheses",
        replacing(at, f"({at.text})") if "\n" not in at.text else None,
    )


@rule("tight-fallback", Severity.WARNING, over=sound_expressions, confidence=Confidence.MEDIUM)
def tight_fallback(expression: SiteExpression, site: Site) -> Iterator[PartFinding]:
    """`?:` binds tighter than every other operator, so it guards less than it seems to.

    In `X > 1 ?: false` only the `1` is guarded, and the test is still `undefined` without X. `!X ?: true`
    is `!(X ?: true)`. Before HTCondor 23.10 it bound last, and these are right.

    Bad:
        SYSTEM_PERIODIC_HOLD = NumJobStarts > 10 ?: false

    Good:
        SYSTEM_PERIODIC_HOLD = (NumJobStarts > 10) ?: false
    """
    if "?" not in expression.text.text:
        return
    for node in expression.nodes:
        if isinstance(node, tree.Unary) and node.operator == "!" and (elvis := _tight(node.operand)):
            yield _guards_too_little(expression, node, elvis)
        elif isinstance(node, tree.Chain) and (elvis := _tight(node.operands[-1])):
            guards_constant = (
                isinstance(elvis.preferred, tree.Literal) and elvis.preferred.value is not UNDEFINED
            )
            if guards_constant or _is_for_the_test(elvis, node, expression, site):
                yield _guards_too_little(expression, node, elvis)


def _is_for_the_test(elvis: tree.Elvis, chain: tree.Chain, expression: SiteExpression, site: Site) -> bool:
    """Return whether the fallback suits the comparison rather than its operand, as in `a > b ?: false`."""
    compared = types_of(chain.operands[0], expression, site)
    is_for_no_boolean = chain.operators[0] in ORDERINGS or (
        chain.operators[0] in EQUALITIES and compared not in (UNKNOWN, BOOLEAN)
    )
    return is_for_no_boolean and types_of(elvis.fallback, expression, site) == BOOLEAN


def _tight(node: Node) -> tree.Elvis | None:
    return node if isinstance(node, tree.Elvis) and node.tight else None


def _guards_too_little(expression: SiteExpression, whole: Node, elvis: tree.Elvis) -> PartFinding:
    text = expression.text.text
    repaired = f"({text[whole.start : elvis.preferred.end]}){text[elvis.preferred.end : whole.end]}"
    return PartFinding(
        whole,
        f"in {expression.name}, `?:` guards only `{expression.source(elvis.preferred)}`",
        "`?:` binds first",
        f"`{expression.source(elvis.fallback)}` is not the result when the left side is undefined",
        "put parentheses round all that `?:` should guard",
        repaired,
    )
