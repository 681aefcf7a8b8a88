"""Macros that have no value where they are used."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knob_kinds import is_htcondors
from condorlint.catalog.knobs import find_knob, split_prefix
from condorlint.catalog.spelling import are_alike
from condorlint.catalog.value_forms import value_form
from condorlint.config.expansion import MacroLookup
from condorlint.config.knobs import Provider
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.model.expressions.finding import knob_expressions
from condorlint.model.knobs.early_reads import early_reads
from condorlint.model.knobs.names import is_used
from condorlint.model.knobs.values import KnobValue, knob_values, macros_of_transforms
from condorlint.project.site import Site, per_site
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest

_MAX_SUGGESTIONS = 200  # each one searches all names


@rule(
    "undefined-macro",
    Severity.WARNING,
    supersedes=[
        "expression-syntax",
        "invalid-value",
        "overwritten-setting",
        "unknown-knob",
        "unused-setting",
        "slot-layout",
    ],
)
def undefined_macro(site: Site) -> Iterator[Finding]:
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
    if not site.config.is_complete:
        return
    seen = set()
    for value in knob_values(site):
        if value.is_another_language or value.definition.key in macros_of_transforms(site):
            continue
        for reference in value.expansion.references:
            is_new = _is_undefined(site, reference) and reference.span not in seen
            if is_new and _is_written(reference) and not _is_guarded(value, reference.name):
                seen.add(reference.span)
                yield _undefined(site, value, reference, may_suggest=len(seen) <= _MAX_SUGGESTIONS)
    yield from _in_conditions(site)


def _in_conditions(site: Site) -> Iterator[Finding]:
    for step, names in early_reads(site)[:_MAX_SUGGESTIONS]:
        for name in names:
            is_unknown = not (
                site.config.definitions_of(name) or _is_from_elsewhere(site, name) or is_htcondors(name)
            )
            if is_unknown and (guess := _unused_twin(site, name)):
                yield Finding(
                    f"`{step.statement.kind.value}` reads {name}, which is not defined",
                    Label(step.statement.value.span()),
                    _unused_definition(site, guess),
                    effect="the line is decided as if it were empty",
                    help=f"did you mean `{guess}`?",
                )


def _is_written(reference: MacroLookup) -> bool:
    """In the user's own text, not a template's."""
    origin = reference.host.origin(reference.macro.start, reference.macro.end)
    return origin is not None and origin.span.file.editable


def _is_undefined(site: Site, reference: MacroLookup) -> bool:
    name, macro = reference.name, reference.macro
    if reference.value is not None or macro.function or macro.default_start is not None or has_hole(name):
        return False
    knob = split_prefix(name.upper())[1]
    if not name or _is_from_elsewhere(site, name):
        return False
    if any(each.key == name.upper() or knob == name.upper() for each in site.config.definitions_of(knob)):
        return False  # for another daemon, or in another branch
    known = find_knob(knob)
    if known is not None and known.is_pattern and _unused_twin(site, name):
        return True
    return known is None or known.is_broad or (knob != name.upper() and site.config.is_set(knob))


def _is_from_elsewhere(site: Site, name: str) -> bool:
    return site.settings.knows_knob(name) or site.neighbours.defines(split_prefix(name.upper())[1])


def _is_guarded(value: KnobValue, name: str) -> bool:
    """Inside `if defined NAME`."""
    branch = value.definition.branch
    conditions = (arm.statement.value.text.upper().split() for arm in (branch.lineage() if branch else ()))
    return ["DEFINED", name.upper()] in conditions


def _undefined(site: Site, value: KnobValue, reference: MacroLookup, may_suggest: bool) -> Finding:
    name, holder = reference.name, value.definition.name
    guess = _intended(site, name) if may_suggest else None
    attribute = find_attribute(name)
    spoilt = _spoilt_by(site).get(reference.span)
    fix = None
    if "." in name and site.config.is_set(split_prefix(name.upper())[1]):
        advice = "a prefixed name does not fall back to the plain one"
    elif guess is not None:
        advice, fix = f"did you mean `$({guess})`?", replacing(reference.span, f"$({guess})")
    elif attribute is not None and not attribute.is_pattern:
        advice = f"{attribute.name} is a ClassAd attribute; write it without `$( )`"
    else:
        advice = f"define {name}, or write `$({name}:)` if it may be empty"
    severity = Severity.ERROR if spoilt and value.definition.taken else None
    is_optional = (
        guess is None and attribute is None and spoilt is None and _may_be_optional(value, reference)
    )
    return Finding(
        f"{holder} uses `$({name})`, which is not defined",
        Label(reference.span, "expands to nothing"),
        _unused_definition(site, guess) if guess else [],
        expands_to=value.text.text,
        effect=spoilt or ("" if value.text.text.strip() else f"{holder} is empty"),
        help=advice,
        fix=fix if reference.span.text == f"$({name})" else None,
        severity=Severity.INFO if is_optional else severity,
    )


@per_site
def _spoilt_by(site: Site) -> dict[object, str]:
    """For each reference in an expression that does not parse, what follows."""
    return {
        reference.span: f"{each.name} does not parse, so {each.when_unparsable}"
        for each in knob_expressions(site)
        if each.error is not None and not each.error.beside_hole
        for reference in each.value.expansion.all_references()
        if reference.value is None
    }


def _may_be_optional(value: KnobValue, reference: MacroLookup) -> bool:
    """A whole item in a list or a command line, or anything in a macro that HTCondor does not read."""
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
    """A macro with nearly this name that the site defines, and that nothing reads."""
    return _slip_for(name, _unused(site)[:_MAX_SUGGESTIONS])


def _unused_definition(site: Site, name: str) -> list[Label]:
    definitions = site.config.definitions_of(name) if name in _unused(site) else []
    return [Label(each.name_span, "nothing reads this") for each in definitions[-1:]]


@per_site
def _unused(site: Site) -> list[str]:
    own = (each for each in site.config.definitions if each.provider is Provider.FILE)
    return [each.name for each in own if not is_used(site, each.knob) and not is_htcondors(each.name)]


def _slip_for(name: str, names: list[str]) -> str | None:
    guess = closest(name, names)
    return None if guess is None or _are_siblings(name.upper(), guess.upper()) else guess


def _are_siblings(one: str, other: str) -> bool:
    """Close on purpose, as HOST_1 and HOST_2 or IS_CPU_NODE and IS_GPU_NODE."""
    differing = set(one.split("_")) ^ set(other.split("_"))
    if len(differing) == 2 and max(map(len, differing)) <= 3:
        return not are_alike(*differing)
    return _letters(one) == _letters(other)


def _letters(name: str) -> str:
    return "".join(char for char in name if not char.isdigit())
