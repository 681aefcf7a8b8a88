"""Lines that were meant to give the package a setting, and that it never reads or reads wrongly."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.config.knobs import Definition, Provider
from condorlint.model.ce.stages import (
    ScriptPlace,
    entries_with_defaults,
    is_packaged,
    own_scripts,
    router_stages,
    script_places,
)
from condorlint.model.knobs.values import KnobValue, knob_values
from condorlint.model.scripts.script import ExpandedCommand, Script
from condorlint.pool.router.ce.environment import SITE_KNOB
from condorlint.pool.router.ce.reading import NOTHING_IS_MERGED, Misreading, misreading
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced
from condorlint.transform.statements import Assignment, Command, Keyword


class WhyIgnored(Enum):
    NEEDS_A_VARIABLE = auto()  # `SET default_xcount 8`, `set_default_xcount = 8`
    NEEDS_AN_ATTRIBUTE = auto()  # `minWalltime = 5`
    TOO_LATE = auto()
    OLD_NAME = auto()  # `SET remote_queue "q"`


class IgnoredSetting(NamedTuple):
    script: Script
    statement: Command | Assignment
    name: str  # of the setting, or of the attribute that is read with it
    setting: ce.CeSetting
    reason: WhyIgnored
    is_also_given: bool = False  # The script has the right line too.


class MisreadVariable(NamedTuple):
    subject: str  # as messages name it
    setting: ce.CeSetting
    written: Traced
    expanded: Traced
    fault: Misreading
    statement: Command | Assignment | None = None  # None for a knob


def ignored_settings(site: Site) -> Iterator[IgnoredSetting]:
    for place in script_places(site):
        for reading in place.script.commands:
            yield from _of_command(site, place, reading)
        for assignment in place.script.assignments:
            yield from _of_assignment(site, place, assignment)
    for entry in entries_with_defaults(site):
        yield from _too_late_in_entry(entry)


def _of_command(site: Site, place: ScriptPlace, reading: ExpandedCommand) -> Iterator[IgnoredSetting]:
    script, command = place.script, reading.command
    key = (command.value.text if command.keyword is Keyword.COPY else reading.attribute).upper()
    setting = _settings_in_force(site).get(key)
    if reading.problem or not (setting or key in ce.former_names(site.version)):
        return
    if any(_reads_attribute(each, key) for each in _companions(site, script)):
        return
    if setting is not None and setting.is_variable:
        reason = WhyIgnored.NEEDS_A_VARIABLE
        yield IgnoredSetting(script, command, setting.name, setting, reason, key in script.variables)
    elif setting is not None and place.earlier(setting.transform):
        yield IgnoredSetting(script, command, setting.name, setting, WhyIgnored.TOO_LATE)
    elif (setting := ce.former_names(site.version).get(key)) and place.later(setting.transform):
        is_given = setting.result.upper() in script.attributes_set or setting.name.upper() in script.variables
        yield IgnoredSetting(script, command, reading.attribute, setting, WhyIgnored.OLD_NAME, is_given)


def _of_assignment(site: Site, place: ScriptPlace, assignment: Assignment) -> Iterator[IgnoredSetting]:
    script, written = place.script, assignment.name.text.upper()
    key = re.sub(r"^(?:EVAL_?)?SET_|^MY\.", "", written)
    for setting in _settings_in_force(site).values():
        if key not in map(str.upper, (setting.name, *setting.requests)):
            continue
        if any(written in each.names_read for each in _companions(site, script)):
            return
        if setting.is_variable and key == setting.name.upper():
            if key != written:
                reason, is_given = WhyIgnored.NEEDS_A_VARIABLE, key in script.variables
                yield IgnoredSetting(script, assignment, setting.name, setting, reason, is_given)
            elif place.earlier(setting.transform):
                yield IgnoredSetting(script, assignment, setting.name, setting, WhyIgnored.TOO_LATE)
        elif name := next((each for each in setting.attributes_read if each.upper() == written), None):
            reason, is_given = WhyIgnored.NEEDS_AN_ATTRIBUTE, written in script.attributes_set
            yield IgnoredSetting(script, assignment, name, setting, reason, is_given)


def _too_late_in_entry(entry: Script) -> Iterator[IgnoredSetting]:
    """Yield each `eval_set_` of a setting that sorts after all the generated fields that read it."""
    settings = {
        name.upper(): (name, each) for each in ce.entry_settings() for name in (each.name, *each.requests)
    }
    for index, reading in enumerate(entry.commands):
        key = reading.attribute.upper()
        if key not in settings or reading.command.keyword is not Keyword.EVALSET:
            continue
        readers = [at for at, each in enumerate(entry.commands) if key in entry.words_read([each.command])]
        generated = [entry.commands[at].command for at in readers if at != index]
        is_only_generated = all(
            each.keyword is Keyword.EVALSET and not each.line.span().file.editable for each in generated
        )
        if generated and is_only_generated and max(readers) <= index:
            yield IgnoredSetting(entry, reading.command, *settings[key], WhyIgnored.TOO_LATE)


@per_site
def _settings_in_force(site: Site) -> dict[str, ce.CeSetting]:
    """Return the settings whose stock transforms run, by upper-case name."""
    running = {each.stock.name for stages in router_stages(site) for each in stages if each.stock}
    return {key: each for key, each in ce.ce_settings(site.version).items() if each.transform in running}


def _companions(site: Site, script: Script) -> list[Script]:
    """Return the site's scripts that can run on one job with `script`, itself included."""
    return [each for each in own_scripts(site) if each is script or not (each.is_route and script.is_route)]


