"""Opening the file or program that an `include` line or a LOCAL_CONFIG knob names."""

from __future__ import annotations

import os
import re

from condorlint.catalog.file_names import ROOT_NAME
from condorlint.config.diagnosis import STOPS
from condorlint.config.problems import IS_A_PROGRAM, IS_OUTSIDE, ConfigFault, ConfigProblem
from condorlint.config.state import LoadState
from condorlint.config.statements import Statement
from condorlint.source.characters import shorten
from condorlint.source.errors import InputError, LimitError
from condorlint.source.files import SourceFile, Span
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_OPTIONS = (
    r"(?a)(?P<optional>ifexists?(?:\s+|\Z))?"
    r"(?:(?P<command>command|output)(?:\s+into\s+(?P<cache>\S+).*|\s+(?!into\Z).*)?)?"
)
_WINDOWS_PATH = r"[A-Za-z]:[\\/]|\\"


def include_options(statement: Statement) -> re.Match[str] | None:
    """Return the groups `optional`, `command` and `cache` of an `include`; None if an option is invalid."""
    return re.fullmatch(_OPTIONS, statement.between.text)


def included_file(state: LoadState, statement: Statement) -> SourceFile | None:
    options = include_options(statement)
    if options is None:
        message = f"`{shorten(statement.between.text)}` is not an option of `include`"
        advice = "the options are `ifexist`, `command` and `command into FILE`, in lower case"
        state.report(
            ConfigProblem(ConfigFault.INVALID_INCLUDE, message, statement.between.span(), STOPS, advice)
        )
        return None
    name = state.expand(statement.value)
    span = statement.value.span() if statement.value else statement.span
    required = not options["optional"]
    if options["cache"]:
        cache = state.expand(statement.between.slice(*options.span("cache")))
        path = None if has_hole(cache.text) else state.sources.locate(cache.text)
        if path is not None and state.sources.disk.exists(path):
            return open_source(state, cache, span, required)
    if options["command"] or "|" in name.text:
        return run_source(state, name, span, required, must_succeed=required and bool(options["cache"]))
    return open_source(state, name, span, required)


def locate(state: LoadState, name: Traced, span: Span) -> str | None:
    """Return the path of a named file or folder. If it may not be read, record why and return None."""
    return exact_path(state, name.text) or follow_guess(state, name, _guess(state, name.text, span), span)


def exact_path(state: LoadState, name: str) -> str | None:
    return None if has_hole(name) or re.match(_WINDOWS_PATH, name) else state.sources.locate_exactly(name)


def _guess(state: LoadState, name: str, span: Span) -> str | None:
    sources, local_file = state.sources, state.sources.host.local_file
    path = None if has_hole(name) else sources.infer(name)
    if path is None and local_file and os.path.basename(name) == os.path.basename(local_file):
        path = sources.existing(local_file)
    if path is None or (state.sources.disk.real_path(path) != span.file.real_path and not _is_a_root(name)):
        return path
    return None  # A root that names another root, or a file that names its namesake, means the host's.


def _is_a_root(name: str) -> bool:
    return os.path.basename(name) == ROOT_NAME


def follow_guess(state: LoadState, name: Traced, guess: str | None, span: Span) -> str | None:
    """Return `guess`, the path that the layout suggests for `name`, if it is to be read now.

    A source that the user has listed is read in its own turn, and so is not recorded as unread.
    """
    host, disk = state.sources.host, state.sources.disk
    if guess is not None:
        state.has_guessed = True
        if any(disk.is_within(guess, each) or disk.is_within(each, guess) for each in host.listed):
            return None
        if host.may_add_sources:
            return guess
    state.leave_unread(
        shorten(name.text, 200), "its name is not known" if has_hole(name.text) else IS_OUTSIDE, span
    )
    return None


def open_source(state: LoadState, name: Traced, span: Span, required: bool) -> SourceFile | None:
    path = locate(state, name, span) if name.text else ""
    if path is None or state.sources.disk.is_folder(path):
        return None
    if state.sources.disk.is_missing(path):
        return _missing(state, name.text, span) if required else None
    return read_located(state, path, span)


def read_located(state: LoadState, path: str, span: Span) -> SourceFile | None:
    try:
        return state.sources.cache.file(path)
    except LimitError:
        raise
    except InputError as error:
        state.leave_unopened(error, span)
        return None


def beside(state: LoadState, name: str, span: Span) -> str | None:
    """Return the path of a relative `name` next to the file that names it, if it exists there."""
    path = os.path.join(os.path.dirname(span.path), name)
    is_there = name and span.file.real_path and not os.path.isabs(name) and state.sources.disk.exists(path)
    return path if is_there and state.sources.may_read(path) else None


def _missing(state: LoadState, name: str, span: Span) -> SourceFile | None:
    shown = shorten(name, 200)
    nearby = beside(state, name, span)
    advice = ""
    if nearby is not None:
        advice = (
            "a relative name starts at the working directory, not at this file; start it with $(CONFIG_ROOT)/"
        )
    if state.in_root:
        message = f"`{shown}` does not exist" if name else "the file's name is empty"
        if os.path.isabs(name) and (path := state.sources.locate_exactly(name)) not in (name, None):
            advice = f"it was looked for at {shorten(path or name, 200)}"
        state.report(ConfigProblem(ConfigFault.MISSING_SOURCE, message, span, STOPS, advice))
    elif nearby is not None:
        message = f"`{shown}` is beside this file, but HTCondor looks for it in the working directory"
        state.report(ConfigProblem(ConfigFault.MISPLACED_SOURCE, message, span, "", advice, is_fatal=False))
    if nearby is None or state.sources.disk.is_folder(nearby):
        state.leave_unread(shown, "it does not exist here", span)
        return None
    return read_located(state, nearby, span)


def run_source(
    state: LoadState, name: Traced, span: Span, required: bool, must_succeed: bool
) -> SourceFile | None:
    command = name.text.rstrip("| ")
    shown = shorten(command, 200)
    if "|" in name.text and not name.text.endswith("|") and not has_hole(name.text):
        failure = "has a `|` that is not at its end; HTCondor runs one program, with no shell"
    elif has_hole(command) or not state.sources.allow_commands:
        reason = "its name is not known" if has_hole(command) else IS_A_PROGRAM
        state.leave_unread(shown, reason, span)
        return None
    else:
        try:
            output, status = state.sources.output_of(command)
            if status == 0 or not must_succeed:
                return output
            failure = f"ended with status {status}"
        except InputError as error:
            failure = error.cause
    if required:
        state.report(
            ConfigProblem(ConfigFault.MISSING_SOURCE, f"the command `{shown}` {failure}", span, STOPS)
        )
    return None
