"""Reading the files that `vars` names: YAML, JSON or TOML, with the place of every value."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence

from condorlint.config.sources import FileCache
from condorlint.config.templating.variables import TemplateVariables, VariablesFile, WrittenForm, WrittenValue
from condorlint.project.discovery import tree_of
from condorlint.project.toml_tables import Table
from condorlint.project.variables.places import locate_values
from condorlint.source.characters import name_character
from condorlint.source.disk import Disk, PathKind
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile
from condorlint.source.traced import Traced

EXTENSIONS = ("", ".yml", ".yaml", ".json")  # of the files that Ansible reads in a folder of variables
_VAULT = "$ANSIBLE_VAULT;"


def read_variables(cache: FileCache, paths: Sequence[str]) -> TemplateVariables:
    """Return the variables in these files and folders. The same paths always give the same object."""
    files = tuple(cache.file(each) for path in paths for each in variable_paths(cache.disk, path))
    if files not in cache.variables:
        for file in files:
            if file not in cache.variables_files:
                cache.variables_files[file] = read_variables_file(file)
        cache.variables[files] = TemplateVariables([cache.variables_files[file] for file in files])
    return cache.variables[files]


def variable_paths(disk: Disk, path: str) -> Iterator[str]:
    """Yield `path`, or the files that Ansible reads in it if it is a folder."""
    if not disk.is_folder(path):
        yield path
        return
    try:
        entries = disk.entries(path)
    except OSError as error:
        raise InputError(f"cannot be listed: {error.strerror}", path) from None
    for name, inner, kind in entries:
        if name.startswith(".") or name.endswith("~") or os.path.splitext(name)[1] not in EXTENSIONS:
            continue
        if kind is PathKind.LINK and not disk.is_within(inner, tree_of(disk, path, None)):
            raise InputError("links to a file outside the tree", inner)
        if not (kind is PathKind.LINK and disk.is_folder(inner)):
            yield from variable_paths(disk, inner)


def read_variables_file(file: SourceFile) -> VariablesFile:
    """Raises `InputError`, with the line and the cause, for a file that holds no table of variables."""
    if file.text.startswith(_VAULT):
        return VariablesFile(file, {}, is_encrypted=True)
    try:
        top = _top_value(file)
    except RecursionError:
        raise InputError("nests too deeply, or holds itself", file.path) from None
    if top is None or (top.form is WrittenForm.SCALAR and top.content is None):
        return VariablesFile(file, {})
    if top.form is not WrittenForm.TABLE:
        held = "a list" if top.form is WrittenForm.LIST else "one value"
        raise InputError(
            f"holds {held}, not variables; write each as `name: value`", file.path, top.span.line
        )
    names = ((key.content, value) for key, value in top.content)
    return VariablesFile(file, {name.text: value for name, value in names if isinstance(name, Traced)})


def _top_value(file: SourceFile) -> WrittenValue | None:
    if odd := re.search("[\0\udc80-\udcff]", file.text):
        raise InputError(f"holds {name_character(odd[0])}", file.path, file.position(odd.start())[0])
    extension = os.path.splitext(file.path)[1].lower()
    if extension == ".toml":
        return locate_values(Table.parse(file).values, file)
    if extension == ".json":
        try:
            return locate_values(json.loads(file.text), file)
        except ValueError as error:
            cause = f"is not valid JSON: {getattr(error, 'msg', error)}"
            raise InputError(cause, file.path, getattr(error, "lineno", None)) from None
    from condorlint.project.variables.yaml_values import read_yaml

    return read_yaml(file)
