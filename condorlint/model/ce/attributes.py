"""Attributes that a route reads at a stage at which, on a CE, no job has them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from condorlint.catalog import ce
from condorlint.classad.expression import try_to_parse
from condorlint.classad.references import references
from condorlint.classad.tree import Node, Scope, Syntax
from condorlint.model.ce.stages import (
    ScriptPlace,
    entries_with_defaults,
    own_scripts,
    router_stages,
    script_places,
    stage_named,
)
from condorlint.model.expressions.finding import source_constraints
from condorlint.model.scripts.routed_job import may_have_translate_hook, router_may_edit_in_place
from condorlint.model.scripts.script import Script
from condorlint.pool.router.ce.expressions import CPUS, GPUS, MEMORY
from condorlint.project.site import Site, per_site
from condorlint.source.traced import Traced
from condorlint.transform.statements import NAMING, STORING, Assignment, Command

_KEEPER = "OrigRequests"
_AS_MACRO = re.compile(r"(?i)(?:\$\w*\(|\bdefined\s+)MY\.(\w+)")


class WhyAbsent(Enum):
    RENAMED = auto()
    NOT_KEPT_YET = auto()
    ONLY_IN_ENTRIES = auto()  # The generated defaults made it, and the stock transforms do not.


class AttributeRead(NamedTuple):
    name: Traced
    context: str  # the text that it stands in
    is_stored: bool = False  # It is evaluated once the job is routed.


class AbsentAttribute(NamedTuple):
    subject: str  # as messages name it
    name: Traced
    reason: WhyAbsent
    instead: str
    is_equivalent: bool = True  # `instead` has the value that was meant


def absent_attributes(site: Site) -> Iterator[AbsentAttribute]:
    if not site.is_ce:
        return
    found = [each for place in script_places(site) for each in _in_script(place)]
    for entry in entries_with_defaults(site):
        found += _not_kept_yet(f"the Requirements of {entry.title}", _in_requirements(entry), of_entries=True)
    if stage_named(router_stages(site)[0], _KEEPER):
        for each in source_constraints(site):
            found += _not_kept_yet(each.name, _in_tree(each.text, each.node, (Scope.BARE, Scope.TARGET)))
    yield from (each for each in found if not _may_be_supplied(site, each))


def _in_script(place: ScriptPlace) -> Iterator[AbsentAttribute]:
    script, condition = place.script, f"the REQUIREMENTS of {place.script.title}"
    tested, used = _in_requirements(script), list(_in_body(script))
    if place.earlier(_KEEPER):
        # A route is chosen before any transform runs.
        yield from _not_kept_yet(condition, tested) if script.is_route else _renamed(condition, tested)
        yield from _renamed(script.title, used)
    elif place.later(_KEEPER):
        yield from _not_kept_yet(condition, tested)
        yield from _not_kept_yet(script.title, [each for each in used if not each.is_stored])
    if script.is_route or place.precedes_routes:
        yield from _only_in_entries(script.title, [*tested, *used])


def _renamed(subject: str, reads: list[AttributeRead]) -> Iterator[AbsentAttribute]:
    rows = [each for each in ce.kept_attributes(of_entries=False) if each.fate is ce.AttributeFate.RENAMED]
    for read in reads:
        for row in rows:
            new_name = row.new_name(read.name.text)
            if new_name and not _mentions(read.context, new_name):
                yield AbsentAttribute(subject, read.name, WhyAbsent.RENAMED, new_name)


def _not_kept_yet(
    subject: str, reads: list[AttributeRead], of_entries: bool = False
) -> Iterator[AbsentAttribute]:
    rows = [each for each in ce.kept_attributes(of_entries) if each.kept_as.startswith("orig_")]
    for read in reads:
        for row in rows:
            old_name = row.old_name(read.name.text)
            if old_name and not _mentions(read.context, old_name):
                yield AbsentAttribute(subject, read.name, WhyAbsent.NOT_KEPT_YET, old_name)


def _only_in_entries(subject: str, reads: list[AttributeRead]) -> Iterator[AbsentAttribute]:
    for read in reads:
        for resource in (CPUS, GPUS, MEMORY):
            key, copy = read.name.text.lower(), f"orig_{resource.request}".lower()
            was_copied = any(row.kept_as.lower() == copy for row in ce.kept_attributes(of_entries=True))
            is_original = key == resource.original.lower()
            if (is_original or (was_copied and key == copy)) and not _mentions(
                read.context, resource.request
            ):
                # A stored expression sees the final request, and one that is evaluated now the job's own.
                is_same = is_original == read.is_stored or resource is GPUS
                yield AbsentAttribute(
                    subject, read.name, WhyAbsent.ONLY_IN_ENTRIES, resource.request, is_same
                )


def _mentions(text: str, name: str) -> bool:
    return re.search(rf"(?i)\b{re.escape(name)}\b", text) is not None


def _may_be_supplied(site: Site, absent: AbsentAttribute) -> bool:
    """Return whether the site's own scripts or programs could give a job the attribute."""
    name = absent.name.text
    if name.upper() in _set_by_site(site) or site.settings.knows_attribute(name) or _copies_by_pattern(site):
        return True
    if absent.reason is WhyAbsent.NOT_KEPT_YET and router_may_edit_in_place(site):
        return True  # Such a job comes back with the transforms' edits.
    return absent.reason is not WhyAbsent.RENAMED and may_have_translate_hook(site)


@per_site
def _set_by_site(site: Site) -> set[str]:
    return {name for each in own_scripts(site) for name in each.attributes_set}


@per_site
def _copies_by_pattern(site: Site) -> bool:
    commands = (reading.command for each in own_scripts(site) for reading in each.commands)
    patterns = (each for each in commands if each.flags is not None and each.value)
    return any("ORIG" in f"{each.target.text} {each.value.text}".upper() for each in patterns)


def _in_requirements(script: Script) -> list[AttributeRead]:
    text = script.transform.requirements
    return [] if text is None else _in_tree(text, script.transform.condition)


def _in_body(script: Script) -> Iterator[AttributeRead]:
    for reading in script.commands:
        command = reading.command
        yield from _in_tree(reading.value, reading.node, is_stored=command.keyword in STORING)
        if command.keyword in NAMING and command.flags is None:
            yield AttributeRead(command.target, command.line.text)
    for assignment in script.assignments:
        setting = ce.ce_settings(script.config.version).get(assignment.name.text.upper())
        if setting is not None and setting.form is not ce.SettingForm.WORD:
            text = script.expanded(assignment.value)
            yield from _in_tree(text, try_to_parse(text.text, script.config.version, Syntax.NEW)[0])
    texts = [each.value for each, _ in script.lines if isinstance(each, (Command, Assignment))]
    for text in (*texts, *filter(None, (arm.condition for arm in script.arms))):
        for match in _AS_MACRO.finditer(text.text):
            yield AttributeRead(text.slice(*match.span(1)), text.text)


def _in_tree(
    text: Traced,
    node: Node | None,
    scopes: tuple[Scope, ...] = (Scope.BARE, Scope.MY),
    is_stored: bool = False,
) -> list[AttributeRead]:
    uses = [] if node is None else [use.node for use in references(node) if use.scope in scopes]
    return [AttributeRead(text.slice(each.name_start, each.end), text.text, is_stored) for each in uses]
