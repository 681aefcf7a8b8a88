"""The folder to check a file from, for a caller that has no current folder of its own."""

from __future__ import annotations

import os
from collections.abc import Iterable

from condorlint.project.discovery import git_work_tree
from condorlint.project.recognition import is_config_folder
from condorlint.project.settings import find_settings
from condorlint.source.disk import Disk, lies_in
from condorlint.source.errors import InputError


def home_of(disk: Disk, path: str, open_folders: Iterable[str]) -> str:
    """Return the absolute folder of the nearest settings, else of the repository.

    Failing both, it is the innermost of `open_folders` that holds the file, or the file's own folder. A
    `config.d` gives way to the folder above it, where its root file is.
    """
    folder = os.path.dirname(disk.absolute(path))
    try:
        found = find_settings(disk, folder).folder
    except InputError as error:  # The check from that folder reports it.
        found = os.path.dirname(error.path or "") or folder
    if found := found or git_work_tree(disk, folder):
        return disk.absolute(found)
    home = max((each for each in open_folders if lies_in(folder, each)), key=len, default=folder)
    return os.path.dirname(home) if is_config_folder(disk, home) else home
