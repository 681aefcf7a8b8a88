"""Macros that have no value where they are used."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.knobs import split_prefix
from condorlint.lint.findings import Confidence, Finding, Fix, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.causes import Cause
from condorlint.model.macros.undefined import (
    MisspeltTest,
    UndefinedMacro,
    misspelt_tests,
    undefined_macros,
    unused_macros,
)
from condorlint.project.site import Site


@rule(
    "undefined-macro",
    Severity.WARNING,
    over=undefined_macros,
    owns=Cause.UNDEFINED_MACRO,
    supersedes=["overwritten-setting", "unknown-knob", "unused-setting"],
)
def undefined_macro(undefined: UndefinedMacro, site: Site) -> Iterator[Finding]:
    """A `$(NAME)` refers to a name that nothing defines, and expands to nothing.

    The rest of the value is used as if the reference were not there: an expression no longer
    parses, a path starts at `/`, a knob falls back to its default. This is reported only for a
    complete configuration. An undefined item of a list may be an optional hook, so it is only
    `info` unless it is close to a defined name; `$(NAME:)` says that empty is meant. A condition may
    test what is not defined, so there the name must be close to one that is set and never used.

    Bad:
        TOO_LONG = TotalJobRunTime > 48 * $(HOUR)
        PREEMPT = $(TOOLONG)

    Good:
        TOO_LONG = TotalJobRunTime > 48 * $(HOUR)
        PREEMPT = $(TOO_LONG)
    """
    value, lookup, meant, breaks, may_be_optional, _ = undefined
    name, holder = lookup.name, value.definition.name
    effect = "" if value.text.text.strip() else f"{holder} is empty"
    if breaks is not None:
        effect = f"{breaks.name} does not parse, so {breaks.when_unparsable}"
    advice, fix = _advice(undefined, site)
    yield Finding(
        f"{holder} uses `$({name})`, which is not defined",
        Label(lookup.span, "expands to nothing"),
        _unused_definition(site, meant) if meant else [],
        expands_to=value.text.text,
        effect=effect,
        help=advice,
        fix=fix if lookup.span.text == f"$({name})" else None,
        severity=Severity.ERROR if breaks else None,
        confidence=Confidence.LOW if may_be_optional else None,
    )


@undefined_macro.also(over=misspelt_tests)
def _in_condition(test: MisspeltTest, site: Site) -> Iterator[Finding]:
    statement = test.step.statement
    yield Finding(
        f"`{statement.kind.value}` reads {test.name}, which is not defined",
        Label(statement.value.span()),
        _unused_definition(site, test.meant),
        effect="the line is decided as if it were empty",
        help=f"did you mean `{test.meant}`?",
        confidence=Confidence.MEDIUM,
    )


def _advice(undefined: UndefinedMacro, site: Site) -> tuple[str, Fix | None]:
    name, attribute = undefined.lookup.name, find_attribute(undefined.lookup.name)
    if "." in name and site.config.is_set(split_prefix(name.upper())[1]):
        return "a prefixed name does not fall back to the plain one", None
    if undefined.meant is not None:
        return f"did you mean `$({undefined.meant})`?", replacing(
            undefined.lookup.span, f"$({undefined.meant})"
        )
    if attribute is not None and not attribute.is_pattern:
        return f"{attribute.name} is a ClassAd attribute; write it without `$( )`", None
    return f"define {name}, or write `$({name}:)` if it may be empty", None


def _unused_definition(site: Site, name: str) -> list[Label]:
    definitions = site.config.definitions_of(name) if name in unused_macros(site) else []
    return [Label(each.name_span, "nothing reads this") for each in definitions[-1:]]
