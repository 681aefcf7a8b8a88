"""The site's own lines that stay as they are across an upgrade, but come to mean something else."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from condorlint.catalog.knobs import find_knob
from condorlint.catalog.version import Version
from condorlint.classad.version_differences import ValueExample, VersionComparer, with_grouping_shown
from condorlint.model.comparison.sides import Side, SitePair
from condorlint.model.expressions.finding import all_expressions, number_expressions
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.knobs.names import named_definitions
from condorlint.model.knobs.retirements import removed_families
from condorlint.model.knobs.values import knob_values
from condorlint.model.scripts.problems import script_problems
from condorlint.model.scripts.scripts import defined_scripts, scripts
from condorlint.pool.startd.shares import shares_of
from condorlint.project.site import Site
from condorlint.source.characters import shorten
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced
from condorlint.transform.problems import TransformFault

_UNPARSED = (TransformFault.INVALID_EXPRESSION, TransformFault.INVALID_REQUIREMENTS)


class MeaningKind(Enum):
    """In the order in which they are listed."""

    SYNTAX = "syntax"  # an expression that only one version can parse
    STATEMENT = "statement"  # of a route or transform, which the versions do not carry out alike
    GROUPING = "grouping"
    VALUE = "value"
    SLOT_TYPE = "slot-type"
    KNOB = "knob"  # which only one version reads


class MeaningChange(NamedTuple):
    kind: MeaningKind
    name: str  # the knob's
    subject: str  # "START", "SET Queue in route Local"
    span: Span
    old: str  # how each version takes the line
    new: str
    example: ValueExample | None = None


def meaning_changes(pair: SitePair) -> list[MeaningChange]:
    """Read each line under both versions. A line whose text differs is a changed knob instead."""
    old, new = _as_checked(pair.sides.old, pair.old), _as_checked(pair.sides.new, pair.new)
    if not pair.is_upgrade or old is None or new is None:
        return []
    found: dict[tuple[Span, MeaningKind], MeaningChange] = {}
    for find in (_expressions, _whole_scripts, _statements, _slot_types, _knobs):
        for change in find(old, new):
            if change.span.file.editable:  # A macro that several knobs use is listed once.
                found.setdefault((change.span, change.kind), change)
    return sorted(found.values(), key=lambda change: list(MeaningKind).index(change.kind))


def _as_checked(side: Side, site: Site) -> Site | None:
    """Return the site as `check` loads it, where a macro that a fragment lacks spoils no expression."""
    return next((each for each in side.checked if each.name == site.name), None)


def _expressions(old: Site, new: Site) -> Iterator[MeaningChange]:
    comparer = VersionComparer(old.version, new.version)
    before, after = (
        {
            (each.name.upper(), each.text.text): each
            for each in (*all_expressions(site), *number_expressions(site))
        }
        for site in (old, new)
    )
    for key, other in after.items():
        one = before.get(key)
        if one is None or one.has_unknown_text or other.has_unknown_text:
            continue
        if one.node is not None and other.node is not None:
            text, name = other.text.text, other.definition.name
            for part in comparer.differing_parts(one.node, other.node):
                kind = MeaningKind.GROUPING if part.is_regrouped else MeaningKind.VALUE
                readings = (
                    with_grouping_shown(text, part.old, part.new),
                    with_grouping_shown(text, part.new, part.old),
                )
                yield MeaningChange(kind, name, other.name, other.span_of(part.new), *readings, part.example)
        elif (one.node is None) != (other.node is None) and not _has_its_own_reader(other):
            yield _parsed_by_one(one, other)


def _has_its_own_reader(expression: SiteExpression) -> bool:
    """Return whether it is a number that its daemon may read with a unit, as it does a log's size."""
    knob = find_knob(expression.definition.knob)
    is_number = expression.knob is None and not expression.listings and expression.script is None
    return is_number and knob is not None and not knob.is_read_as_classad


