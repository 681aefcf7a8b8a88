"""HTCondor's load order: the root, local folders and files, the environment, host facts, AUTO_USE."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from condorlint.catalog.defaults import defaults, detected_names
from condorlint.catalog.switches import behaves
from condorlint.catalog.templates import templates
from condorlint.config.conditions import decide
from condorlint.config.configuration import Config
from condorlint.config.knobs import Definition, Provider
from condorlint.config.local_sources import LocalSources
from condorlint.config.options import Options, Purpose
from condorlint.config.reader import apply_template, read_file
from condorlint.config.self_references import self_references
from condorlint.config.sources import Sources
from condorlint.config.state import LoadState
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import HoleKind, hole
from condorlint.source.traced import Traced, Via

_SET_AFTER_THE_ROOT = ("HOSTNAME", "FULL_HOSTNAME")
_HOME = "TILDE"  # of the user `condor`, which the packages create
_SET_LAST = (
    "USERNAME", "REAL_UID", "REAL_GID", "PID", "PPID", "IP_ADDRESS", "IP_ADDRESS_IS_IPV6", "IPV4_ADDRESS",
    "IPV6_ADDRESS",
)  # fmt: skip
# Whatever the files assign to these, HTCondor puts back what it detected.
OVERWRITTEN = (*_SET_AFTER_THE_ROOT, *_SET_LAST, _HOME, "DETECTED_CPUS", "SUBSYSTEM", "LOCALNAME")
AUTO_USE = re.compile(r"AUTO_USE_([A-Z]+)_(.+)")
_ENVIRONMENT_PREFIX = "_condor_"


class FileToLoad(NamedTuple):
    """One of the files that a configuration starts from."""

    file: SourceFile
    is_root: bool = False
    is_optional: bool = False  # it was found in a folder, so it is skipped if it has already been read
    why_unread: str = ""  # if set, `file` is an empty stand-in for a folder whose contents are not known
    is_doubtful: bool = False  # a search found it, and it may be something other than configuration
    is_base: bool = False  # it belongs to a package or to another team, so it is not the site's to mend
    failure: InputError | None = None  # if set, `file` is an empty stand-in for one that could not be read


def load(entries: Sequence[FileToLoad], sources: Sources, options: Options) -> Config:
    state = LoadState(sources, options, has_root=any(entry.is_root for entry in entries))
    state.base_files.update(entry.file for entry in entries if entry.is_base)
    facts = _host_facts(options)
    late = {*_SET_AFTER_THE_ROOT, *_SET_LAST} if state.has_root else set()
    _detect(state, facts, [name for name in facts if name not in late])
    overrides = [(name, text) for name, text in options.defines if name.upper() not in facts]
    for name, text in overrides:
        if not self_references(text, [name.upper()]):
            state.provide(name, text, Provider.COMMAND_LINE)

    if options.ce is None:
        _read_entries(state, entries, facts)
    else:
        from condorlint.config.ce_package import provide_generated, provide_package

        provide_package(state, options.ce)
        _read_entries(state, entries, facts)
        provide_generated(state)

    _read_environment(state)
    for name, text in overrides:
        current = state.table.entries.get(name.upper())
        if current is None or current.provider is not Provider.COMMAND_LINE:
            state.provide(name, text, Provider.COMMAND_LINE)
    _restore_detected(state, facts)
    _apply_automatic_templates(state)
    return Config(state)


def _host_facts(options: Options) -> dict[str, str]:
    facts = {name: hole(name, HoleKind.HOST_FACT) for name in sorted(detected_names(options.version))}
    facts.update(SUBSYSTEM=options.subsystem, LOCALNAME=options.local_name or options.subsystem)
    facts.update((name.upper(), text) for name, text in options.defines if name.upper() in facts)
    return facts


def _detect(state: LoadState, facts: dict[str, str], names: Sequence[str]) -> None:
    for name in names:
        current = state.table.entries.get(name)
        if name in facts and (current is None or current.provider is not Provider.DETECTED):
            state.provide(name, facts[name], Provider.DETECTED)


def _read_entries(state: LoadState, entries: Sequence[FileToLoad], facts: dict[str, str]) -> None:
    local_sources = LocalSources(state)
    included = _included_templates(state, entries)
    for entry in entries:
        state.in_base = entry.is_base
        if entry.why_unread:
            state.leave_unread(entry.file.path, entry.why_unread, Span(entry.file, 0, 0))
        elif entry.failure is not None:
            state.leave_unopened(entry.failure, Span(entry.file, 0, 0))
        elif entry.is_root:
            if behaves(state.version, "config-root-macro"):
                folder = state.sources.name_for(os.path.dirname(entry.file.path) or ".")
                state.provide("CONFIG_ROOT", folder, Provider.DETECTED)
            state.in_root = True
            read_file(state, entry.file)
            if not state.dumps:
                _detect(state, facts, (*_SET_AFTER_THE_ROOT, _HOME))
                state.in_base = False  # What a packaged root names may be the site's own.
                local_sources.read()
            state.in_root = False
        elif not (entry.is_optional and (entry.file in state.documents or entry.file in included)):
            read_file(state, entry.file, depth=1)
    state.in_base = False
    if not state.dumps:
        local_sources.read_what_fragments_name()


def _included_templates(state: LoadState, entries: Sequence[FileToLoad]) -> set[SourceFile]:
    """Return the files that a template includes. They are part of it, and are not deployed by themselves."""
    if state.options.variables is None:
        return set()
    documents = [state.sources.document(entry.file, state.options) for entry in entries]
    return {file for each in documents for file in each.inputs if file is not each.file}


def _read_environment(state: LoadState) -> None:
    if state.options.purpose is Purpose.SHOW:
        for variable, text in os.environ.items():
            name = variable[len(_ENVIRONMENT_PREFIX) :].rstrip()
            if name and variable.lower().startswith(_ENVIRONMENT_PREFIX):
                state.provide(name, text.lstrip(), Provider.ENVIRONMENT)


def _restore_detected(state: LoadState, facts: dict[str, str]) -> None:
    _detect(state, facts, ("SUBSYSTEM", "LOCALNAME") if state.dumps else OVERWRITTEN)
    for name in ("FILESYSTEM_DOMAIN", "UID_DOMAIN"):
        if name in state.table.entries and not state.expander().expand(state.raw(name) or Traced()).rope.size:
            state.provide(name, defaults(state.version)[name], Provider.DETECTED)


def _apply_automatic_templates(state: LoadState) -> None:
    state.in_automatic_template = True
    keys = {key for key in (*state.table.entries, *defaults(state.version)) if key.startswith("AUTO_USE_")}
    for key in sorted(keys, key=str.lower):
        match, trigger = AUTO_USE.match(key), state.table.find(key)
        template = match and templates(state.version).get(match[1].lower(), {}).get(match[2].lower())
        if not template or trigger is None or not (condition := state.value(key)):
            continue
        if _is_in_a_dump(state, trigger):
            continue
        verdict = decide(condition, state.expander())
        if verdict.truth:
            state.template_has_failed = False
            apply_template(state, template, Traced(), (Via(trigger.name, trigger.span),))
        elif verdict.truth is None and not verdict.error and trigger.provider is not Provider.DEFAULT:
            state.leave_unread(
                f"{template.category}:{template.name}", "its condition is not known", trigger.span
            )


def _is_in_a_dump(state: LoadState, trigger: Definition) -> bool:
    """Return whether a dump already holds what an automatic template does for this reader."""
    if not state.dumps or not (trigger.provider is Provider.DEFAULT or trigger.span.file in state.dumps):
        return False
    reader = state.options.subsystem
    names = {each.name.upper() for each in state.expander(is_final=True).expand(trigger.raw).all_references()}
    asks_who_reads = bool(trigger.prefix or names & {"SUBSYSTEM", "LOCALNAME", f"IS{reader}"})
    return not asks_who_reads or any(dump.subsystem == reader for dump in state.dumps.values())
