"""Macros that have no value where they are used."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.catalog.attributes import find_attribute
from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.value_forms import value_form
from condorlint.config.expansion import Reference
from condorlint.config.knobs import Definition, Provider, split_prefix
from condorlint.config.state import Step
from condorlint.lint.findings import Finding, Label, Severity, replacing
from condorlint.lint.registry import rule
from condorlint.project.expressions import expressions
from condorlint.project.knob_names import is_htcondors
from condorlint.project.site import Site, per_site
from condorlint.project.values import KnobValue, knob_values, macros_of_transforms, macros_used
from condorlint.source.holes import has_hole
from condorlint.source.suggestions import closest

_MAX_SUGGESTIONS = 200  # each one searches all names


@rule(
    "undefined-macro",
    Severity.WARNING,
    supersedes=["expression-syntax", "invalid-value", "overwritten-setting"],
)
def undefined_macro(site: Site) -> Iterator[Finding]:
    """A `$(NAME)` refers to a name that nothing defines, and expands to nothing.

    The rest of the value is used as if the reference were not there: an expression no longer
    parses, a path starts at `/`, a knob falls back to its default. This is reported only for a
    complete configuration. An undefined item of a list may be an optional hook, so it is only
    `info` unless it is close to a defined name; `$(NAME:)` says that empty is meant.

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
            if reference.span not in seen and _is_undefined(site, reference) and _is_written(reference):
                seen.add(reference.span)
                yield _undefined(site, value, reference, may_suggest=len(seen) <= _MAX_SUGGESTIONS)


def _is_written(reference: Reference) -> bool:
    """In the user's own text, not a template's."""
    origin = reference.host.origin(reference.macro.start, reference.macro.end)
    return origin is not None and origin.span.file.editable


def _is_undefined(site: Site, reference: Reference) -> bool:
    name, macro = reference.name, reference.macro
    if reference.value is not None or macro.function or macro.default_start is not None or has_hole(name):
        return False
    knob = split_prefix(name.upper())[1]
    if not name or site.settings.knows_knob(name) or site.neighbours.defines(knob):
        return False
    if any(each.key == name.upper() or knob == name.upper() for each in site.config.definitions_of(knob)):
        return False  # for another daemon, or in another branch
    known = find_knob(knob)
    return known is None or known.is_broad or (knob != name.upper() and site.config.is_set(knob))


def _undefined(site: Site, value: KnobValue, reference: Reference, may_suggest: bool) -> Finding:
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
    is_optional = (
        guess is None and attribute is None and spoilt is None and _may_be_optional(value, reference)
    )
    return Finding(
        f"{holder} uses `$({name})`, which is not defined",
        Label(reference.span, "expands to nothing"),
        expands_to=value.text.text,
        effect=spoilt or ("" if value.text.text.strip() else f"{holder} is empty"),
        help=advice,
        fix=fix if reference.span.text == f"$({name})" else None,
        severity=Severity.INFO
        if is_optional
        else Severity.ERROR
        if spoilt and value.definition.taken
        else None,
    )


@per_site
def _spoilt_by(site: Site) -> dict[object, str]:
    """For each reference in an expression that does not parse, what follows."""
    return {
        reference.span: f"{each.name} does not parse, so {each.when_unparsable()}"
        for each in expressions(site)
        if each.error is not None and not each.error.beside_hole
        for reference in each.value.expansion.all_references()
        if reference.value is None
    }


def _may_be_optional(value: KnobValue, reference: Reference) -> bool:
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
    own = {each.key: each.name for each in site.config.definitions if each.provider is not Provider.DETECTED}
    unused = [spelt for key, spelt in own.items() if key not in macros_used(site)]
    built_in = [*detected_names(site.version), *(key for key, text in defaults(site.version).items() if text)]
    guesses = (closest(name, names) for names in (unused, own.values(), built_in))
    # Names that differ only in a number, such as HOST_1 and HOST_2, are siblings rather than slips.
    return next((each for each in guesses if each and _letters(each) != _letters(name)), None)


def _letters(name: str) -> str:
    return "".join(char for char in name.upper() if not char.isdigit())


@rule("condition-before-definition", Severity.WARNING)
def condition_before_definition(site: Site) -> Iterator[Finding]:
    """An `if` tests a macro that is defined only later.

    Macros in values see the final configuration, but a condition is decided as its line is read.
    The later definition does not count, so the other branch is taken. A conditional that itself
    supplies the definition is fine. `HOSTNAME` and `FULL_HOSTNAME` are not yet set in the root file.

    Bad:
        if defined WANT_DEFRAG
            DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        endif
        WANT_DEFRAG = true

    Good:
        WANT_DEFRAG = true
        if defined WANT_DEFRAG
            DAEMON_LIST = $(DAEMON_LIST) DEFRAG
        endif
    """
    if not (site.config.is_complete and site.is_ordered):
        return
    order = {id(step.statement): index for index, step in enumerate(site.config.steps)}
    for step in site.config.steps:
        if (
            step.expansion is None
            or step.branch is None
            or (step.branch.parent and step.branch.parent.is_irrelevant)
        ):
            continue
        for name in dict.fromkeys(_tested_names(step)):
            definitions = site.config.definitions_of(name)
            if definitions and _comes_too_late(definitions, step, order, site):
                first = definitions[0]
                is_own = first.statement is not None
                yield Finding(
                    f"`{step.statement.kind.value}` tests {name} before it is defined",
                    Label(step.statement.value.span(), "decided as this line is read"),
                    [Label(first.name_span, "defined only here")] if is_own else [],
                    effect="the condition does not see the definition",
                    help=f"move the definition of {name} above"
                    if is_own
                    else "move the conditional to a local file",
                )
                break


def _tested_names(step: Step) -> Iterator[str]:
    assert step.expansion is not None
    yield from (
        reference.name for reference in step.expansion.all_references() if reference.macro.function != "ENV"
    )
    words = step.expansion.value.text.lstrip("! ").split()
    if len(words) == 2 and words[0].lower() == "defined":
        yield words[1]


def _comes_too_late(definitions: list[Definition], step: Step, order: dict[int, int], site: Site) -> bool:
    first = definitions[0]
    if first.provider is Provider.DETECTED:
        is_in_root = any(entry.is_root and entry.file is step.statement.span.file for entry in site.entries)
        return is_in_root and first.key in ("HOSTNAME", "FULL_HOSTNAME")
    if first.provider is not Provider.FILE or order.get(id(first.statement), 0) < order[id(step.statement)]:
        return False
    assert step.branch is not None
    default = site.config.default(first.name)
    arms = (arm for each in definitions if each.branch for arm in each.branch.lineage())
    is_supplied = any(arm.opening is step.branch.opening for arm in arms)
    return (
        not is_supplied
        and first.taken is True
        and (default is None or default.raw.text.lower() != first.raw.text.lower())
    )