def _parsed_by_one(old: SiteExpression, new: SiteExpression) -> MeaningChange:
    def reading(each: SiteExpression) -> str:
        if each.error is None:
            return shorten(" ".join(each.text.text.split()), 200)
        effect = "it is taken as text" if each.falls_back_to_text else each.when_unparsable
        return f"does not parse: {each.error.message}" + (effect and f"; {effect}")

    error = new.error or old.error
    assert error is not None
    return MeaningChange(
        MeaningKind.SYNTAX, new.definition.name, new.name, new.span_of(error), reading(old), reading(new)
    )


def _whole_scripts(old: Site, new: Site) -> Iterator[MeaningChange]:
    """Yield the routes and transforms whose syntax only one version reads."""
    written = {(each.title, each.definition.raw.text) for each in defined_scripts(old)}
    before, after = ({each.title for each in scripts(site)} for site in (old, new))
    for script in defined_scripts(new):
        title, definition = script.title, script.definition
        if (title, definition.raw.text) in written and script.transform.is_bracketed:
            one, other = ("works" if title in used else "its syntax is not read" for used in (before, after))
            if one != other:
                yield MeaningChange(
                    MeaningKind.STATEMENT, definition.name, title, definition.name_span, one, other
                )


def _statements(old: Site, new: Site) -> Iterator[MeaningChange]:
    before, after = (
        {
            (each.script.title, each.problem.cause, each.problem.span.text): each
            for each in script_problems(site)
            if each.problem.cause not in _UNPARSED
        }
        for site in (old, new)
    )
    for key, found in {**before, **after}.items():
        definition = found.script.definition
        texts = {site.config_as("TOOL").raw(definition.name).text for site in (old, new)}
        problems = [side[key].problem if key in side else None for side in (before, after)]
        if len(texts) == 1 and len({each and each.outcome for each in problems}) > 1:
            one, other = (f"{each.message}; {each.outcome.value}" if each else "works" for each in problems)
            yield MeaningChange(
                MeaningKind.STATEMENT, definition.name, found.script.title, found.problem.span, one, other
            )


def _slot_types(old: Site, new: Site) -> Iterator[MeaningChange]:
    before = {(each.definition.key, each.text.text) for each in knob_values(old)}
    for value in knob_values(new):
        definition, text = value.definition, value.text
        is_slot_type = definition.knob.removeprefix("SLOT_TYPE_").isdigit()
        if is_slot_type and (definition.key, text.text) in before and not has_hole(text.text):
            one, other = (_shares(text, site.version) for site in (old, new))
            if one != other:
                yield MeaningChange(
                    MeaningKind.SLOT_TYPE, definition.name, definition.name, text.span(), one, other
                )


def _shares(value: Traced, version: Version) -> str:
    described = []
    for share in shares_of(value, version):
        name = share.resource or share.name or "the rest"
        if not share.is_clean:
            described.append(f"`{share.text.text}` (misread)")
        elif share.fraction is not None:
            described.append(f"{name} {share.fraction * 100:.4g}%")
        else:
            described.append(f"{name} auto" if share.amount is None else f"{name} {share.amount:.12g}")
    return ", ".join(described)


def _knobs(old: Site, new: Site) -> Iterator[MeaningChange]:
    before, after = (
        {each.definition.key: each.retirement for family in removed_families(site) for each in family}
        for site in (old, new)
    )
    set_before = {each.key for each in named_definitions(old)}
    for definition in {each.key: each for each in named_definitions(new)}.values():
        if definition.key not in set_before or not definition.written.text:
            continue
        readings: list[str | None] = []  # None where it is read
        for site, removed in ((old, before), (new, after)):
            knob, fate = find_knob(definition.knob), removed.get(definition.key)
            if fate is not None:
                successor = fate.successor if site is new else None
                readings.append(f"ignored; use {successor}" if successor else "ignored")
            else:
                is_too_new = knob is not None and not knob.is_pattern and knob.added_after(site.version)
                readings.append("ignored" if is_too_new else None)
        if readings.count(None) == 1:
            one, other = (each or "read" for each in readings)
            yield MeaningChange(
                MeaningKind.KNOB, definition.name, definition.name, definition.name_span, one, other
            )