def _reads_attribute(script: Script, key: str) -> bool:
    """Return whether a script has an upper-case name where it could mean an attribute, and not a variable."""
    copies = (each.command for each in script.commands if each.command.keyword is Keyword.COPY)
    new_names = {each.value.text for each in copies}
    texts = (text for text in script.texts_read(each for each, _ in script.lines) if text not in new_names)
    return any(re.search(rf"(?<!\$\()(?<!DEFINED )\b{key}\b", text.upper()) for text in texts)


def misread_variables(site: Site) -> Iterator[MisreadVariable]:
    for place in script_places(site):
        yield from _misread_in(site, place.script)
    if site.is_ce:
        settings = _settings_of_knobs(site)
        for value in knob_values(site):
            if value.definition.knob in settings and value.definition.provider is Provider.FILE:
                yield from _misread_knob(value, settings[value.definition.knob])


def _misread_in(site: Site, script: Script) -> Iterator[MisreadVariable]:
    for key, setting in _settings_in_force(site).items():
        if not setting.is_variable or key not in script.variables:
            continue
        subject = f"in {script.title}, {setting.name}"
        for assignment in (each for each in script.assignments if each.name.text.upper() == key):
            text = script.final_value(assignment)
            if text is not None and (fault := misreading(setting, text.text, site.version)):
                yield MisreadVariable(subject, setting, assignment.value, text, fault, assignment)
        for command, _, text, _, _ in script.commands:
            if setting.form is ce.SettingForm.STRING and _computes_bare_text(command, key):
                fault = Misreading("loses its quotes in EVALMACRO", NOTHING_IS_MERGED)
                yield MisreadVariable(subject, setting, command.value, text, fault, command)


def _computes_bare_text(command: Command, variable: str) -> bool:
    """Return whether a command gives the upper-case `variable` a string that has no quotes inside it."""
    is_computed = command.keyword is Keyword.EVALMACRO and command.target.text.upper() == variable
    return is_computed and not re.search(r'(?i)\\"|unparse', command.value.text)


def _settings_of_knobs(site: Site) -> dict[str, ce.CeSetting]:
    """Return the setting in whose way each knob is pasted, by the knob's upper-case name."""
    found = {}
    for key, setting in _settings_in_force(site).items():
        if setting.is_variable:
            found[key] = setting
            if setting.form is ce.SettingForm.STRING:
                found[SITE_KNOB] = setting
            elif setting.fallback is not None and setting.fallback.isidentifier():
                found[setting.fallback] = setting
    return found


def _misread_knob(value: KnobValue, setting: ce.CeSetting) -> Iterator[MisreadVariable]:
    definition = value.definition
    if fault := misreading(setting, value.text.text, value.config.version):
        yield MisreadVariable(definition.name, setting, definition.written, value.text, fault)


def definitions_lost_to_generator(site: Site) -> Iterator[Definition]:
    """Yield the site's definitions of a transform that the generator defines after its files."""
    for stock in ce.stock_transforms(site.version).values() if site.is_ce else ():
        found = site.config.definition(stock.knob) if stock.part == ce.GENERATOR_PART else None
        if found and found.previous and is_packaged(site, found) and not is_packaged(site, found.previous):
            yield found.previous
