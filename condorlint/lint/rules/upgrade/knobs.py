"""Knobs and macros that the chosen version has dropped, discourages or does not have yet."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.retirements import NO_FAMILY
from condorlint.catalog.templates import templates
from condorlint.catalog.version import OLDEST_VERSION
from condorlint.config.expansion import MacroLookup
from condorlint.config.knobs import Definition
from condorlint.lint.findings import Finding, Fix, Label, Severity
from condorlint.lint.registry import rule
from condorlint.lint.renaming import renaming
from condorlint.lint.statement_index import statement_around
from condorlint.model.knobs.names import is_used, is_used_as_macro, named_definitions
from condorlint.model.knobs.retirements import RetiredDefinition, is_under_version_test, retired_definitions
from condorlint.model.knobs.values import knob_values
from condorlint.project.site import Site
from condorlint.source.files import SourceFile, Span

_MAX_RELATED = 3
_OLD_SPELLINGS = ("STARTD_EXPRS", "STARTD_JOB_EXPRS", "STARTD_SLOT_EXPRS", "SUBMIT_EXPRS", "<SUBSYS>_EXPRS")
_POLICY_MACROS = "POLICY_EXPR_FRAGMENTS"


@rule("removed-knob", Severity.ERROR, needs_every_site=True)
def removed_knob(site: Site) -> Iterator[Finding]:
    """A knob is set that this version of HTCondor no longer reads.

    The setting is ignored, nearly always without a word. A family in one file, such as `GSI_*` or
    `HOSTALLOW_*`, is one finding, and so are the knobs that belong to none. It is an error where the
    pool loses something that it depends on, and `info` for a harmless leftover or when the knob's
    successor is set too.

    Unless a version is chosen, with `--htcondor-version` or in the settings, it is `info`, or a
    warning if no supported version reads the knob. Lines under an `if version` test are left alone.

    Bad:
        HOSTALLOW_READ = *.example.org

    Good:
        ALLOW_READ = *.example.org
    """
    for family in _families(site, gone=True):
        first, fate = family[0].definition, family[0].retirement
        names = list(dict.fromkeys(each.definition.knob for each in family))
        since = f", since {fate.since}" if len({each.retirement.since for each in family}) == 1 else ""
        advice = f"use {fate.successor}" if fate.successor and len(names) == 1 else fate.advice
        if fate.family == NO_FAMILY and len(names) > 1:
            advice = f"remove {', '.join(names)}"
        yield Finding(
            f"HTCondor no longer reads {_subject(family)}{since}",
            Label(first.name_span),
            _others(family),
            effect=fate.effect,
            help=advice,
            fix=_succession(site, family),
            severity=max(_severity(site, each) for each in family),
        )


def _families(site: Site, *, gone: bool) -> list[list[RetiredDefinition]]:
    found: dict[tuple[SourceFile, str], list[RetiredDefinition]] = {}
    for each in retired_definitions(site):
        definition = each.definition
        if each.is_gone is gone and definition.written.text and not _is_deliberate(site, each):
            found.setdefault((definition.span.file, each.retirement.family), []).append(each)
    return [sorted(family, key=lambda each: each.retirement.harm == "info") for family in found.values()]


def _is_deliberate(site: Site, retired: RetiredDefinition) -> bool:
    definition = retired.definition
    is_own_name = find_knob(definition.knob) is None and is_used(site, definition.knob)
    return is_own_name or is_under_version_test(definition) or is_used_as_macro(site, definition.knob)


def _subject(family: Sequence[RetiredDefinition]) -> str:
    first, count = family[0], len({each.definition.knob for each in family}) - 1
    kind = "other" if first.retirement.family == NO_FAMILY else "related"
    more = f" and {count} {kind} knob{'s' * (count > 1)}" if count else ""
    return first.definition.name + more


def _others(family: Sequence[RetiredDefinition]) -> list[Label]:
    return [Label(each.definition.name_span, "and this") for each in family[1 : 1 + _MAX_RELATED]]


def _severity(site: Site, retired: RetiredDefinition) -> Severity:
    fate = retired.retirement
    if fate.successor and (site.config.is_set(fate.successor) or site.neighbours.defines(fate.successor)):
        is_repeated = _words(site, retired.definition.knob) <= _words(site, fate.successor)
        if is_repeated or not site.version_is_chosen:
            return Severity.INFO
        return min(Severity[fate.harm.upper()], Severity.WARNING)
    if site.version_is_chosen:
        return Severity[fate.harm.upper()]
    return Severity.WARNING if fate.harm == "error" and OLDEST_VERSION.within(fate.gone) else Severity.INFO


def _words(site: Site, knob: str) -> set[str]:
    return {word.text for word in site.config.words(knob)}


def _succession(site: Site, family: Sequence[RetiredDefinition]) -> Fix | None:
    fixes = []
    for each in family:
        successor = each.retirement.successor
        if not successor or site.config.definitions_of(successor) or each.retirement.harm == "info":
            return None
        if (fix := renaming([each.definition], successor)) is None:
            return None
        fixes.append(fix)
    return fixes[0] if len(fixes) == 1 else Fix("rename them", [edit for fix in fixes for edit in fix.edits])


@rule("deprecated-knob", Severity.INFO)
def deprecated_knob(site: Site) -> Iterator[Finding]:
    """A knob still works, but has a newer name or is dropped by a later version.

    `STARTD_EXPRS`, `SUBMIT_EXPRS` and the like are old spellings of the `*_ATTRS` lists. HTCondor
    merges the two, except that slots do not apply `SLOT<N>_` values to the names in `STARTD_EXPRS`.
    The renaming is a safe fix when the whole configuration is in view and the new name is unset.

    Bad:
        STARTD_JOB_EXPRS = $(STARTD_JOB_EXPRS) JobPrio

    Good:
        STARTD_JOB_ATTRS = $(STARTD_JOB_ATTRS) JobPrio
    """
    yield from _old_spellings(site)
    for family in _families(site, gone=False) if site.version_is_chosen else ():
        fate = family[0].retirement
        is_vague = site.version.within(fate.gone) or len({each.retirement.since for each in family}) > 1
        when = "a later version" if is_vague else f"HTCondor {fate.since}"
        yield Finding(
            f"{when} stops reading {_subject(family)}",
            Label(family[0].definition.name_span),
            _others(family),
            help=f"when you upgrade, {fate.advice}",
        )


def _old_spellings(site: Site) -> Iterator[Finding]:
    groups: dict[tuple[SourceFile, str], list[Definition]] = {}
    for definition in named_definitions(site):
        knob = find_knob(definition.knob) if definition.knob.endswith("_EXPRS") else None
        if knob is not None and knob.name in _OLD_SPELLINGS and not is_under_version_test(definition):
            groups.setdefault((definition.span.file, definition.knob), []).append(definition)
    for (_, old), definitions in groups.items():
        new = old.removesuffix("EXPRS") + "ATTRS"
        would_overwrite = site.config.definitions_of(new) and not all(each.extends for each in definitions)
        is_safe = _is_plain_alias(site, definitions, new)
        yield Finding(
            f"{definitions[0].name} is the old spelling of {new}",
            Label(definitions[0].name_span),
            help=f"add the names to {new} instead",
            fix=None
            if would_overwrite or is_used_as_macro(site, old)
            else renaming(definitions, new, is_safe=is_safe),
        )


def _is_plain_alias(site: Site, definitions: Sequence[Definition], new: str) -> bool:
    config, old = site.config, definitions[0].knob
    has_slot_values = old == "STARTD_EXPRS" and any(
        re.match(r"SLOT[0-9]", d.knob) for d in config.definitions
    )
    return (
        config.is_complete
        and len(config.definitions_of(old)) == len(definitions)
        and not (config.definitions_of(new) or is_used_as_macro(site, new) or has_slot_values)
    )


@rule("knob-too-new", Severity.WARNING, needs_every_site=True)
def knob_too_new(site: Site) -> Iterator[Finding]:
    """A knob is set that only a later version than the chosen one has.

    The chosen version ignores it. The rule speaks only when a version is chosen, with
    `--htcondor-version` or in the settings, and not under an `if version` test.

    Bad (23.0):
        SYSTEM_MAX_RELEASES = 10

    Good (23.0):
        if version >= 24.8
            SYSTEM_MAX_RELEASES = 10
        endif
    """
    for definition in named_definitions(site) if site.version_is_chosen else ():
        knob = find_knob(definition.knob)
        since = None if knob is None or knob.is_pattern else knob.added_after(site.version)
        if since is None or definition.knob in defaults(site.version):
            continue
        if not (is_under_version_test(definition) or is_used(site, definition.knob)):
            yield Finding(
                f"{definition.name} needs HTCondor {since} or later",
                Label(definition.name_span),
                effect="the setting is ignored",
                help=f"upgrade, or put it under `if version >= {since}`",
            )


@rule("removed-macro", Severity.ERROR, supersedes=["expression-syntax", "invalid-value", "undefined-macro"])
def removed_macro(site: Site) -> Iterator[Finding]:
    """A value refers to a macro that older versions had built in, such as `$(CpuIdle)`.

    It now expands to nothing, so the expression no longer parses or means something else. The macros
    for desktop policies come back with `use FEATURE : POLICY_EXPR_FRAGMENTS`. In part of a
    configuration, where that line may be elsewhere, this is `info`.

    Bad:
        START = $(CpuIdle) && KeyboardIdle > 15 * $(MINUTE)

    Good:
        use FEATURE : POLICY_EXPR_FRAGMENTS
        START = $(CpuIdle) && KeyboardIdle > 15 * $(MINUTE)
    """
    by_statement: dict[Span, dict[str, MacroLookup]] = {}
    for value in knob_values(site):
        for reference in value.expansion.references if not is_under_version_test(value.definition) else ():
            name = reference.name.upper()
            is_bare = reference.macro.default_start is None
            if is_bare and _was_built_in(site, name) and reference.span.file.editable:
                uses = by_statement.setdefault(statement_around(site, reference.span), {})
                uses.setdefault(name, reference)
    severity = Severity.ERROR if site.version_is_chosen else Severity.WARNING
    for first, *others in (uses.values() for uses in by_statement.values()):
        template = templates(site.version)["feature"].get(_POLICY_MACROS.lower())
        is_in_template = template is not None and f"\t{first.name.upper()}=" in template.body.upper()
        yield Finding(
            f"$({first.name}) is no longer built in, and expands to nothing in HTCondor {site.version}",
            Label(first.span),
            [Label(each.span, "so does this") for each in others[:_MAX_RELATED]],
            effect="the value no longer parses, or means something else",
            help=f"add `use FEATURE : {_POLICY_MACROS}`"
            if is_in_template
            else f"define it; it used to be `{defaults(OLDEST_VERSION)[first.name.upper()]}`",
            severity=severity if site.config.is_complete else Severity.INFO,
        )


def _was_built_in(site: Site, name: str) -> bool:
    if (
        site.config.definitions_of(name)
        or name in defaults(site.version)
        or name in detected_names(site.version)
    ):
        return False
    if not defaults(OLDEST_VERSION).get(name):
        return False
    return not (site.settings.knows_knob(name) or site.neighbours.defines(name))
