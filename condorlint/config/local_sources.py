"""LOCAL_CONFIG_DIR and LOCAL_CONFIG_FILE."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from functools import cache

from condorlint.catalog.defaults import defaults
from condorlint.catalog.version import Version
from condorlint.classad.patterns import compile_pattern
from condorlint.classad.pcre.scanner import PatternError, UnsupportedPattern
from condorlint.config import inclusion
from condorlint.config.diagnosis import STOPS
from condorlint.config.numbers import read_boolean
from condorlint.config.problems import ConfigFault, ConfigProblem
from condorlint.config.reader import read_file
from condorlint.config.state import LoadState
from condorlint.source.characters import shorten
from condorlint.source.disk import read_failure
from condorlint.source.errors import UnreadableError
from condorlint.source.files import SourceFile
from condorlint.source.holes import has_hole
from condorlint.source.traced import Traced

_EXCLUDE = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"


@cache
def default_exclusion(version: Version) -> Callable[[str], object]:
    """Return a test for the names that HTCondor skips by default in a LOCAL_CONFIG_DIR."""
    return re.compile(defaults(version)[_EXCLUDE]).search


class LocalSources:
    def __init__(self, state: LoadState) -> None:
        self.state = state
        self._followed = ("", "")  # the two knobs' values when they were last read

    def read(self) -> None:
        folders = self.state.value("LOCAL_CONFIG_DIR")
        self._read_folders(folders)
        self._read_files()
        changed = self.state.value("LOCAL_CONFIG_DIR")
        if changed.text != folders.text:
            self._read_folders(changed)
        self._followed = self._values()

    def read_what_fragments_name(self) -> None:
        """Read the local sources again if a file outside the root has changed either knob."""
        if self._values() != self._followed:
            self.read()

    def _values(self) -> tuple[str, str]:
        return self.state.value("LOCAL_CONFIG_DIR").text, self.state.value("LOCAL_CONFIG_FILE").text

    def _load(self, file: SourceFile | None) -> None:
        # A fragment often names the very folder that it was found in.
        if file is not None and (self.state.in_root or file not in self.state.documents):
            read_file(self.state, file, depth=1)

    def _read_folders(self, folders: Traced) -> None:
        state, disk = self.state, self.state.sources.disk
        if folders:
            self._files_are_required()  # HTCondor reads that knob here too, and stops if it is invalid.
        for name in folders.words():
            is_excluded = self._exclusion()
            folder = inclusion.locate(state, name, name.span())
            if folder is None:
                continue
            try:
                entries = [entry for entry in disk.entries(folder) if not disk.is_folder(entry.path)]
            except OSError as error:
                failure = read_failure(error, "cannot be listed", os.path.normpath(folder))
                if isinstance(failure, UnreadableError):
                    state.leave_unopened(failure, name.span())
                elif disk.exists(folder) or inclusion.beside(state, name.text, name.span()):
                    state.leave_unread(
                        name.text, f"it cannot be listed from here: {error.strerror}", name.span()
                    )
                continue
            for path in (entry.path for entry in entries if not is_excluded(entry.name)):
                if state.sources.may_read(path):
                    self._load(inclusion.read_located(state, path, name.span()))
                else:
                    state.leave_unread(
                        os.path.normpath(path), "it links to a file outside the tree", name.span()
                    )

    def _exclusion(self) -> Callable[[str], object]:
        pattern = self.state.value(_EXCLUDE)
        if not pattern:
            return lambda _name: False
        if pattern.text != defaults(self.state.version)[_EXCLUDE] and not has_hole(pattern.text):
            try:
                return compile_pattern(pattern.text).search
            except PatternError as error:
                message = f"{_EXCLUDE} is not a valid regular expression: {error}"
                self.state.report(ConfigProblem(ConfigFault.INVALID_VALUE, message, pattern.span(), STOPS))
            except UnsupportedPattern:
                self.state.leave_unread(_EXCLUDE, "what it matches is not known", pattern.span())
        return default_exclusion(self.state.version)

    def _files_are_required(self) -> bool:
        value = self.state.value("REQUIRE_LOCAL_CONFIG_FILE")
        required = read_boolean(value.text, self.state.version, lenient=True) if value else True
        if required is None:
            message = f"REQUIRE_LOCAL_CONFIG_FILE must be true or false, not `{shorten(value.text)}`"
            self.state.report(ConfigProblem(ConfigFault.INVALID_VALUE, message, value.span(), STOPS))
        return required is True

    def _read_files(self) -> None:
        state = self.state
        required = self._files_are_required()
        listed = state.value("LOCAL_CONFIG_FILE")
        pending = _file_names(listed)
        done: set[str] = set()
        while pending:
            name = pending.pop()
            done.add(name.text)
            if "|" in name.text:
                self._load(inclusion.run_source(state, name, name.span(), required=True, must_succeed=True))
            else:
                self._load(inclusion.open_source(state, name, name.span(), required))
            changed = state.value("LOCAL_CONFIG_FILE")
            if changed.text and changed.text != listed.text:
                listed = changed
                pending = [name for name in _file_names(listed) if name.text not in done]


def _file_names(value: Traced) -> list[Traced]:
    """Return the names in LOCAL_CONFIG_FILE in reverse order. A value with a `|` is one command."""
    return [value] if "|" in value.text else value.words()[::-1]
