"""Whether a site is an HTCondor-CE.

A flag decides, then the setting `ce`, then the folders' names. No name counts for a root that never loads
the package's folder.
"""

from __future__ import annotations

import os
from collections.abc import Sequence

from condorlint.catalog.file_names import CE_DEFAULTS_FOLDER
from condorlint.catalog.switches import behaves
from condorlint.catalog.version import Version
from condorlint.config.embedding.blocks import EmbeddedFile
from condorlint.config.loading import FileToLoad
from condorlint.config.sources import Sources
from condorlint.project.recognition import is_config_folder
from condorlint.source.errors import InputError
from condorlint.source.files import SourceFile

CE_FOLDERS = ("condor-ce", "htcondor-ce")
_FOLDERS = {**dict.fromkeys(CE_FOLDERS, True), "condor": False, "htcondor": False}


def is_ce(asked: bool | None, entries: Sequence[FileToLoad], sources: Sources, version: Version) -> bool:
    """Return whether a site is a CE. `asked` is what a flag or the settings say, if they do."""
    if not behaves(version, "ce-is-known"):
        if asked:
            raise InputError(f"condorlint knows HTCondor-CE from version 23, and this is HTCondor {version}")
        return False
    if asked is not None:
        return asked
    roots = [each.file for each in entries if each.is_root]
    if roots and not any(CE_DEFAULTS_FOLDER in root.text for root in roots):
        return False  # It never reads the package.
    return any(_goes_to_a_ce(each.file, sources) for each in entries)


def _goes_to_a_ce(file: SourceFile, sources: Sources) -> bool:
    if isinstance(file, EmbeddedFile):
        named = [_FOLDERS[name] for name in file.block.destination.split("/") if name in _FOLDERS]
        if named:
            return named[-1]
    return file.real_path is not None and is_in_ce_folder(file.path, sources)


def is_in_ce_folder(path: str, sources: Sources) -> bool:
    """Return whether the nearest folder that is named after HTCondor is named after the CE.

    The name of a checkout says nothing of the folders in it, other than its own `config.d`.
    """
    disk, folder = sources.disk, os.path.dirname(path) or os.curdir
    own = disk.absolute(folder).split(os.sep)[-2 if is_config_folder(disk, folder) else -1 :]
    names = [*disk.relative(folder, sources.tree).split(os.sep), *own]
    return next((_FOLDERS[name.lower()] for name in reversed(names) if name.lower() in _FOLDERS), False)
