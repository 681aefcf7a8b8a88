"""Reading Ansible's own files. What cannot be read counts as empty, since `init` only proposes."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from condorlint.config.templating.variables import TemplateVariables, WrittenForm, WrittenValue
from condorlint.project.variables.files import EXTENSIONS, read_variables
from condorlint.project.variables.sources import VariableSources
from condorlint.project.variables.yaml_values import read_yaml
from condorlint.project.workspace import Workspace
from condorlint.source.errors import InputError


class AnsibleFiles:
    """The files of the tree. `errors` has why a file of variables could not be read, by its path."""

    def __init__(self, workspace: Workspace, configuration: Sequence[str]) -> None:
        self.workspace = workspace
        self.disk = workspace.disk
        self.configuration = configuration  # the paths of the files that look like HTCondor's
        self.errors: dict[str, InputError] = {}
        self._data: dict[str, Any] = {}
        self._named: dict[tuple[str, ...], list[str]] = {}

    def existing(self, paths: Iterable[str]) -> list[str]:
        tree = self.workspace.tree(os.curdir)
        found = (each for each in paths if self.disk.exists(each) and self.disk.is_within(each, tree))
        return list(dict.fromkeys(map(os.path.normpath, found)))

    def named(self, *parts: str) -> list[str]:
        """Return the files and the folder that Ansible reads for a name without its extension."""
        if parts not in self._named:
            self._named[parts] = self.existing(os.path.join(*parts) + extension for extension in EXTENSIONS)
        return self._named[parts]

    def children(self, folder: str) -> list[str]:
        entries = self.workspace.finder.entries(folder) if self.disk.is_folder(folder) else []
        return self.existing(entry.path for entry in entries if not entry.name.startswith("."))

    def configuration_in(self, folder: str) -> list[str]:
        return [path for path in self.configuration if self.disk.is_within(path, folder)]

    def text(self, path: str) -> str:
        with suppress(InputError):
            return self.workspace.cache.file(path).text
        return ""

    def data(self, path: str) -> Any:
        """Return a YAML file's content as plain lists, tables and scalars, or None."""
        if path not in self._data:
            self._data[path] = None
            with suppress(InputError, RecursionError, UnicodeError):
                top = read_yaml(self.workspace.cache.file(path))
                self._data[path] = top and _plain(top)
        return self._data[path]

    def variables(self, paths: Iterable[str]) -> TemplateVariables:
        readable = []
        for path in paths:
            try:
                read_variables(self.workspace.cache, VariableSources((path,)))
                readable.append(path)
            except InputError as error:
                self.errors[path] = error
        return read_variables(self.workspace.cache, VariableSources(tuple(readable)))


def _plain(written: WrittenValue) -> Any:
    form, content, _ = written
    if form is WrittenForm.LIST:
        return list(map(_plain, content))
    if form is WrittenForm.TABLE:
        return {str(_plain(key)): _plain(value) for key, value in content}
    return content.text if form in (WrittenForm.TEXT, WrittenForm.VERBATIM_TEXT) else content


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def as_table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
