"""Whether HTCondor behaves the same after an edit.

`diff` lists the knobs whose values differ. An edit keeps the meaning if each of those is another spelling
of the same thing. Whatever cannot be shown to be one counts as a change.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.routing import OLD_ROUTE_KNOBS
from condorlint.catalog.scopes import expression_knob
from condorlint.classad import tree
from condorlint.classad.expression import try_to_parse
from condorlint.classad.tree import Node, Syntax
from condorlint.config.layout_keys import form_of, key_of
from condorlint.model.comparison.bodies import ComparableLine
from condorlint.model.comparison.knobs import KnobChange, knob_changes
from condorlint.model.comparison.readings import ComparableValue, ComparableValues, differ
from condorlint.model.comparison.sides import Side, Sides, SitePair
from condorlint.model.expressions.finding import all_expressions
from condorlint.model.knobs.retirements import is_plain_alias, newer_spelling
from condorlint.model.knobs.values import load_problems
from condorlint.project.site import Site, per_site
from condorlint.source.files import Span

_CLOCK = "currenttime"
_CLOCK_CALL = ("time", "(", ")")


class UnprovedChange(NamedTuple):
    """Something that is not proved to stay the same."""

    causes: list[Span]  # the edited statements behind it, where they are known


def unproved_changes(old: Site, new: Site) -> list[UnprovedChange]:
    """Compare two forms of one site. An empty result proves that every daemon behaves alike."""
    if _how_it_loads(old) != _how_it_loads(new):
        return [UnprovedChange([])]
    changes = knob_changes(SitePair(Sides(Side("old", old.disk), Side("new", new.disk)), old, new))
    in_force = [
        UnprovedChange([cause.span for cause in each.causes])
        for each in _without_renamed_lists(old, changes)
        if not _is_respelt(old, each.knob, each.old, each.new)
    ]
    return in_force or _changes_in_other_branches(old, new)


def _how_it_loads(site: Site) -> object:
    refusals = [(each.trouble, each.span.file) for each in load_problems(site) if each.is_fatal]
    return site.files, [each.name for each in site.config.unread], refusals


def _changes_in_other_branches(old: Site, new: Site) -> list[UnprovedChange]:
    """Compare the definitions in the branches that this host does not take, since another host may."""
    before, after = ([each for each in site.config.definitions if each.taken is False] for site in (old, new))
    if [each.key for each in before] != [each.key for each in after]:
        return [UnprovedChange([])]
    old_values, new_values = ComparableValues(old.config), ComparableValues(new.config)
    found = []
    for each, other in zip(before, after):
        values = old_values.of(each), new_values.of(other)
        if differ(each.knob, *values) and not _is_respelt(old, each.knob, *values):
            found.append(UnprovedChange([each.span] if each.written.text != other.written.text else []))
    return found


def _without_renamed_lists(site: Site, changes: list[KnobChange]) -> list[KnobChange]:
    """Leave out each list that has only moved from its old name, such as SUBMIT_EXPRS, to its new one."""
    by_name = {(each.name.upper(), each.reader): each for each in changes}
    for (name, reader), lost in list(by_name.items()):
        successor = newer_spelling(lost.knob)
        if successor is None or lost.new.text or not is_plain_alias(site, lost.knob):
            continue
        key = (name.removesuffix(lost.knob) + successor, reader)
        form = form_of(successor)
        if key in by_name and key_of(f"{by_name[key].old.text} {lost.old.text}", form) == by_name[
            key
        ].new.key(form):
            del by_name[name, reader], by_name[key]
    return list(by_name.values())


def _is_respelt(site: Site, knob: str, old: ComparableValue, new: ComparableValue) -> bool:
    if old.rows is not None and new.rows is not None:
        return len(old.rows) == len(new.rows) and all(
            row.key == other.key or _is_same_command(site, row, other)
            for row, other in zip(old.rows, new.rows)
        )
    if knob in OLD_ROUTE_KNOBS:
        return _has_same_tokens(site, old.text, new.text)
    if known := expression_knob(knob):
        syntax = Syntax.NEW if known.has_escapes else Syntax.OLD
        return _is_same_expression(site, old.text, new.text, syntax, known.ignores_trailing_text)
    if knob in _published(site):
        return _is_same_expression(site, old.text, new.text, Syntax.OLD, False)
    # A macro matters only where it is pasted. Those values are compared too, if they are all in view.
    is_only_a_macro = site.config.is_complete and not (is_htcondors(knob) or site.settings.knows_knob(knob))
    return is_only_a_macro and _has_same_tokens(site, old.text, new.text)


def _is_same_command(site: Site, old: ComparableLine, new: ComparableLine) -> bool:
    if old.operand is None or new.operand is None or old.operand.command != new.operand.command:
        return False
    is_evaluated = old.operand.is_evaluated
    syntax = Syntax.NEW if is_evaluated else Syntax.OLD
    return _is_same_expression(site, old.operand.text, new.operand.text, syntax, is_evaluated)


def _is_same_expression(site: Site, old: str, new: str, syntax: Syntax, prefix: bool) -> bool:
    before, after = (try_to_parse(text, site.version, syntax, prefix)[0] for text in (old, new))
    return before is not None and after is not None and _shape(site, before) == _shape(site, after)


def _shape(site: Site, root: Node) -> tuple[object, ...]:
    """Return `tree.shape`, with `CurrentTime` read as `time()` unless an ad has an attribute of that name."""
    nodes = list(tree.walk(root))
    names = (each.name for node in nodes if isinstance(node, tree.AdNode) for each in node.attributes)
    if _sets_the_clock(site) or _CLOCK in map(str.lower, names):
        return tree.shape(root)
    return tuple(
        (tree.Call, 0, "time") if _is_the_clock(node) else part for node, part in zip(nodes, tree.shape(root))
    )


def _is_the_clock(node: Node) -> bool:
    return isinstance(node, tree.Reference) and node.prefix is None and node.name.lower() == _CLOCK


def _has_same_tokens(site: Site, old: str, new: str) -> bool:
    """Compare text that is not one expression, such as a part of one, or a run of bracketed routes."""
    return not _sets_the_clock(site) and list(_with_clock_calls(old)) == list(_with_clock_calls(new))


def _with_clock_calls(text: str) -> Iterator[str]:
    tokens = key_of(text)
    for before, token, after in zip(("", *tokens), tokens, (*tokens[1:], "")):
        is_a_reference = token.lower() == _CLOCK and not before.endswith(".") and after != "="
        yield from _CLOCK_CALL if is_a_reference else [token]


@per_site
def _sets_the_clock(site: Site) -> bool:
    attributes = ((each.attribute or "").lower() for each in all_expressions(site))
    return bool(site.config.definitions_of(_CLOCK)) or _CLOCK in attributes


@per_site
def _published(site: Site) -> set[str]:
    return {each.definition.knob for each in all_expressions(site) if each.listings}
