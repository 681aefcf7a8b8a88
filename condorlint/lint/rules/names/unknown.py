"""Settings that nothing reads because of their names."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from condorlint.catalog.daemons import SUBSYSTEMS
from condorlint.catalog.knobs import find_knob
from condorlint.catalog.spelling import SpellingSlip, is_common_word, is_knob_word, mistaken_names
from condorlint.catalog.submit_commands import SubmitCommand, submit_commands
from condorlint.catalog.templates import templates, versions_with
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.loading import AUTO_USE
from condorlint.lint.findings import Confidence, Finding, Label, Severity
from condorlint.lint.fixes import renaming
from condorlint.lint.registry import rule, whole_site
from condorlint.model.expressions.given_attributes import how_to_configure
from condorlint.model.knobs.consequences import is_read_by_a_script, is_set_anyway
from condorlint.model.knobs.misspellings import Misspelling, misspellings
from condorlint.model.knobs.named_lists import disagreements, names_are_known
from condorlint.model.knobs.names import daemons_in, is_used, knob_of, named_definitions
from condorlint.model.knobs.prefixes import ineffective_prefixes
from condorlint.model.knobs.retirements import retired_definitions
from condorlint.model.knobs.values import macros_used
from condorlint.project.site import Site, per_site
from condorlint.source.suggestions import closest

_IGNORED = "HTCondor takes it for a macro of the site's own, and says nothing"
_NAMESPACE_SIZE = 3  # this many unknown names with the same first word are some other program's
_MAX_UNDEFINED_MACROS = 50


@rule("unknown-knob", Severity.WARNING, over=misspellings, confidence=Confidence.MEDIUM)
def unknown_knob(misspelling: Misspelling, site: Site) -> Iterator[Finding]:
    """A name is close to a real knob's, and nothing refers to it.

    HTCondor accepts any name, so the setting is ignored without a word and the real knob keeps its
    old value. Close means a wrong letter, a plural, or a word that is swapped, dropped or added, also
    in a family such as `MAX_NUM_<SUBSYS>_LOG`. The rule also knows names that the manual gives but no
    daemon reads, commands of a submit file, and `AUTO_USE_` names that match no template. A less certain
    guess is only `info`, and so is a slip if the site also gives the real knob that value.

    A name that a value, a list or a neighbouring file mentions is the site's own. Name those that
    only an outside script reads in condorlint's settings.

    Bad:
        MAX_RUNNING_JOBS = 5000

    Good:
        MAX_JOBS_RUNNING = 5000
    """
    if misspelling.definition.knob not in _explained_elsewhere(site):
        finding = _near_miss(misspelling)
        if finding.confidence is None and _may_be_harmless(site, misspelling):
            finding = finding._replace(confidence=Confidence.LOW)
        yield finding


@unknown_knob.also(over=named_definitions)
def _mistaken_name(definition: Definition, site: Site) -> Iterator[Finding]:
    if definition.knob.startswith("AUTO_USE_"):
        yield from _automatic_template(site, definition)
    elif (meant := mistaken_names().get(definition.knob)) and not is_used(site, definition.knob):
        yield Finding(
            f"no daemon reads {definition.name}, although it is documented; the knob is {meant}",
            Label(definition.name_span),
            effect="the setting is ignored",
            help=f"write `{meant}`",
            fix=renaming([definition], meant),
            severity=Severity.INFO if site.config.is_set(meant) else None,
        )


@unknown_knob.also(over=named_definitions)
def _submit_commands(definition: Definition, site: Site) -> Iterator[Finding]:
    if command := _submit_command_in(definition, site):
        yield Finding(
            f"{definition.name} is a command of a submit file, not a knob",
            Label(definition.name_span, "nothing reads this name"),
            effect="condor_submit does not take commands from the configuration",
            help=how_to_configure(command),
        )


def _submit_command_in(definition: Definition, site: Site) -> SubmitCommand | None:
    """Return the submit command that a setting is named after, if nothing else gives it a purpose."""
    name = definition.knob
    if "_" not in name or knob_of(site, name) is not None:
        return None
    command = submit_commands(site.version).get(name.lower())
    if command is None or is_used(site, name):
        return None
    return None if any(each.definition is definition for each in misspellings(site)) else command


@per_site
def _explained_elsewhere(site: Site) -> set[str]:
    return {
        *disagreements(site).explained,
        *(each.definition.knob for each in retired_definitions(site)),
        *(each.definition.knob for each in ineffective_prefixes(site)),
    }


def _near_miss(misspelling: Misspelling) -> Finding:
    definition = misspelling.definition
    meant = _spelt_like(definition.name, misspelling.meant)
    advice = f"did you mean `{meant}`?"
    daemon = definition.knob.replace(misspelling.meant, "", 1).strip("_")
    if misspelling.slip is SpellingSlip.ADDED_WORD and daemon in SUBSYSTEMS and not definition.prefix:
        advice += f" To set it for one daemon only, write `{daemon}.{meant}`"
    return Finding(
        f"{definition.name} is not a knob, but {meant} is",
        Label(definition.name_span, "nothing reads this name"),
        effect=_IGNORED,
        help=advice,
        fix=renaming([definition], meant) if misspelling.is_likely and "<" not in meant else None,
        confidence=None if misspelling.is_likely else Confidence.LOW,
    )


def _may_be_harmless(site: Site, misspelling: Misspelling) -> bool:
    """Return whether the real knob is set to that value too, or the name seems to have a use of its own."""
    definition, meant = misspelling.definition, misspelling.meant
    if is_set_anyway(site, definition, f"{definition.prefix}.{meant}".lstrip(".")):
        return True
    is_another_name = misspelling.slip not in (SpellingSlip.LETTERS, SpellingSlip.ORDER)
    written = (
        each.provider is Provider.FILE and each.prefix == definition.prefix
        for each in site.config.definitions_of(meant)
    )
    return (is_another_name and any(written)) or is_read_by_a_script(site, definition)


def _spelt_like(written: str, meant: str) -> str:
    """Return `meant`, with the words that it shares with `written` in the case that they have there."""
    spellings: dict[str, list[str]] = {}
    for word in reversed(written.split("_")):
        spellings.setdefault(word.upper(), []).append(word)
    return "_".join((spellings.get(word) or [word]).pop() for word in meant.split("_"))


def _automatic_template(site: Site, definition: Definition) -> Iterator[Finding]:
    known = templates(site.version)
    match = AUTO_USE.match(definition.knob)
    if (match and match[2].lower() in known.get(match[1].lower(), ())) or is_used(site, definition.knob):
        return
    if match and not site.version_is_chosen and versions_with(match[1], match[2]) != "never":
        return
    everything = [template for category in known.values() for template in category.values()]
    names = {f"AUTO_USE_{each.category}_{each.name}": each.name.upper() for each in everything}
    same = (full for full, name in names.items() if definition.knob.endswith(f"_{name}"))
    meant = closest(definition.knob, names) or next(same, None)
    yield Finding(
        f"{definition.name} names no template of HTCondor {site.version}",
        Label(definition.name_span),
        effect="no template is applied",
        help=f"did you mean `{meant}`?" if meant else "the form is AUTO_USE_<category>_<template>",
        fix=renaming([definition], meant) if meant else None,
    )


@rule("unused-setting", Severity.INFO, over=whole_site, confidence=Confidence.LOW, needs_every_site=True)
def unused_setting(config: Config, site: Site) -> Iterator[Finding]:
    """A name is neither a knob nor mentioned anywhere in a whole configuration.

    It may be a leftover, a knob remembered wrongly, or an attribute that is missing from
    `STARTD_ATTRS` or `SUBMIT_ATTRS`. It may as well be read by a script through `condor_config_val`,
    or be newer than condorlint's catalog, so this is never more than `info`. Several names that share
    a first word of their own, such as `APEL_`, are taken to be another program's. In part of a
    configuration, only a name that is made of the words of real knobs is reported, such as `SCHEDD_PORT`.

    Bad:
        RackNumber = 12

    Good:
        RackNumber = 12
        STARTD_ATTRS = $(STARTD_ATTRS) RackNumber
    """
    is_whole = names_are_known(site)
    reported = _explained_elsewhere(site).union(each.definition.knob for each in misspellings(site))
    unused = {
        each.knob: each
        for each in named_definitions(site)
        if (is_whole or _looks_like_a_knob(each.name))
        and each.knob not in reported
        and _has_no_reader(site, each.knob)
        and not (is_used(site, each.knob) or _submit_command_in(each, site))
    }
    scope = "this configuration" if is_whole else "these files"
    families = Counter(name.partition("_")[0] for name in unused)
    undefined = sorted(name for name in macros_used(site) if site.config.definition(name) is None)
    for name, definition in unused.items():
        first = name.partition("_")[0]
        is_foreign = families[first] >= _NAMESPACE_SIZE and not is_knob_word(first)
        if is_foreign or daemons_in(site, name):
            continue
        if closest(name, undefined[:_MAX_UNDEFINED_MACROS]) is None:  # Else the reference is the mistake.
            yield Finding(
                f"nothing in HTCondor or in {scope} is known to read {definition.name}",
                Label(definition.name_span),
                help="remove it, correct the name, or list it in STARTD_ATTRS or the like",
            )


def _looks_like_a_knob(name: str) -> bool:
    """Return whether a name is made of the words of HTCondor's knobs, and starts as many of them do."""
    words = name.split("_")
    starts_alike = is_common_word(words[0]) or "_".join(words[:2]) in SUBSYSTEMS
    return len(words) > 1 and name.isupper() and starts_alike and all(map(is_knob_word, words))


def _has_no_reader(site: Site, name: str) -> bool:
    knob = knob_of(site, name)
    if knob is None:
        return not name.startswith("AUTO_USE_")
    if knob.name == "SLOT<N>_<NAME>":
        attribute = knob.part("NAME") or ""
        return find_knob(attribute) is None and not is_used(site, attribute)
    return knob.read == "never" and name not in mistaken_names()
