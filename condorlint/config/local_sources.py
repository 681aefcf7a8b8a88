"""LOCAL_CONFIG_DIR and LOCAL_CONFIG_FILE."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from condorlint.catalog.defaults import defaults
from condorlint.catalog.file_names import CE_DEFAULTS_FOLDER
from condorlint.catalog.version import Version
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

EXCLUDE_KNOB = "LOCAL_CONFIG_DIR_EXCLUDE_REGEXP"
_DROP_INS = r"(?:\.d|/config)/*\Z"


@cache
def default_exclusion(version: Version) -> Callable[[str], object]:
    """Return a test for the names that HTCondor skips by default in a LOCAL_CONFIG_DIR."""
    return re.compile(defaults(version)[EXCLUDE_KNOB]).search


def exclusion_by(pattern: Traced, version: Version) -> Callable[[str], object]:
    """Return a test for the names that a value of LOCAL_CONFIG_DIR_EXCLUDE_REGEXP skips in a folder.

    A pattern that is unknown or invalid gives the default.
    """
    if not pattern:
        return lambda _name: False
    if pattern.text != defaults(version)[EXCLUDE_KNOB]:
        from condorlint.classad.patterns import compile_pattern

        with suppress(PatternError, UnsupportedPattern):
            return compile_pattern(pattern.text).search
    return default_exclusion(version)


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
        state = self.state
        if file is None or (file in state.documents and (file in state.base_files or not state.in_root)):
            return
        state.in_base = file in state.base_files
        read_file(state, file, depth=1)
        state.in_base = False

    def _read_folders(self, folders: Traced) -> None:
        if folders:
            self._files_are_required()  # HTCondor reads that knob here too, and stops if it is invalid.
        names = folders.words()
        guesses = self._guesses([name.text for name in names])
        for name in names:
            is_excluded = self._exclusion()
            if folder := inclusion.exact_path(self.state, name.text):
                self._read_folder(name, folder, is_excluded, bool)
            elif not self.state.in_root and name.text in guesses:
                continue  # A fragment names the folder that it was found in.
            elif name.text == CE_DEFAULTS_FOLDER and self.state.options.ce and name.text not in guesses:
                continue  # The catalog stands for it.
            elif folder := inclusion.follow_guess(self.state, name, guesses.get(name.text), name.span()):
                self._read_folder(name, folder, is_excluded, self.state.sources.host.is_deployed)

    def _guesses(self, names: list[str]) -> dict[str, str]:
        """Return the folders that the layout suggests for those of `names` that are not in the tree."""
        sources = self.state.sources
        exact = {name: inclusion.exact_path(self.state, name) for name in names}
        inferred = {name: sources.infer(name) for name in names if not exact[name] and not has_hole(name)}
        guesses = {name: path for name, path in inferred.items() if path}
        taken = {sources.disk.real_path(path) for path in (*exact.values(), *guesses.values()) if path}
        free = [each for each in sources.host.drop_ins if sources.disk.real_path(each) not in taken]
        # A host's own folder is under /etc, or else comes last. Those before it are a package's.
        wanted = [
            name for name in names if not exact[name] and name not in guesses and re.search(_DROP_INS, name)
        ]
        wanted.sort(key=lambda name: name.startswith("/etc/"))
        guesses.update(zip(reversed(wanted), reversed(list(filter(sources.may_read, free)))))
        if self.state.in_root:
            return guesses
        loaded = {os.path.dirname(file.real_path) for file in self.state.documents if file.real_path}
        return {name: path for name, path in guesses.items() if sources.disk.real_path(path) in loaded}

    def _read_folder(
        self,
        name: Traced,
        folder: str,
        is_excluded: Callable[[str], object],
        is_deployed: Callable[[str], bool],
    ) -> None:
        state, disk = self.state, self.state.sources.disk
        try:
            entries = [entry for entry in disk.entries(folder) if not disk.is_folder(entry.path)]
        except OSError as error:
            failure = read_failure(error, "cannot be listed", os.path.normpath(folder))
            if isinstance(failure, UnreadableError):
                state.leave_unopened(failure, name.span())
            elif disk.exists(folder) or inclusion.beside(state, name.text, name.span()):
                state.leave_unread(name.text, f"it cannot be listed from here: {error.strerror}", name.span())
            return
        for path in (entry.path for entry in entries if not is_excluded(entry.name)):
            if not state.sources.may_read(path):
                state.leave_unread(os.path.normpath(path), "it links to a file outside the tree", name.span())
            elif is_deployed(path):
                self._load(inclusion.read_located(state, path, name.span()))

    def _exclusion(self) -> Callable[[str], object]:
        pattern = self.state.value(EXCLUDE_KNOB)
        if (
            pattern
            and pattern.text != defaults(self.state.version)[EXCLUDE_KNOB]
            and not has_hole(pattern.text)
        ):
            from condorlint.classad.patterns import compile_pattern

            try:
                compile_pattern(pattern.text)
            except PatternError as error:
                message = f"{EXCLUDE_KNOB} is not a valid regular expression: {error}"
                self.state.report(ConfigProblem(ConfigFault.INVALID_VALUE, message, pattern.span(), STOPS))
            except UnsupportedPattern:
                self.state.leave_unread(EXCLUDE_KNOB, "what it matches is not known", pattern.span())
        return exclusion_by(pattern, self.state.version)

    def _files_are_required(self) -> bool:
        value = self.state.value("REQUIRE_LOCAL_CONFIG_FILE")
        required = read_boolean(value.text, self.state.version, lenient=True) if value else True
        if required is None:
            message = f"REQUIRE_LOCAL_CONFIG_FILE must be true or false, not `{shorten(value.text)}`"
            self.state.report(ConfigProblem(ConfigFault.INVALID_VALUE, message, value.span(), STOPS))
        return required is True

    def _is_stood_in_for(self, name: str) -> bool:
        """Return whether `name` runs HTCondor-CE's generator, whose output is known without that."""
        from condorlint.config.ce_package import has_generated, is_generator

        return is_generator(name) and has_generated(self.state)

    def _read_files(self) -> None:
        state = self.state
        required = self._files_are_required()
        listed = state.value("LOCAL_CONFIG_FILE")
        pending = _file_names(listed)
        done: set[str] = set()
        while pending:
            name = pending.pop()
            done.add(name.text)
            if state.options.ce and self._is_stood_in_for(name.text):
                continue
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
