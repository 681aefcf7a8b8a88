"""References to macros that nothing defines, in a whole configuration."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.knobs import find_knob, split_prefix
from condorlint.catalog.spelling import are_alike
from condorlint.catalog.value_forms import value_form
from condorlint.config.conditions import defined_test
from condorlint.config.expansion import MacroLookup
from condorlint.config.knobs import Provider
from condorlint.config.state import LoadStep
from condorlint.config.statements import Statement
from condorlint.model.expressions.site_expression import SiteExpression
from condorlint.model.knobs.early_reads import early_reads
from condorlint.model.knobs.names import is_defined_elsewhere, is_used, is_written
from condorlint.model.knobs.values import KnobValue, knob_values, macros_of_transforms
from condorlint.model.macros.empty import (
    expression_broken_by,
    given_a_value,
    is_among_syntax_errors,
    is_empty,
)
from condorlint.project.site import Site, per_site
from condorlint.source.edits import Edit
from condorlint.source.files import Span
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest

_MAX_SUGGESTIONS = 200  # each one searches all names


class UndefinedMacro(NamedTuple):
    value: KnobValue  # the one that refers to it
    lookup: MacroLookup
    meant: str | None  # a defined name that is close to it
    breaks: SiteExpression | None
    may_be_optional: bool  # it may be a hook that some hosts fill in
    repairs: list[Edit]

    @property
    def surely_runs(self) -> bool:
        return (self.breaks or self.value).surely_runs


class MisspeltTest(NamedTuple):
    """A condition or `include` that reads an undefined name, close to a macro that nothing reads."""

    step: LoadStep
    name: str
    meant: str


@per_site
def undefined_macros(site: Site) -> list[UndefinedMacro]:
    if not site.config.is_complete:
        return []
    found: dict[Span, UndefinedMacro] = {}
    for value in knob_values(site):
        if value.is_another_language or value.definition.key in macros_of_transforms(site):
            continue
        for lookup in value.expansion.references:
            is_new = _is_undefined(site, lookup) and lookup.span not in found
            if (
                is_new
                and is_written(lookup.host.slice(lookup.macro.start, lookup.macro.end))
                and not _is_guarded(value, lookup.name)
            ):
                found[lookup.span] = _described(site, value, lookup, len(found) < _MAX_SUGGESTIONS)
    return list(found.values())


def misspelt_tests(site: Site) -> Iterator[MisspeltTest]:
    if not site.config.is_complete:
        return
    for step, names in early_reads(site)[:_MAX_SUGGESTIONS]:
        for name in names:
            is_known = (
                site.config.definitions_of(name) or is_defined_elsewhere(site, name) or is_htcondors(name)
            )
            if not is_known and (meant := _unused_twin(site, name)):
                yield MisspeltTest(step, name, meant)


def _described(site: Site, value: KnobValue, lookup: MacroLookup, may_suggest: bool) -> UndefinedMacro:
    meant = _intended(site, lookup.name) if may_suggest else None
    breaks = expression_broken_by(site, lookup)
    is_needed = meant or breaks or find_attribute(lookup.name) or is_among_syntax_errors(site, lookup)
    is_optional = not is_needed and _may_be_optional(value, lookup)
    return UndefinedMacro(
        value, lookup, meant, breaks, is_optional, [] if is_optional else given_a_value(site, lookup)
    )


def _is_undefined(site: Site, reference: MacroLookup) -> bool:
    name = reference.name
    if not is_empty(reference) or has_hole(name):
        return False
    knob = split_prefix(name.upper())[1]
    if not name or is_defined_elsewhere(site, name):
        return False
    if any(each.key == name.upper() or knob == name.upper() for each in site.config.definitions_of(knob)):
        return False  # for another daemon, or in another branch
    known = find_knob(knob)
    if known is not None and known.is_pattern and _unused_twin(site, name):
        return True
    return known is None or known.is_broad or (knob != name.upper() and site.config.is_set(knob))


def _is_guarded(value: KnobValue, name: str) -> bool:
    """Return whether the definition is inside `if defined NAME`, or in a later arm of `if ! defined NAME`."""

    def tests(condition: Statement, *, is_negated: bool) -> bool:
        test = defined_test(condition.value)
        return test is not None and test.is_negated is is_negated and test.name.text.upper() == name.upper()

    branch = value.definition.branch
    return branch is not None and any(
        tests(arm.statement, is_negated=False)
        or (arm.statement is not arm.opening and tests(arm.opening, is_negated=True))
        for arm in branch.lineage()
    )


def _may_be_optional(value: KnobValue, reference: MacroLookup) -> bool:
    """Return whether the reference may be meant to be empty on some hosts.

    That holds for a whole item of a list or a command line, and for a macro that HTCondor does not read,
    unless the text is a path.
    """
    text, macro, knob = reference.host.text, reference.macro, value.definition.knob
    if not is_htcondors(knob) and "/" not in text:
        return True
    stands_apart = all(
        char in " \t," for char in text[macro.start - 1 : macro.start] + text[macro.end : macro.end + 1]
    )
    is_typed = value_form(knob, value.config.version) is not None
    return stands_apart and bool(value.text.text.strip()) and not is_typed


def _intended(site: Site, name: str) -> str | None:
    built_in = [*detected_names(site.version), *(key for key, text in defaults(site.version).items() if text)]
    own = [each.name for each in site.config.definitions if each.provider is not Provider.DETECTED]
    return _unused_twin(site, name) or _slip_for(name, own) or _slip_for(name, built_in)


def _unused_twin(site: Site, name: str) -> str | None:
    """Return a macro with nearly this name that the site defines and nothing reads, if there is one."""
    return _slip_for(name, unused_macros(site)[:_MAX_SUGGESTIONS])


@per_site
def unused_macros(site: Site) -> list[str]:
    own = (each for each in site.config.definitions if each.provider is Provider.FILE)
    return [each.name for each in own if not is_used(site, each.knob) and not is_htcondors(each.name)]


def _slip_for(name: str, names: list[str]) -> str | None:
    guess = closest(name, names)
    return None if guess is None or _are_siblings(name.upper(), guess.upper()) else guess


def _are_siblings(one: str, other: str) -> bool:
    """Return whether two names are close on purpose, as HOST_1 and HOST_2, or IS_CPU_NODE and IS_GPU_NODE."""
    differing = set(one.split("_")) ^ set(other.split("_"))
    if len(differing) == 2 and max(map(len, differing)) <= 3:
        return not are_alike(*differing)
    return _letters(one) == _letters(other)


def _letters(name: str) -> str:
    return "".join(char for char in name if not char.isdigit())
